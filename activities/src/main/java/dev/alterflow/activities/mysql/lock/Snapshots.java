package dev.alterflow.activities.mysql.lock;

import com.google.common.collect.Streams;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Finds the transactions that may see all tables as they once were, such as a backup's. Only
 * REPEATABLE READ keeps a snapshot from one statement to the next, and a single statement locks all
 * its tables before it takes one.
 */
public final class Snapshots {
  /**
   * One open transaction.
   *
   * @param id tells it from a later transaction on the same connection
   */
  public record Snapshot(String id, String description) {}

  private static final Snapshot UNSEEN =
      new Snapshot(
          "unseen",
          "performance_schema does not record all transactions (see `alterflow target check`), and one has a snapshot open");

  /** INNODB_TRX will not do: it is a cache, and tells a transaction's start only to the second. */
  private static final String OPEN =
      """
      SELECT thread_id, event_id, processlist_id, timer_wait DIV 1000000000000
      FROM performance_schema.events_transactions_current
        JOIN performance_schema.threads USING (thread_id)
      WHERE state = 'ACTIVE' AND isolation_level = 'REPEATABLE READ' AND autocommit = 'NO'
        AND processlist_id <> CONNECTION_ID() AND name NOT REGEXP '/(replica|slave)_'
        AND NOT (processlist_command = 'Sleep' AND processlist_time > ?)
      ORDER BY timer_wait DESC
      """;

  private static final String ALL_RECORDED =
      """
      SELECT @@performance_schema
        AND (SELECT enabled = 'YES' FROM performance_schema.setup_instruments
             WHERE name = 'transaction')
        AND (SELECT COUNT(*) = 3 FROM performance_schema.setup_consumers WHERE enabled = 'YES' AND name
             IN ('global_instrumentation', 'thread_instrumentation', 'events_transactions_current'))
        AND NOT EXISTS (SELECT 1 FROM performance_schema.threads
                        WHERE name = 'thread/sql/one_connection' AND instrumented = 'NO')
      """;

  private static final Pattern READ_VIEWS =
      Pattern.compile("(?m)^(\\d+) read views open inside InnoDB$");

  /** Covers MySQL's rounding to seconds, and a small difference between the nodes' clocks. */
  private static final Duration MARGIN = Duration.ofSeconds(3);

  private Snapshots() {}

  /**
   * Returns the open transactions, the oldest first.
   *
   * @param ignoredBefore a connection that has been idle since before this is left out: its
   *     snapshot is older still, or it has none yet
   */
  public static List<Snapshot> open(TargetSession session, Instant ignoredBefore) {
    long idleSeconds = Duration.between(ignoredBefore, Instant.now()).plus(MARGIN).toSeconds();
    List<Snapshot> open =
        session.one(ALL_RECORDED).number(0) == 0
            ? List.of(UNSEEN)
            : session.query(OPEN, idleSeconds).stream().map(Snapshots::snapshot).toList();
    return open.isEmpty() || hasNoReadView(session) ? List.of() : open;
  }

  private static Snapshot snapshot(Row row) {
    return new Snapshot(
        row.text(0) + "/" + row.text(1),
        "Connection %d has had a snapshot open for %d s".formatted(row.number(2), row.number(3)));
  }

  /** A transaction that only writes, or has read nothing yet, has no snapshot. */
  private static boolean hasNoReadView(TargetSession session) {
    // The last match is InnoDB's own line. An earlier one would be in the text of a query.
    return session
        .queryIfPermitted("SHOW ENGINE INNODB STATUS")
        .flatMap(rows -> Streams.findLast(READ_VIEWS.matcher(rows.get(0).text(2)).results()))
        .filter(line -> line.group(1).equals("0"))
        .isPresent();
  }
}
