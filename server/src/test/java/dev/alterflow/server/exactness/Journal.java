package dev.alterflow.server.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/**
 * An application that keeps writing right through a swap. Each transaction first locks the table's
 * definition and reads it, so the journal tells exactly where among the writes a change took
 * effect, and a twin can get MySQL's own ALTER at that very place.
 */
final class Journal implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(8);

  /** A lock on several tables can deadlock, and a swap that is cut short refuses writes. */
  private static final Set<Integer> RETRYABLE_IN_A_FAMILY =
      Set.of(MySqlException.DEADLOCK, MySqlException.LOCK_WAIT_TIMEOUT);

  /** A transaction, whether it met the altered table, and each statement's error number. */
  private record Entry(boolean altered, List<String> statements, List<Integer> errors) {}

  private final TargetSession session;
  private final RandomWrites writes;
  private final Set<Integer> retryable;
  private final RandomTable before;
  private final @Nullable RandomTable after;
  private final String original;
  private final List<Entry> entries = new ArrayList<>();
  private final AtomicInteger turns = new AtomicInteger();
  private final Future<Void> writer;
  private volatile int lastTurn = Integer.MAX_VALUE;

  /** Takes over the session. With no {@code after}, nothing is written to the altered table. */
  Journal(
      TargetSession session,
      Dice dice,
      Relatives relatives,
      RandomTable before,
      @Nullable RandomTable after) {
    this.session = session;
    this.writes = new RandomWrites(dice, relatives);
    this.retryable = relatives.parents() ? RETRYABLE_IN_A_FAMILY : Set.of();
    this.before = before;
    this.after = after;
    this.original = definition(session);
    if (dice.percent(30)) {
      session.execute("SET binlog_row_image = " + dice.pick(List.of("MINIMAL", "NOBLOB")));
    }
    if (dice.percent(20)) {
      session.execute("SET @unused = 0 /*!80020 , SESSION binlog_transaction_compression = ON */");
    }
    writer = Background.run("journal", this::keepWriting);
  }

  /** Leaves out the foreign keys, which have other names after a swap that was cut short. */
  static String definition(TargetSession session) {
    return session.one("SHOW CREATE TABLE t").text(1).replaceAll(",\\n.* FOREIGN KEY [^,\\n]*", "");
  }

  private void keepWriting() {
    while (turns.incrementAndGet() < lastTurn) {
      session.execute("BEGIN");
      session.query("SELECT 1 FROM t WHERE FALSE FOR UPDATE");
      boolean altered = !definition(session).equals(original);
      RandomTable table = altered ? after : before;
      List<String> statements = table == null ? List.of("COMMIT") : writes.transaction(table);
      List<Integer> errors =
          statements.stream()
              .map(sql -> Application.errorOf(session, sql))
              .takeWhile(error -> !retryable.contains(error))
              .toList();
      if (errors.size() == statements.size()) {
        entries.add(new Entry(altered, statements, errors));
      } else {
        session.execute("ROLLBACK");
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private static List<Integer> execute(TargetSession session, List<String> statements) {
    return statements.stream().map(sql -> Application.errorOf(session, sql)).toList();
  }

  /** Returns once the application has made that many more transactions, or has failed. */
  void awaitMore(int transactions) {
    int goal = turns.get() + transactions;
    Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .atMost(Stack.TIMEOUT)
        .until(() -> turns.get() > goal || writer.isDone());
  }

  /** Stops writing. */
  @Override
  public void close() {
    lastTurn = 0;
    try (session) {
      Background.join(writer, Stack.TIMEOUT);
    }
  }

  /**
   * Repeats the writes on the twin, where each must end as it did here.
   *
   * @param alter runs where the application first met the altered table
   * @param revert runs where it met the original one again
   */
  void replay(TargetSession twin, Runnable alter, Runnable revert) {
    boolean altered = false;
    for (Entry entry : entries) {
      if (entry.altered() != altered) {
        altered = entry.altered();
        (altered ? alter : revert).run();
      }
      twin.execute("BEGIN");
      assertThat(entry.errors())
          .as("the errors that the application got for %s", entry.statements())
          .isEqualTo(execute(twin, entry.statements()));
    }
  }
}
