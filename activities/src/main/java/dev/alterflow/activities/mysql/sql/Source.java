package dev.alterflow.activities.mysql.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.regex.Pattern;

/** SQL text that knows where it stands in its script, so that a refusal can give the line. */
public record Source(String text, int firstLine, Dialect dialect) {
  private static final int EXCERPT_LENGTH = 40;
  private static final Pattern STATEMENT_START =
      Pattern.compile(
          "(CREATE|ALTER|DROP|RENAME|TRUNCATE|INSERT|REPLACE)\\s", Pattern.CASE_INSENSITIVE);

  static AlterflowException refusal(ErrorCode code, int line, String reason) {
    return new AlterflowException(code, "Cannot accept line " + line + ": " + reason);
  }

  static int lineEnds(String text, int start, int end) {
    int count = 0;
    for (int i = start; i < end; i++) {
      if (text.charAt(i) == '\n') {
        count++;
      }
    }
    return count;
  }

  AlterflowException refusalAt(int offset, ErrorCode code, String reason) {
    return refusal(code, firstLine + lineEnds(text, 0, offset), reason);
  }

  AlterflowException syntaxErrorAt(int offset, String advice) {
    String fault =
        offset >= text.length()
            ? "the statement ends too early"
            : "syntax error near '" + excerpt(offset) + "'";
    return refusalAt(offset, ErrorCode.SYNTAX_ERROR, fault + ". " + advice + hint(offset));
  }

  private String hint(int offset) {
    if (text.substring(0, Math.min(offset, text.length())).stripTrailing().endsWith(";")) {
      return ". If a stored program ends before this, give it a DELIMITER of its own";
    }
    return offset > 0
            && offset < text.length()
            && STATEMENT_START.matcher(text).region(offset, text.length()).lookingAt()
        ? ". If a new statement starts here, end the one before it with a semicolon"
        : "";
  }

  private String excerpt(int offset) {
    int end = Math.min(text.length(), offset + 2 * EXCERPT_LENGTH);
    String line =
        CharMatcher.javaIsoControl()
            .or(CharMatcher.whitespace())
            .collapseFrom(text.substring(offset, end), ' ');
    // Cutting must not leave half a character, which no JSON reply could carry.
    return new String(Ascii.truncate(line, EXCERPT_LENGTH, "...").getBytes(UTF_8), UTF_8);
  }
}
