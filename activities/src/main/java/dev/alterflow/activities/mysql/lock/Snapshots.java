package dev.alterflow.activities.mysql.lock;

import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Finds long transactions that see all tables as they once were, such as a backup's. */
public final class Snapshots {
  /** InnoDB tells a start only to the second, and a busy server always has younger ones. */
  private static final long LEAST_AGE_SECONDS = 2;

  /** InnoDB gives the start in the system's time zone, whatever the session's is. */
  private static final String OF_AGE =
      """
    SELECT id, age FROM (
      SELECT trx_mysql_thread_id AS id,
        TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM')) AS age
      FROM information_schema.innodb_trx
      WHERE trx_isolation_level = 'REPEATABLE READ' AND trx_mysql_thread_id <> 0
        AND trx_autocommit_non_locking = 0) snapshots
    WHERE age BETWEEN ? AND ? ORDER BY age DESC LIMIT 1
    """;

  private Snapshots() {}

  /** Names a transaction that began in that time, if one is still open. */
  public static Optional<String> openedBetween(TargetSession session, Instant from, Instant to) {
    Instant now = Instant.now();
    long youngest = Math.max(LEAST_AGE_SECONDS, Duration.between(to, now).toSeconds());
    long oldest = now.getEpochSecond() - from.getEpochSecond() - 1;
    return HeldLock.ifPermitted(() -> session.query(OF_AGE, youngest, oldest)).stream()
        .findFirst()
        .map(
            row ->
                "Connection %d has had a snapshot open for %d s"
                    .formatted(row.number(0), row.number(1)));
  }
}
