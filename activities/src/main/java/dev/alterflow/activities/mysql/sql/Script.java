package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a script into statements as the mysql client does, and finds what each one changes. It
 * knows only as much syntax as that takes; {@link ServerSyntax} has the target check the rest.
 */
public final class Script {
  static final int MAX_STATEMENTS = 20_000;

  private Script() {}

  /**
   * Returns the statements that make jobs, which may be none.
   *
   * @param database the default database until the first USE
   * @param initial the session until the first SET
   * @throws AlterflowException if any part of the script is refused
   */
  public static List<Statement> read(
      String text,
      @Nullable String database,
      SessionSettings initial,
      int serverVersion,
      ScriptServer server) {
    if (database != null) {
      NameRules.requireDatabase(database);
    }
    ScriptSession session = new ScriptSession(database, initial, serverVersion, server);
    ScriptSplitter splitter =
        new ScriptSplitter(
            ScriptText.prepare(text, session.dialect()),
            program -> server.isWholeProgram(program, session.settings().sqlMode()));
    return statements(splitter, session);
  }

  /** Reads the text of a statement that {@link #read} has accepted. Its line is then 1. */
  public static Statement reread(
      String sql, @Nullable String database, SessionSettings session, int serverVersion) {
    Source source = new Source(sql, 1, Dialect.of(serverVersion, session.sqlMode()));
    return RowStatementReader.accepts(source)
        ? RowRun.reread(
            sql, List.of(new RowRun.Segment(0, sql.length(), database, session)), serverVersion)
        : StatementReader.read(source, database, session);
  }

  private static List<Statement> statements(ScriptSplitter splitter, ScriptSession session) {
    JobStatements statements = new JobStatements();
    for (Source source = splitter.next(session.dialect());
        source != null;
        source = splitter.next(session.dialect())) {
      if (RowStatementReader.accepts(source)) {
        session.followUserVariables(source);
        statements.add(
            source, RowStatementReader.read(source, session.database(), session.settings()));
      } else if (session.apply(source)) {
        statements.addSetting(source);
      } else {
        statements.add(
            source, StatementReader.read(source, session.database(), session.settings()));
      }
    }
    return statements.finish();
  }
}
