package dev.alterflow.activities.change.shadow;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.sql.Statement;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;

/** The statements that put one table in another's place. */
public final class Renames {
  /** The server ends a session that holds table locks and falls silent for this long. */
  private static final int FROZEN_SECONDS = 2;

  private Renames() {}

  /** Makes all renames or none. */
  public static void run(TargetSession session, List<Statement.Rename> renames) {
    // Replication filters go by the default database.
    session.execute("USE " + Quote.identifier(applicationSide(renames.get(0)).schema()));
    session.execute(statement(renames));
  }

  /** Returns the name that is not in a working schema, if one of the two is. */
  public static TableName applicationSide(Statement.Rename rename) {
    return rename.from().schema().startsWith(Target.WORKING_PREFIX) ? rename.to() : rename.from();
  }

  /** Returns the RENAME TABLE. A revert finds later swaps in the binary log by this text. */
  public static String statement(List<Statement.Rename> renames) {
    return renames.stream()
        .map(rename -> rename.from().quoted() + " TO " + rename.to().quoted())
        .collect(joining(", ", "RENAME TABLE ", ""));
  }

  /** Runs the work while the session holds the tables. BEGIN would release them: do not use it. */
  public static <T> T holding(TargetSession session, List<TableName> tables, Supplier<T> work) {
    session.change("SET wait_timeout = " + FROZEN_SECONDS);
    try {
      session.execute(
          tables.stream()
              .distinct()
              .map(table -> table.quoted() + " WRITE")
              .collect(joining(", ", "LOCK TABLES ", "")));
      return work.get();
    } finally {
      release(session);
    }
  }

  /** Raises the counter of the table that takes over, so that no id is handed out twice. */
  public static void carryAutoIncrement(
      TargetSession session, String showCreateOfOld, String showCreateOfNew, TableName successor) {
    BigInteger counter = Catalog.autoIncrement(showCreateOfOld);
    if (counter.compareTo(Catalog.autoIncrement(showCreateOfNew)) > 0) {
      session.execute("USE " + Quote.identifier(successor.schema()));
      session.execute(
          "ALTER TABLE "
              + successor.quoted()
              + " AUTO_INCREMENT = "
              + counter
              + ", ALGORITHM=INPLACE");
    }
  }

  /** The watchdog may cancel these too. Cutting the connection always frees the tables. */
  private static void release(TargetSession session) {
    for (int tries = 0; tries < 3; tries++) {
      try {
        session.execute("ROLLBACK");
        session.execute("UNLOCK TABLES");
        session.execute("SET wait_timeout = " + TargetSession.IDLE_SECONDS);
        return;
      } catch (MySqlException e) {
        if (!e.isContention()) {
          break;
        }
      }
    }
    session.abort();
  }
}
