package dev.alterflow.activities.mysql.sql;

/**
 * A stretch of SQL text.
 *
 * @param key a word in upper case or a symbol; empty for all that can never be syntax
 */
record Token(Kind kind, int start, int end, String key) {
  enum Kind {
    /** A keyword or an unquoted name. */
    WORD,
    /** An unquoted part of a dotted name, which is a name even if it is a reserved word. */
    NAME_PART,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** With its one or two at signs. */
    VARIABLE,
    SYMBOL,
    DELIMITER,
    END
  }

  boolean is(String syntax) {
    return key.equals(syntax);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.NAME_PART || kind == Kind.QUOTED_NAME;
  }

  boolean isEnd() {
    return kind == Kind.END;
  }
}
