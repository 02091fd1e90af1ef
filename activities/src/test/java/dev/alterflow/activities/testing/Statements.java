package dev.alterflow.activities.testing;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;

/** Parses single statements for tests that are not about parsing. */
public final class Statements {
  private static final int VERSION = 80400;

  private Statements() {}

  public static Statement parse(String database, String sql) {
    SessionSettings session =
        new SessionSettings("STRICT_TRANS_TABLES", SessionSettings.UTC, true, null, null);
    return Script.reread(sql, database, session, VERSION);
  }
}
