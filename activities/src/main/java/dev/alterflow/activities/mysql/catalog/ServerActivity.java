package dev.alterflow.activities.mysql.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import java.util.Optional;

/** Reads what information_schema tells of the server's work, rather than of its objects. */
public final class ServerActivity {
  private ServerActivity() {}

  /** Returns how many transactions' undo logs InnoDB has yet to purge. */
  public static long historyLength(TargetSession session) {
    return session
        .first(
            "SELECT `count` FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'")
        .map(row -> row.number(0))
        .orElse(0L);
  }

  /** Returns the age, to the second, of a connection's InnoDB transaction. It takes PROCESS. */
  public static Optional<Duration> transactionAge(TargetSession session, long connection) {
    // InnoDB gives the start in the system's time zone, whatever the session's is.
    return session
        .queryIfPermitted(
            """
            SELECT TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM'))
            FROM information_schema.innodb_trx WHERE trx_mysql_thread_id = ?
            """,
            connection)
        .flatMap(rows -> rows.stream().findFirst())
        .map(row -> Duration.ofSeconds(Math.max(0, row.number(0))));
  }

  /** Returns a connection's state in the process list, or nothing if it has ended. */
  public static Optional<String> processState(TargetSession session, long connection) {
    return session
        .first("SELECT state FROM information_schema.processlist WHERE id = ?", connection)
        .map(row -> requireNonNullElse(row.textOrNull(0), ""));
  }
}
