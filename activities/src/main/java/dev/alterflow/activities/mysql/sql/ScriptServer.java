package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;

/** What the reader of a script must ask the target. */
public interface ScriptServer {
  /**
   * Whether the text is a whole stored program under that sql_mode. It is asked when a semicolon
   * seems to stand inside a block, and the script set no DELIMITER.
   */
  boolean isWholeProgram(Source program, String sqlMode);

  /**
   * Returns the value of an expression that reads no table and calls no stored function.
   *
   * @param statement the SET that a refusal points to
   */
  SettingValue evaluate(Source statement, SessionSettings settings, String expression);
}
