package dev.alterflow.activities.testing;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;

/** Parses statements for tests that are not about parsing. */
public final class Statements {
  private static final int VERSION = 80400;

  private Statements() {}

  /** Reads a script without a server, which takes a semicolon in a block for part of the block. */
  public static List<Statement> script(
      String text, String database, SessionSettings session, int version) {
    return Script.read(text, database, session, version, (program, mode) -> false);
  }

  public static Statement parse(String database, String sql) {
    SessionSettings session =
        new SessionSettings("STRICT_TRANS_TABLES", SessionSettings.UTC, true, null, null);
    return Script.reread(sql, database, session, VERSION);
  }
}
