package dev.alterflow.activities.mysql.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Watchdog.Limits;
import dev.alterflow.activities.mysql.lock.Watchdog.Reason;
import dev.alterflow.activities.testing.MySqlServer;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatchdogTest {
  private static final Duration LONG = Duration.ofSeconds(60);
  private static final String SLOW =
      "SELECT COUNT(*) FROM util.seq a, util.seq b WHERE a.n + b.n = 0";

  private final MySqlServer server = MySqlServer.shared();
  private final String table = server.newDatabase() + ".t";
  private final Target target = server.target();
  private final TargetSession watched = server.session();
  private final TargetSession holder = server.root();
  private final TargetSession root = server.root();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @BeforeEach
  void createTable() {
    root.execute("CREATE TABLE " + table + " (id INT PRIMARY KEY, v INT)");
    root.execute("INSERT INTO " + table + " VALUES (1, 1), (2, 2)");
  }

  @AfterEach
  void close() {
    threads.shutdownNow();
    holder.close();
    watched.close();
    root.close();
    target.close();
  }

  @Test
  void aStatementBehindATransactionGivesWayToTheApplication() throws Exception {
    holder.execute("BEGIN");
    holder.execute("UPDATE " + table + " SET v = 7 WHERE id = 1");
    AtomicBoolean over = new AtomicBoolean();
    Future<Integer> application = threads.submit(() -> transactUntil(over));
    try (Watchdog watchdog = watchWithoutBackstop(Limits.LOCK_WAITS, () -> false)) {
      assertCancelled("ALTER TABLE " + table + " ADD c INT");
      assertThat(watchdog.cancelled()).contains(Reason.LOCK_WAIT);
    }
    over.set(true);

    assertThat(application.get(1, TimeUnit.MINUTES)).isPositive();
    holder.execute("COMMIT");
    assertThat(root.one("SELECT * FROM " + table + " WHERE id = 1").size()).isEqualTo(2);
    assertThat(root.one("SELECT v FROM " + table + " WHERE id = 1").number(0)).isEqualTo(7);
  }

  @Test
  void aLongerLimitLetsAStatementOutwaitATransaction() throws Exception {
    holder.execute("BEGIN");
    holder.query("SELECT * FROM " + table);
    Future<?> leaving =
        threads.submit(() -> holder.execute("DO SLEEP(1.3)") + holder.execute("COMMIT"));
    try (Watchdog watchdog = Watchdog.watch(target, watched, new Limits(LONG, null), () -> false)) {
      watched.execute("ALTER TABLE " + table + " ADD c INT");
      assertThat(watchdog.cancelled()).isEmpty();
    }
    leaving.get();
  }

  @Test
  void aLockWaitLateInAStatementIsCancelledToo() {
    String procedure = table + "_late";
    watched.execute(
        "CREATE PROCEDURE %s() BEGIN DO SLEEP(0.7); ALTER TABLE %s ADD INDEX (v); END"
            .formatted(procedure, table));
    holder.execute("BEGIN");
    holder.query("SELECT * FROM " + table);
    try (Watchdog watchdog = watchWithoutBackstop(Limits.LOCK_WAITS, () -> false)) {
      assertCancelled("CALL " + procedure + "()");
      assertThat(watchdog.cancelled()).contains(Reason.LOCK_WAIT);
    }
  }

  @Test
  void aSlowStatementThatWaitsForNoLockOutlastsTheSocketTimeout() {
    watched.setTimeout(Duration.ofMillis(400));
    try (Watchdog watchdog = Watchdog.watch(target, watched, Limits.LOCK_WAITS, () -> false)) {
      assertThat(watched.one("SELECT SLEEP(0.6)").number(0)).isZero();
      assertThat(watched.one("SELECT @@lock_wait_timeout").number(0)).isOne();
      assertThat(watchdog.cancelled()).isEmpty();
    }
    assertThat(watched.one("SELECT @@lock_wait_timeout").number(0)).isEqualTo(5);
    assertThat(watched.one("SELECT RELEASE_ALL_LOCKS()").number(0)).isZero();
  }

  @Test
  void aDeadlineCancelsEveryLaterStatementButLeavesTheLocks() {
    watched.execute("LOCK TABLES util.seq a READ, util.seq b READ");
    try (Watchdog watchdog =
        Watchdog.watch(
            target,
            watched,
            new Limits(Duration.ofMillis(250), Duration.ofMillis(100)),
            () -> false)) {
      assertCancelled(SLOW);
      assertCancelled(SLOW);
      assertThat(watchdog.cancelled()).contains(Reason.DEADLINE);
    }
    assertThatThrownBy(() -> watched.query("SELECT * FROM " + table))
        .hasMessageContaining("was not locked");
  }

  @Test
  void noKillReachesAStatementAfterTheWatch() {
    for (int round = 0; round < 10; round++) {
      try (Watchdog watchdog = Watchdog.watch(target, watched, Limits.LOCK_WAITS, () -> true)) {
        assertCancelled(SLOW);
        assertThat(watchdog.cancelled()).contains(Reason.STOPPED);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(round));
      }
      assertThat(watched.one("SELECT SLEEP(0.02)").number(0)).isZero();
    }
  }

  @Test
  void aLostLookoutIsReplaced() throws Exception {
    long lookout;
    try (TargetSession pooled = target.borrow()) {
      lookout = pooled.id();
    }
    AtomicInteger looks = new AtomicInteger();
    AtomicBoolean stop = new AtomicBoolean();
    try (Watchdog watchdog =
        Watchdog.watch(
            target, watched, Limits.LOCK_WAITS, () -> looks.incrementAndGet() > 0 && stop.get())) {
      Future<?> statement = threads.submit(() -> assertCancelled(SLOW));
      await().atMost(LONG).until(() -> looks.get() > 0);
      root.execute("KILL " + lookout);
      int before = looks.get();
      await().atMost(LONG).until(() -> looks.get() > before + 1);
      stop.set(true);
      statement.get(1, TimeUnit.MINUTES);
      assertThat(watchdog.cancelled()).contains(Reason.STOPPED);
    }
  }

  @Test
  void aSessionThatCannotBeWatchedIsCut() {
    try (MySqlServer other = MySqlServer.start();
        Target frozen = other.target();
        TargetSession failedOver = other.session();
        TargetSession unanswered = other.session()) {
      // The target leads to a server on which this session's id may be somebody else's.
      try (Watchdog watchdog = Watchdog.watch(target, failedOver, Limits.LOCK_WAITS, () -> true)) {
        assertCut(failedOver);
        assertThat(watchdog.cancelled()).isEmpty();
      }
      try (Watchdog watchdog = Watchdog.watch(frozen, unanswered, Limits.LOCK_WAITS, () -> false)) {
        other.freeze();
        assertCut(unanswered);
        assertThat(watchdog.cancelled()).isEmpty();
      }
      other.kill();
    }
  }

  /** On a loaded machine the server's own timeout could otherwise come first. */
  private Watchdog watchWithoutBackstop(Limits limits, BooleanSupplier stop) {
    Watchdog watchdog = Watchdog.watch(target, watched, limits, stop);
    watched.execute("SET lock_wait_timeout = 60");
    return watchdog;
  }

  private int transactUntil(AtomicBoolean over) {
    try (TargetSession application = server.root()) {
      int committed = 0;
      do {
        application.execute("BEGIN");
        application.execute("UPDATE " + table + " SET v = v + 1 WHERE id = 2");
        application.query("SELECT SLEEP(0.005), v FROM " + table + " WHERE id = 2");
        application.execute("COMMIT");
        committed++;
      } while (!over.get());
      return committed;
    }
  }

  private void assertCancelled(String sql) {
    assertThatThrownBy(() -> watched.execute(sql))
        .isInstanceOfSatisfying(
            MySqlException.class,
            e -> assertThat(e.errno()).isEqualTo(MySqlException.QUERY_INTERRUPTED));
  }

  private static void assertCut(TargetSession session) {
    assertThatThrownBy(() -> session.execute("DO SLEEP(60)"))
        .isInstanceOfSatisfying(
            MySqlException.class, e -> assertThat(e.isConnectionLoss()).isTrue());
  }

  @Test
  void aStatementOnAnUnusedTableMayWaitForItsLock() throws Exception {
    holder.execute("BEGIN");
    holder.query("SELECT * FROM " + table);
    Future<?> leaving =
        threads.submit(() -> holder.execute("DO SLEEP(1.5)") + holder.execute("COMMIT"));

    try (Watchdog watchdog = Watchdog.watch(target, watched, Limits.NONE, () -> false)) {
      watched.execute("ALTER TABLE " + table + " ADD KEY (v)");
      assertThat(watchdog.cancelled()).isEmpty();
    }
    leaving.get();
  }
}
