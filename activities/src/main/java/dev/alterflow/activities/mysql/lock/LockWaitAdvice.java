package dev.alterflow.activities.mysql.lock;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import java.time.Duration;
import java.util.List;

/**
 * Works out the maxLockWaitMillis that would get a lock on a table whose transactions always
 * overlap. A request must outwait the transactions that hold the table when it is made, so it
 * measures how long the recent transactions of those connections took.
 */
final class LockWaitAdvice {
  private static final long PICOSECONDS_PER_MILLISECOND = 1_000_000_000;

  /** The history holds the last ten transactions of each connection; timers count picoseconds. */
  private static final String LONGEST =
      """
      SELECT
        (SELECT MAX(timer_wait) DIV %2$d FROM performance_schema.events_transactions_history
          WHERE thread_id IN (%1$s)),
        (SELECT MAX(timer_wait) DIV %2$d FROM performance_schema.events_transactions_current
          WHERE thread_id IN (%1$s) AND state = 'ACTIVE')
      """;

  private LockWaitAdvice() {}

  /** Returns a sentence to append to a holder's description, or an empty text if none is true. */
  static String of(TargetSession session, List<HeldLock> holders, Duration maxWait) {
    String threads =
        holders.stream()
            .map(lock -> Long.toString(lock.use().thread()))
            .distinct()
            .collect(joining(", "));
    return session
        .queryIfPermitted(LONGEST.formatted(threads, PICOSECONDS_PER_MILLISECOND))
        .map(rows -> advice(rows.get(0).number(0), rows.get(0).number(1), maxWait.toMillis()))
        .orElse("");
  }

  private static String advice(long longestEnded, long oldestOpen, long maxWait) {
    // Half as much again allows for a longer transaction than the few that were measured.
    long enough = (longestEnded * 3 / 2 / 100 + 1) * 100;
    // An open transaction that is far older than any that ended may never end.
    if (enough <= maxWait || enough <= oldestOpen || enough > JobOptions.MAX_LOCK_WAIT_MILLIS) {
      return "";
    }
    return (". The connections that hold it have had transactions of up to %d ms, so maxLockWaitMillis"
            + " %d would get the lock; queries on the table would wait up to that long")
        .formatted(longestEnded, enough);
  }
}
