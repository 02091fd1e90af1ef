package dev.alterflow.activities.mysql.sql;

/**
 * A keyword, name, literal or symbol. It points into the SQL text, so a long string is not copied.
 *
 * @param sql the whole text that the token is part of
 * @param key an unquoted word in upper case, or a symbol; empty for every other kind
 */
public record Token(Kind kind, String sql, int start, int end, String key) {
  /** What a token is. */
  public enum Kind {
    /** A keyword or an unquoted name. */
    WORD,
    /** An unquoted part of a dotted name, which is a name even if it is a reserved word. */
    NAME_PART,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** A user or system variable, with its one or two at signs. */
    VARIABLE,
    SYMBOL,
    /** What ends a statement in a script, as set by the client's DELIMITER command. */
    DELIMITER,
    /** A quote or a comment that is never closed. It takes up the rest of the text. */
    UNCLOSED,
    END
  }

  /** Whether this is the given symbol, or the given keyword in upper case. */
  public boolean is(String syntax) {
    return key.equals(syntax);
  }

  /** Whether this could be a name. Keywords count, as most of them are legal names. */
  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.NAME_PART || kind == Kind.QUOTED_NAME;
  }

  public boolean isEnd() {
    return kind == Kind.END;
  }

  /** Returns the token as it is written. */
  public String text() {
    return sql.substring(start, end);
  }

  /** Returns the token without its quotes. Backslash escapes stay as they are. */
  public String unquoted() {
    if (kind != Kind.QUOTED_NAME && kind != Kind.STRING) {
      return text();
    }
    String quote = sql.substring(start, start + 1);
    return sql.substring(start + 1, end - 1).replace(quote + quote, quote);
  }

  @Override
  public String toString() {
    return kind + " at " + start;
  }
}
