package dev.alterflow.activities.testing;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.ScriptServer;
import dev.alterflow.activities.mysql.sql.SettingValue;
import dev.alterflow.activities.mysql.sql.Source;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;

/** Parses statements for tests that are not about parsing. */
public final class Statements {
  private static final int VERSION = 80400;

  /** Tests of expressions use a real server. A dump only saves switches that are on. */
  private static final ScriptServer NO_SERVER =
      new ScriptServer() {
        @Override
        public boolean isWholeProgram(Source program, String sqlMode) {
          return false;
        }

        @Override
        public SettingValue evaluate(Source statement, SessionSettings settings, String text) {
          return new SettingValue("1", true);
        }
      };

  private Statements() {}

  /** Reads a script without a server, which takes a semicolon in a block for part of the block. */
  public static List<Statement> script(
      String text, String database, SessionSettings session, int version) {
    return Script.read(text, database, session, version, NO_SERVER);
  }

  public static Statement parse(String database, String sql) {
    SessionSettings session =
        new SessionSettings("STRICT_TRANS_TABLES", SessionSettings.UTC, true, null, null);
    return Script.reread(sql, database, session, VERSION);
  }
}
