package dev.alterflow.activities.mysql.sql;

import java.util.Set;

/** The keywords that may follow a table in a list of tables. */
public final class Joins {
  private static final Set<String> KEYWORDS =
      Set.of(
          "JOIN",
          "STRAIGHT_JOIN",
          "INNER",
          "CROSS",
          "LEFT",
          "RIGHT",
          "NATURAL",
          "ON",
          "USING",
          "USE",
          "FORCE",
          "IGNORE",
          "PARTITION",
          "SELECT",
          "WITH",
          "TABLE");

  private Joins() {}

  /** Whether the token after a table is its alias, unless it starts the statement's next clause. */
  public static boolean mayBeAlias(Token token) {
    return token.isName() && !KEYWORDS.contains(token.key());
  }
}
