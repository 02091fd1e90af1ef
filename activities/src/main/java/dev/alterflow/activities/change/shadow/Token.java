package dev.alterflow.activities.change.shadow;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A word, a quoted name, a string or a sign in SQL text. This is enough to cut a definition into
 * its parts and to point a name elsewhere; what a statement means is MySQL's to say.
 *
 * @param value a quoted name without its quotes; anything else as written
 */
public record Token(Kind kind, String value, int start, int end) {
  /** What a token is. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    SIGN
  }

  /** Whether this is the given keyword or sign. */
  public boolean is(String text) {
    return (kind == Kind.WORD || kind == Kind.SIGN) && value.equalsIgnoreCase(text);
  }

  /** Cuts up a text. Comments are left out, but the content of version comments is kept. */
  public static List<Token> split(String text, String sqlMode) {
    String mode = sqlMode.toUpperCase(Locale.ROOT);
    List<Token> tokens = new ArrayList<>();
    int at = skipBlank(text, 0);
    while (at < text.length()) {
      Token token = read(text, at, mode);
      tokens.add(token);
      at = skipBlank(text, token.end());
    }
    return tokens;
  }

  private static Token read(String text, int start, String mode) {
    char first = text.charAt(start);
    if (first == '`' || (first == '"' && mode.contains("ANSI"))) {
      int end = closing(text, start, false);
      String quote = String.valueOf(first);
      String name = text.substring(start + 1, Math.max(start + 1, end - 1));
      return new Token(Kind.QUOTED_NAME, name.replace(quote + quote, quote), start, end);
    }
    if (first == '\'' || first == '"') {
      int end = closing(text, start, !mode.contains("NO_BACKSLASH_ESCAPES"));
      return new Token(Kind.STRING, text.substring(start, end), start, end);
    }
    int end = start + 1;
    while (inWord(first) && end < text.length() && inWord(text.charAt(end))) {
      end++;
    }
    return new Token(inWord(first) ? Kind.WORD : Kind.SIGN, text.substring(start, end), start, end);
  }

  private static boolean inWord(char c) {
    return c >= 128 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  private static int closing(String text, int start, boolean backslashEscapes) {
    char quote = text.charAt(start);
    int at = start + 1;
    while (at < text.length()) {
      char c = text.charAt(at);
      boolean doubled = c == quote && at + 1 < text.length() && text.charAt(at + 1) == quote;
      if (c == quote && !doubled) {
        return at + 1;
      }
      at += doubled || (c == '\\' && backslashEscapes) ? 2 : 1;
    }
    return text.length();
  }

  private static int skipBlank(String text, int start) {
    int at = start;
    while (at < text.length()) {
      if (text.charAt(at) <= ' ') {
        at++;
      } else if (text.startsWith("/*!", at)) {
        at += 3;
        while (at < text.length() && Character.isDigit(text.charAt(at))) {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        at = past(text, "*/", at + 2);
      } else if (text.startsWith("*/", at)) {
        at += 2;
      } else if (startsLineComment(text, at)) {
        at = past(text, "\n", at);
      } else {
        break;
      }
    }
    return at;
  }

  private static boolean startsLineComment(String text, int at) {
    return text.charAt(at) == '#'
        || (text.startsWith("--", at) && (at + 2 == text.length() || text.charAt(at + 2) <= ' '));
  }

  private static int past(String text, String end, int from) {
    int found = text.indexOf(end, from);
    return found < 0 ? text.length() : found + end.length();
  }
}
