package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.Set;

/** A server's verdict on a statement's syntax, for those that our grammar does not know. */
public final class ServerSyntax {
  /** Exists on every target, and no statement may change it. */
  private static final String ANY_SCHEMA = "performance_schema";

  private static final int SCHEMA_DENIED = 1044;
  private static final int TABLE_DENIED = 1142;
  private static final int CANNOT_BE_PREPARED = 1295;

  /** MySQL raises these only once it has parsed the whole statement. */
  private static final Set<Integer> AFTER_PARSING =
      Set.of(
          SCHEMA_DENIED,
          TABLE_DENIED,
          CANNOT_BE_PREPARED,
          MySqlException.UNKNOWN_DATABASE,
          MySqlException.UNKNOWN_COLUMN,
          MySqlException.NO_SUCH_TABLE);

  private ServerSyntax() {}

  /** Prepares the statement, and never runs it. */
  public static boolean parses(TargetSession session, Statement statement) {
    try {
      session.markChanged();
      session.execute("SET @doubted = ?", statement.sql());
      session.executeAs(statement.session(), ANY_SCHEMA, "PREPARE doubted FROM @doubted");
      session.execute("DEALLOCATE PREPARE doubted");
      return true;
    } catch (MySqlException e) {
      if (e.isTransient()) {
        throw e;
      }
      return AFTER_PARSING.contains(e.errno());
    }
  }
}
