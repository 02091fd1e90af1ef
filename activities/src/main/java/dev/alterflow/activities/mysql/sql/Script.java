package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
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
    return List.copyOf(statements(splitter, session));
  }

  /** Reads the text of a statement that {@link #read} has accepted. Its line is then 1. */
  public static Statement reread(
      String sql, @Nullable String database, SessionSettings session, int serverVersion) {
    Source source = new Source(sql, 1, Dialect.of(serverVersion, session.sqlMode()));
    return StatementReader.read(source, database, session);
  }

  private static List<Statement> statements(ScriptSplitter splitter, ScriptSession session) {
    List<Statement> statements = new ArrayList<>();
    int names = 0;
    for (Source source = splitter.next(session.dialect());
        source != null;
        source = splitter.next(session.dialect())) {
      if (session.apply(source)) {
        continue;
      }
      if (statements.size() == MAX_STATEMENTS) {
        throw source.refusalAt(
            0, ErrorCode.TOO_LARGE, "a script may make 20,000 jobs at most. Submit it in parts");
      }
      Statement statement = StatementReader.read(source, session.database(), session.settings());
      NameRules.requireNoTrailingSpace(statement);
      statements.add(statement);
      names += statement.changes().size() + statement.reads().size();
      names += statement.parents().size() + statement.constraints().size();
      if (names > Names.LIMIT) {
        throw Names.tooMany(statement.line());
      }
    }
    return statements;
  }
}
