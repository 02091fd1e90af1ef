package dev.alterflow.activities.mysql.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Statements;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataLocksTest {
  private static final Duration MAX_WAIT = Duration.ofMillis(250);

  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final TargetSession session = server.session();
  private final TargetSession holder = server.root();

  @BeforeEach
  void createTable() {
    holder.execute("USE " + schema);
    holder.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
    holder.execute("INSERT INTO t SELECT n, 0 FROM util.seq WHERE n <= 9");
  }

  @AfterEach
  void close() {
    holder.close();
    session.close();
  }

  @Test
  void namesAnOpenTransactionButNotItsQuery() {
    assertThat(gap(table("t"))).isEmpty();
    holder.execute("BEGIN");
    holder.query("SELECT 'secret' FROM t");

    assertThat(gap(table("t")).orElseThrow())
        .startsWith(schema + ".t is held by connection " + holder.id() + " (root@")
        .containsPattern("for (at least )?\\d{1,2} s")
        .doesNotContain("secret");
    assertThat(gap(ObjectName.ofSchema(schema)).orElseThrow()).startsWith(schema + ".t is held");
    assertThat(gap(table("other"))).isEmpty();
    assertThat(gap(table("T"))).isEmpty();
    assertThat(gap(new ObjectName(ObjectName.Kind.FUNCTION, schema, "t"))).isEmpty();
    holder.execute("COMMIT");
    assertThat(gap(table("t"))).isEmpty();
  }

  @Test
  void seesLockedTablesWithOddNamesAndFunctionsInUse() {
    holder.execute("CREATE TABLE `É ``x'?` (id INT)");
    holder.execute("CREATE FUNCTION Twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n");
    holder.execute("LOCK TABLES `É ``x'?` READ");
    assertThat(gap(table("É `x'?"))).isPresent();
    holder.execute("BEGIN");
    holder.query("SELECT Twice(id) FROM t");
    assertThat(gap(new ObjectName(ObjectName.Kind.FUNCTION, schema, "twice"))).isPresent();
  }

  @Test
  void givesTheLockWaitThatWouldOutlastTheHoldersTransactions() {
    holder.execute("BEGIN");
    holder.execute("UPDATE t SET v = 1");
    assertThat(gap(table("t")).orElseThrow()).doesNotContain("maxLockWaitMillis");
    holder.execute("DO SLEEP(1)");
    holder.execute("COMMIT");
    holder.execute("BEGIN");
    holder.execute("UPDATE t SET v = 2");

    Matcher advice =
        Pattern.compile("maxLockWaitMillis (\\d+) would").matcher(gap(table("t")).orElseThrow());

    assertThat(advice.find()).isTrue();
    Duration advised = Duration.ofMillis(Long.parseLong(advice.group(1)));
    CompletableFuture<Long> leaving =
        CompletableFuture.supplyAsync(
            () -> holder.execute("DO SLEEP(0.6)") + holder.execute("COMMIT"));
    assertThat(MetadataLocks.awaitGap(session, List.of(table("t")), advised, () -> false))
        .isEmpty();
    leaving.join();
  }

  @Test
  void ignoresItsOwnSession() {
    session.execute("BEGIN");
    session.execute("UPDATE " + schema + ".t SET v = 1");
    assertThat(gap(table("t"))).isEmpty();
  }

  @Test
  void aPreparedTransactionHoldsItsTableAfterItsConnectionIsGone() {
    try (TargetSession gone = server.root()) {
      gone.execute("XA START 'held'");
      gone.execute("UPDATE " + schema + ".t SET v = 1");
      gone.execute("XA END 'held'");
      gone.execute("XA PREPARE 'held'");
    }
    try {
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(() -> gap(table("t")).orElse("").contains("held by a prepared XA transaction"));
    } finally {
      holder.execute("XA ROLLBACK 'held'");
    }
  }

  @Test
  void saysGoUnderEndlessOverlappingReadersButOnlyAfterHopingForAGap() throws Exception {
    AtomicBoolean over = new AtomicBoolean();
    CountDownLatch running = new CountDownLatch(1);
    CompletableFuture<Void> application = CompletableFuture.runAsync(() -> relay(running, over));
    try {
      assertThat(running.await(1, TimeUnit.MINUTES)).isTrue();
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                long start = System.nanoTime();
                assertThat(gap(table("t"))).isEmpty();
                assertThat(Duration.ofNanos(System.nanoTime() - start).toMillis())
                    .isGreaterThan(250);
              });
    } finally {
      over.set(true);
    }
    application.get(1, TimeUnit.MINUTES);
  }

  @Test
  void letsChangesThroughUnderBusyWritersAndFailsNoneOfTheirTransactions() throws Exception {
    AtomicBoolean over = new AtomicBoolean();
    AtomicLong committed = new AtomicLong();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<Void>> writers =
        IntStream.rangeClosed(1, 4)
            .mapToObj(id -> CompletableFuture.runAsync(() -> write(id, committed, over), threads))
            .toList();
    try (Target target = server.target()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> committed.get() > 20);
      for (String change : List.of("ADD c INT", "ADD INDEX (v)", "FORCE")) {
        await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> alter(target, change));
      }
    } finally {
      over.set(true);
      threads.shutdown();
    }
    for (CompletableFuture<Void> writer : writers) {
      writer.get(1, TimeUnit.MINUTES);
    }
    assertThat(holder.one("SELECT SUM(v) FROM t WHERE c IS NULL").number(0))
        .isEqualTo(committed.get());
  }

  @Test
  void saysGoWhereTheAccountCannotSeeLocks() {
    holder.execute("CREATE USER " + schema + " IDENTIFIED BY 'blind'");
    holder.execute("LOCK TABLES t WRITE");
    try (TargetSession blind =
        TargetSession.open(new Login(server.login().url(), schema, "blind"))) {
      assertThat(MetadataLocks.awaitGap(blind, List.of(table("t")), MAX_WAIT, () -> false))
          .isEmpty();
    }
  }

  @Test
  void affectsTheTablesAtBothEndsOfForeignKeys() {
    String other = server.newDatabase();
    holder.execute("CREATE TABLE middle (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id))");
    holder.execute(
        "CREATE TABLE %s.leaf (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES %s.middle (id))"
            .formatted(other, schema));
    holder.execute("CREATE TRIGGER fire BEFORE INSERT ON t FOR EACH ROW SET NEW.v = 1");
    ObjectName leaf = ObjectName.of(new TableName(other, "leaf"));

    assertThat(affected("ALTER TABLE middle ADD c INT"))
        .containsExactlyInAnyOrder(table("middle"), table("t"), leaf);
    assertThat(affected("DROP DATABASE " + schema)).contains(ObjectName.ofSchema(schema), leaf);
    assertThat(affected("DROP TRIGGER fire")).contains(table("t"));
    assertThat(affected("CREATE TABLE IF NOT EXISTS t (id INT)")).isEmpty();
    assertThat(affected("CREATE TABLE n (id INT, FOREIGN KEY (id) REFERENCES t (id))"))
        .containsExactly(table("t"));
  }

  private boolean alter(Target target, String change) {
    if (gap(table("t")).isPresent()) {
      return false;
    }
    Watchdog watchdog = Watchdog.watch(target, session, Watchdog.Limits.LOCK_WAITS, () -> false);
    try (watchdog) {
      session.execute("ALTER TABLE " + schema + ".t " + change);
      return true;
    } catch (MySqlException e) {
      assertThat(e.isContention()).as("%s", e).isTrue();
      return false;
    }
  }

  private void write(int id, AtomicLong committed, AtomicBoolean over) {
    try (TargetSession writer = server.root()) {
      while (!over.get()) {
        writer.execute("BEGIN");
        writer.execute("UPDATE " + schema + ".t SET v = v + 1 WHERE id = ?", id);
        writer.query("SELECT SLEEP(?), v FROM " + schema + ".t WHERE id = ?", id * 0.007, id);
        writer.execute("COMMIT");
        committed.incrementAndGet();
      }
    }
  }

  /** Two sessions read in turn, and each commits only once the other holds the table. */
  private void relay(CountDownLatch running, AtomicBoolean over) {
    try (TargetSession one = server.root();
        TargetSession two = server.root()) {
      for (int turn = 0; !over.get(); turn++) {
        TargetSession next = turn % 2 == 0 ? one : two;
        next.execute("BEGIN");
        next.query("SELECT SLEEP(0.02) FROM " + schema + ".t WHERE id = 1");
        (turn % 2 == 0 ? two : one).execute("COMMIT");
        running.countDown();
      }
      one.execute("COMMIT");
      two.execute("COMMIT");
    }
  }

  private List<ObjectName> affected(String sql) {
    return MetadataLocks.affected(session, Statements.parse(schema, sql));
  }

  private Optional<String> gap(ObjectName name) {
    return MetadataLocks.awaitGap(session, List.of(name), MAX_WAIT, () -> false);
  }

  private ObjectName table(String name) {
    return ObjectName.of(new TableName(schema, name));
  }
}
