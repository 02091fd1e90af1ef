package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one statement that a client has sent over a connection. Unlike a script it is taken
 * literally, as MySQL takes it: its line ends stay, and its comments mark no "down" half.
 */
public final class ClientStatement {
  private ClientStatement() {}

  /** Returns the statement without the comments and semicolons around it. */
  public static String trim(String text, Dialect dialect) {
    return ScriptSplitter.only(new Source(text, 1, dialect)).text();
  }

  /** Returns the statement of each job: several for an OPTIMIZE of several tables, and else one. */
  public static List<Statement> read(
      String text, @Nullable String database, SessionSettings session, int serverVersion) {
    Source whole =
        ScriptSplitter.only(new Source(text, 1, Dialect.of(serverVersion, session.sqlMode())));
    List<Source> sources =
        new Cursor(whole).at("OPTIMIZE") ? Optimize.asRebuilds(whole) : List.of(whole);
    JobStatements statements = new JobStatements();
    for (Source source : sources) {
      statements.add(
          source,
          RowStatementReader.accepts(source)
              ? RowStatementReader.read(source, database, session)
              : StatementReader.read(source, database, session));
    }
    return statements.finish();
  }
}
