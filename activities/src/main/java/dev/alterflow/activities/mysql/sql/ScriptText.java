package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Utf8;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;

/** Checks a script's characters and size, and gives it the line ends that MySQL would see. */
final class ScriptText {
  static final int MAX_BYTES = 16 << 20;

  private ScriptText() {}

  static String prepare(String raw, Dialect dialect) {
    if (raw.length() > MAX_BYTES) {
      throw tooLarge();
    }
    // The mysql client drops the CR of a CRLF everywhere, inside quotes too.
    String text = (raw.startsWith("\uFEFF") ? raw.substring(1) : raw).replace("\r\n", "\n");
    requireCharacters(new Source(text, 1, dialect));
    if (Utf8.encodedLength(raw) > MAX_BYTES) {
      throw tooLarge();
    }
    String lines =
        endsLinesWithReturn(new Source(text, 1, dialect)) ? text.replace('\r', '\n') : text;
    return MigrationMarkers.upHalf(new Source(lines, 1, dialect));
  }

  private static void requireCharacters(Source source) {
    String text = source.text();
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point == 0) {
        throw source.refusalAt(
            i,
            ErrorCode.INVALID_REQUEST,
            "it holds a NUL character, as UTF-16 does when it is read as UTF-8."
                + " Save the script as UTF-8, and write \\0 for a NUL in a string");
      }
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw source.refusalAt(
            i,
            ErrorCode.INVALID_REQUEST,
            "it holds half of a surrogate pair, which is no character. Send valid Unicode");
      }
      i += Character.charCount(point);
    }
  }

  /** A CR inside the quotes of a one-line script is a value, and must stay one. */
  private static boolean endsLinesWithReturn(Source source) {
    int first = source.text().indexOf('\r');
    if (first < 0 || source.text().indexOf('\n') >= 0) {
      return false;
    }
    Lexer lexer = new Lexer(source.text(), source.dialect(), 0, null);
    Token token = lexer.next();
    while (token.end() <= first) {
      token = lexer.next();
    }
    return token.start() > first;
  }

  private static AlterflowException tooLarge() {
    return new AlterflowException(
        ErrorCode.TOO_LARGE, "Cannot accept the script: it is over 16 MiB. Submit it in parts");
  }
}
