package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into tokens, one at a time, so that memory does not grow with a statement. It drops
 * comments, and reads a version comment as the server would: as text or as a comment.
 */
final class Scanner {
  private static final Pattern VERSION = Pattern.compile("\\d{5}(\\d(?=\\s))?");
  private static final int SIX_DIGIT_VERSIONS_SINCE = 80034;
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$\\w{0,64}\\$");
  private static final int DOLLAR_QUOTES_SINCE = 80100;

  private static final String[] SYMBOLS =
      IntStream.range(0, 128).mapToObj(Character::toString).toArray(String[]::new);

  private final Source source;
  private final String text;
  private final @Nullable String delimiter;
  private int position;
  private int openComment = -1;
  private int closedComment = -1;
  private String previous = "";

  Scanner(Source source, int position, @Nullable String delimiter) {
    this.source = source;
    this.text = source.text();
    this.position = position;
    this.delimiter = delimiter;
  }

  /** Where the version comment around the last token starts, or -1. */
  int openComment() {
    return openComment;
  }

  /** Where the last version comment that was read as text ends, or -1. */
  int closedComment() {
    return closedComment;
  }

  Token next() {
    skipBlanks();
    int start = position;
    Kind kind = scan();
    previous =
        switch (kind) {
          case WORD -> Ascii.toUpperCase(text.substring(start, position));
          case SYMBOL -> SYMBOLS[text.charAt(start)];
          default -> "";
        };
    return new Token(kind, start, position, previous);
  }

  private Kind scan() {
    if (position >= text.length()) {
      return Kind.END;
    }
    if (delimiter != null && (atDelimiter() || at("\\g") || at("\\G"))) {
      position += atDelimiter() ? delimiter.length() : 2;
      return Kind.DELIMITER;
    }
    char first = text.charAt(position);
    if (isQuote(first)) {
      return quoted(first);
    }
    if (first == '@') {
      return variable();
    }
    if (first == '$' && skipDollarQuoted()) {
      return Kind.STRING;
    }
    if (isWordCharacter(first)) {
      return word();
    }
    position++;
    return Kind.SYMBOL;
  }

  private Kind quoted(char quote) {
    boolean name = quote == '`' || (quote == '"' && source.dialect().ansiQuotes());
    boolean escapes = !name && source.dialect().backslashEscapes();
    for (int i = position + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((escapes && c == '\\') || (c == quote && charAt(i + 1) == quote)) {
        i++;
      } else if (c == quote) {
        position = i + 1;
        return name ? Kind.QUOTED_NAME : Kind.STRING;
      }
    }
    throw unclosed("quote " + quote);
  }

  /** The body of a routine in another language than SQL. */
  private boolean skipDollarQuoted() {
    if (!previous.equals("AS") || source.dialect().serverVersion() < DOLLAR_QUOTES_SINCE) {
      return false;
    }
    Matcher tag = DOLLAR_QUOTE.matcher(text).region(position, text.length());
    if (!tag.lookingAt()) {
      return false;
    }
    int close = text.indexOf(tag.group(), tag.end());
    if (close < 0) {
      throw unclosed("quote " + tag.group());
    }
    position = close + tag.group().length();
    return true;
  }

  private Kind variable() {
    position += at("@@") ? 2 : 1;
    if (isQuote(charAt(position))) {
      quoted(charAt(position));
    } else {
      while ((isWordCharacter(charAt(position)) || at(".")) && !atDelimiter()) {
        position++;
      }
    }
    return Kind.VARIABLE;
  }

  private Kind word() {
    boolean afterDot = previous.equals(".") && text.charAt(position - 1) == '.';
    boolean digits = true;
    while (isWordCharacter(charAt(position)) && !atDelimiter()) {
      digits &= isDigit(text.charAt(position++));
    }
    if (digits) {
      position += !afterDot && at(".") ? 1 : 0;
      return Kind.NUMBER;
    }
    boolean beforeDot = at(".") && isWordCharacter(charAt(position + 1));
    return afterDot || beforeDot ? Kind.NAME_PART : Kind.WORD;
  }

  private void skipBlanks() {
    while (position < text.length() && !atDelimiter()) {
      char c = text.charAt(position);
      if (isBlank(c)) {
        position++;
      } else if (c == '#' || (c == '-' && at("--") && charAt(position + 2) <= ' ')) {
        int end = text.indexOf('\n', position);
        position = end < 0 ? text.length() : end;
      } else if (c == '/' && at("/*!")) {
        enterVersionComment();
      } else if (c == '/' && at("/*")) {
        skipComment(false);
      } else if (openComment >= 0 && at("*/")) {
        position += 2;
        openComment = -1;
        closedComment = position;
      } else {
        return;
      }
    }
  }

  private void enterVersionComment() {
    int server = source.dialect().serverVersion();
    int body = position + 3;
    Matcher version = VERSION.matcher(text).region(body, text.length());
    if (version.lookingAt()) {
      int end = server >= SIX_DIGIT_VERSIONS_SINCE ? version.end() : body + 5;
      if (Integer.parseInt(text, body, end, 10) > server) {
        skipComment(true);
        return;
      }
      body = end;
    }
    openComment = openComment < 0 ? position : openComment;
    position = body;
  }

  /** Only a version comment may hold another comment. */
  private void skipComment(boolean nests) {
    boolean inner = false;
    for (int i = position + 2; i < text.length(); i++) {
      if (nests && !inner && text.startsWith("/*", i)) {
        inner = true;
        i++;
      } else if (text.startsWith("*/", i)) {
        if (!inner) {
          position = i + 2;
          return;
        }
        inner = false;
        i++;
      }
    }
    throw unclosed("comment");
  }

  private AlterflowException unclosed(String what) {
    return source.refusalAt(
        position, ErrorCode.SYNTAX_ERROR, "the " + what + " that opens here is never closed");
  }

  private boolean atDelimiter() {
    return delimiter != null && at(delimiter);
  }

  private boolean at(String expected) {
    return charAt(position) == expected.charAt(0) && text.startsWith(expected, position);
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  static boolean isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private static boolean isQuote(char c) {
    return c == '\'' || c == '"' || c == '`';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordCharacter(char c) {
    return c >= 128 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }
}
