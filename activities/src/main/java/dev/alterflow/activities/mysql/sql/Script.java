package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads SQL scripts as the mysql client does. Safe from any thread. */
public final class Script {
  static final int MAX_STATEMENTS = 20_000;

  private static final int WARM_UP_VERSION = 80400;
  private static final String WARM_UP =
      """
      CREATE DATABASE IF NOT EXISTS d;
      CREATE TABLE t (id INT);
      CREATE TABLE `u` (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, a VARCHAR(9)
        DEFAULT NULL COMMENT 'a', b DECIMAL(9, 2) DEFAULT '0', c TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
        KEY (a), CONSTRAINT f FOREIGN KEY (b) REFERENCES t (id)) ENGINE=InnoDB CHARSET=utf8mb4;
      ALTER TABLE d.t ADD COLUMN a TEXT, MODIFY b BIGINT NOT NULL, DROP c, ADD INDEX (a);
      CREATE INDEX i ON t (a);
      RENAME TABLE t TO v;
      DROP TABLE IF EXISTS t
      """;

  private Script() {}

  /** Reads a script by the grammar alone. */
  public static List<Statement> read(
      String text, @Nullable String database, SessionSettings initial, int serverVersion) {
    return read(text, database, initial, serverVersion, statement -> false);
  }

  /**
   * Returns the statements that make jobs, at least one.
   *
   * @param database the default database until the first USE
   * @param initial the session until the first SET
   * @param serverParses is asked about each statement that the grammar rejects, and overrules it
   * @throws AlterflowException if any part of the script is refused
   */
  public static List<Statement> read(
      String text,
      @Nullable String database,
      SessionSettings initial,
      int serverVersion,
      Predicate<Statement> serverParses) {
    String fault = database == null ? null : Cursor.faultOfName(database);
    if (fault != null) {
      throw new AlterflowException(ErrorCode.INVALID_REQUEST, "Cannot use the database: " + fault);
    }
    Grammar grammar = new Grammar();
    // The grammar is slow, so it comes last: a script past a limit is refused at once.
    List<Statement> statements =
        statements(text, new ScriptSession(database, initial, serverVersion), grammar);
    if (statements.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "Cannot accept the script: it has no statement that changes a schema");
    }
    for (Statement statement : statements) {
      Dialect dialect = Dialect.of(serverVersion, statement.session().sqlMode());
      grammar.require(
          new Source(statement.sql(), statement.line(), dialect),
          () -> serverParses.test(statement));
    }
    return List.copyOf(statements);
  }

  /** Reads the text of a statement that {@link #read} has accepted. Its line is then 1. */
  public static Statement reread(
      String sql, @Nullable String database, SessionSettings session, int serverVersion) {
    Source source = new Source(sql, 1, Dialect.of(serverVersion, session.sqlMode()));
    return StatementReader.read(source, database, session);
  }

  /** Loads the grammar, which takes a second or so that the first request would wait. */
  public static void warmUp() {
    read(
        WARM_UP,
        "d",
        new SessionSettings("", SessionSettings.UTC, true, null, null),
        WARM_UP_VERSION);
  }

  private static List<Statement> statements(String text, ScriptSession session, Grammar grammar) {
    ScriptSplitter splitter =
        new ScriptSplitter(ScriptText.prepare(text, session.dialect()), grammar::accepts);
    List<Statement> statements = new ArrayList<>();
    int names = 0;
    for (Source source = splitter.next(session.dialect());
        source != null;
        source = splitter.next(session.dialect())) {
      if (session.absorb(source)) {
        continue;
      }
      if (statements.size() == MAX_STATEMENTS) {
        throw source.refusalAt(
            0, ErrorCode.TOO_LARGE, "a script may make 20,000 jobs at most. Submit it in parts");
      }
      Statement statement = StatementReader.read(source, session.database(), session.settings());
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
