package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.sql.Token.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits SQL text into tokens as MySQL does, one at a time, so that memory does not grow with a
 * statement. It is the only lexer: scripts, SHOW CREATE TABLE and the binary log all go through it,
 * mostly by way of a {@link Cursor}.
 *
 * <p>Comments are dropped. The content of a version comment is read as SQL if the {@link Dialect}
 * has at least that version. The lexer never fails; see {@link Kind#UNCLOSED}.
 */
final class Lexer {
  private static final Pattern VERSION = Pattern.compile("\\d{5}(\\d(?=\\s))?");
  private static final int SIX_DIGIT_VERSIONS_SINCE = 80034;
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$\\w{0,64}\\$");
  private static final int DOLLAR_QUOTES_SINCE = 80100;
  private static final Pattern FRACTION = Pattern.compile("\\d++(?:[eE][-+]?\\d++)?");
  private static final Pattern WITH_EXPONENT = Pattern.compile("\\d++\\.?[eE][-+]?\\d++");

  private static final String[] SYMBOLS =
      IntStream.range(0, 128).mapToObj(Character::toString).toArray(String[]::new);

  private final Dialect dialect;
  private final String text;
  private final @Nullable String delimiter;
  private int position;
  private int openComment = -1;
  private int closedComment = -1;
  private Token previous;
  private boolean afterQualifier;

  /** The delimiter is the mysql client's; it is null for text that is not a script. */
  Lexer(String text, Dialect dialect, int position, @Nullable String delimiter) {
    this.text = text;
    this.dialect = dialect;
    this.position = position;
    this.delimiter = delimiter;
    this.previous = new Token(Kind.END, text, position, position, "");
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
    String key =
        switch (kind) {
          case WORD -> Ascii.toUpperCase(text.substring(start, position));
          case SYMBOL -> SYMBOLS[text.charAt(start)];
          default -> "";
        };
    afterQualifier =
        key.equals(".") && previous.kind() == Kind.NAME_PART && previous.end() == start;
    previous = new Token(kind, text, start, position, key);
    return previous;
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
    if (at("/*")) {
      // Any comment that has an end was skipped as a blank.
      return unclosed();
    }
    if (first == '$' && previous.is("AS") && dialect.serverVersion() >= DOLLAR_QUOTES_SINCE) {
      return dollarQuoted();
    }
    if (isWordCharacter(first)) {
      return word();
    }
    position++;
    return Kind.SYMBOL;
  }

  private Kind quoted(char quote) {
    boolean name = quote == '`' || (quote == '"' && dialect.ansiQuotes());
    boolean escapes = !name && dialect.backslashEscapes();
    for (int i = position + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((escapes && c == '\\') || (c == quote && charAt(i + 1) == quote)) {
        i++;
      } else if (c == quote) {
        position = i + 1;
        return name ? Kind.QUOTED_NAME : Kind.STRING;
      }
    }
    return unclosed();
  }

  /** The body of a routine in another language than SQL. */
  private Kind dollarQuoted() {
    Matcher tag = DOLLAR_QUOTE.matcher(text).region(position, text.length());
    if (!tag.lookingAt()) {
      return word();
    }
    int close = text.indexOf(tag.group(), tag.end());
    if (close < 0) {
      return unclosed();
    }
    position = close + tag.group().length();
    return Kind.STRING;
  }

  private Kind variable() {
    position += at("@@") ? 2 : 1;
    if (isQuote(charAt(position))) {
      return quoted(charAt(position)) == Kind.UNCLOSED ? Kind.UNCLOSED : Kind.VARIABLE;
    }
    while ((isWordCharacter(charAt(position)) || at(".")) && !atDelimiter()) {
      position++;
    }
    return Kind.VARIABLE;
  }

  private Kind word() {
    boolean afterDot = previous.is(".") && previous.end() == position;
    if (isDigit(text.charAt(position))
        && !(afterDot && afterQualifier)
        && floatingPoint(afterDot)) {
      return Kind.NUMBER;
    }
    boolean digits = true;
    while (isWordCharacter(charAt(position)) && !atDelimiter()) {
      digits &= isDigit(text.charAt(position++));
    }
    // In shop.2024 the digits are a name.
    if (digits && !(afterDot && afterQualifier)) {
      position += !afterDot && at(".") ? 1 : 0;
      return Kind.NUMBER;
    }
    boolean beforeDot = at(".") && isWordCharacter(charAt(position + 1));
    return afterDot || beforeDot ? Kind.NAME_PART : Kind.WORD;
  }

  /** MySQL ends a number after its fraction or exponent, so 1.0SELECT holds the keyword SELECT. */
  private boolean floatingPoint(boolean afterDot) {
    boolean fraction =
        afterDot || (previous.end() == position && charAt(Math.max(0, position - 1)) == '.');
    Matcher number =
        (fraction ? FRACTION : WITH_EXPONENT).matcher(text).region(position, text.length());
    boolean found = number.lookingAt();
    position = found ? number.end() : position;
    return found;
  }

  private void skipBlanks() {
    while (position < text.length() && !atDelimiter()) {
      char c = text.charAt(position);
      if (isBlank(c)) {
        position++;
      } else if (c == '#' || (c == '-' && at("--") && isSpaceOrControl(charAt(position + 2)))) {
        int end = text.indexOf('\n', position);
        position = end < 0 ? text.length() : end;
      } else if (c == '/' && at("/*")) {
        if (!(at("/*!") ? enterVersionComment() : skipComment(false))) {
          return;
        }
      } else if (openComment >= 0 && at("*/")) {
        position += 2;
        openComment = -1;
        closedComment = position;
      } else {
        return;
      }
    }
  }

  /** Returns false if it is a plain comment for this server, and is never closed. */
  private boolean enterVersionComment() {
    int server = dialect.serverVersion();
    int body = position + 3;
    Matcher version = VERSION.matcher(text).region(body, text.length());
    if (version.lookingAt()) {
      int end = server >= SIX_DIGIT_VERSIONS_SINCE ? version.end() : body + 5;
      if (Integer.parseInt(text, body, end, 10) > server) {
        return skipComment(true);
      }
      body = end;
    }
    openComment = openComment < 0 ? position : openComment;
    position = body;
    return true;
  }

  /** Returns false if it is never closed. Only a version comment may hold another comment. */
  private boolean skipComment(boolean nests) {
    boolean inner = false;
    for (int i = position + 2; i < text.length(); i++) {
      if (nests && !inner && text.startsWith("/*", i)) {
        inner = true;
        i++;
      } else if (text.startsWith("*/", i)) {
        if (!inner) {
          position = i + 2;
          return true;
        }
        inner = false;
        i++;
      }
    }
    return false;
  }

  private Kind unclosed() {
    position = text.length();
    return Kind.UNCLOSED;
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

  private static boolean isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private static boolean isSpaceOrControl(char c) {
    return c <= ' ' || c == Ascii.DEL;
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
