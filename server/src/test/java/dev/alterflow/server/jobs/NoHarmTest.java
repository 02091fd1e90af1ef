package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Promise 4: a job gives way to the application and to the replicas. */
class NoHarmTest {
  private static final JobOptions IMPATIENT = JobOptions.builder().lockTimeoutSeconds(1).build();

  private final Stack stack = Stack.shared();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE ledger ADD note TEXT",
        "ALTER TABLE ledger ADD KEY (ref, amount)",
        Ledger.WIDEN
      })
  void jobWaitsForAnOpenTransactionWhileTheApplicationGoesOn(String change) {
    try (Ledger ledger = Ledger.create(stack.mysql(), 20_000).startTransactions();
        TargetSession report = openTransaction(ledger)) {
      Job job = stack.submit(ledger.database(), change);
      assertThat(Checks.awaitWaiting(stack, job, "METADATA_LOCK").waitingFor().message())
          .contains(Long.toString(report.id()));
      long writes = ledger.writes();
      Checks.eventually("more writes", () -> ledger.writes() > writes + 100);
      report.execute("COMMIT");
      stack.finish(job);
    }
  }

  @Test
  void afterItsLockTimeoutAStatementFailsAndACopyIsReady() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 2000).start();
        TargetSession report = openTransaction(ledger)) {
      Job add = stack.submit(ledger.database(), "ALTER TABLE ledger ADD note TEXT", IMPATIENT);
      assertThat(Checks.awaitFailure(stack, add, ErrorCode.LOCK_TIMEOUT))
          .contains("lockTimeoutSeconds");
      Job copy =
          Checks.awaitState(
              stack,
              stack.submit(ledger.database(), Ledger.WIDEN, IMPATIENT.orElse(Options.COPY)),
              JobState.READY);
      assertThat(copy.waitingFor().code()).isEqualTo("LOCK_TIMEOUT");
      report.execute("COMMIT");
      Checks.eventually("the swap", () -> cutOverIfReady(copy).state().isFinal());
      stack.finish(copy);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ALTER TABLE t ADD note TEXT", "ALTER TABLE t MODIFY n BIGINT, ALGORITHM=COPY"})
  void theAdvisedLockWaitGetsPastTransactionsThatAlwaysOverlap(String change) {
    String database = stack.mysql().newDatabase();
    Checks.run(
        stack,
        database,
        "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
        "INSERT INTO t VALUES (0, 0), (1, 0)");
    AtomicBoolean over = new AtomicBoolean();
    List<CompletableFuture<Void>> writers =
        Stream.of(0, 1)
            .map(
                id ->
                    CompletableFuture.runAsync(
                        () -> writeSlowly(database, id, over), work -> new Thread(work).start()))
            .toList();
    try {
      Checks.eventually(
          "the writers",
          () -> Checks.value(stack, database, "SELECT MIN(n) > 0 FROM t").equals("1"));
      Job job = stack.submit(database, change);
      Pattern advice = Pattern.compile("maxLockWaitMillis (\\d+) would");
      Job waiting =
          stack.await(
              job,
              "to advise a lock wait",
              seen ->
                  seen.waitingFor() != null && advice.matcher(seen.waitingFor().message()).find());
      int advised =
          Integer.parseInt(
              advice
                  .matcher(waiting.waitingFor().message())
                  .results()
                  .findFirst()
                  .orElseThrow()
                  .group(1));

      stack
          .jobs()
          .tune(job.id(), new JobPatch(null, null, null, null, advised, null, null), Stack.ACTOR);

      stack.finish(job);
    } finally {
      over.set(true);
    }
    writers.forEach(CompletableFuture::join);
  }

  /** Two of these, half a transaction apart, never leave the table free. */
  private void writeSlowly(String database, int id, AtomicBoolean over) {
    try (TargetSession session = stack.connect(database)) {
      session.execute("SET transaction_isolation = 'READ-COMMITTED'");
      session.execute("DO SLEEP(?)", id * 0.5);
      while (!over.get()) {
        session.execute("BEGIN");
        session.execute("UPDATE t SET n = n + 1 WHERE id = ?", id);
        session.execute("DO SLEEP(1)");
        session.execute("COMMIT");
      }
    }
  }

  @Test
  void copyWaitsForAReplicaThatIsHeldBack() {
    try (MySqlServer primary = MySqlServer.startLikeShared();
        MySqlServer replica = primary.replica();
        Stack own =
            Stack.builder()
                .mysql(primary)
                .main(Options.target(Map.of("east", replica.login()), Duration.ofDays(1)))
                .build();
        Ledger ledger = Ledger.create(primary, 5000).start();
        TargetSession holder = replica.root()) {
      holder.execute("FLUSH TABLES WITH READ LOCK");
      Job job = own.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100));
      assertThat(Checks.awaitWaiting(own, job, "REPLICA_LAG").waitingFor().message())
          .contains("east");
      holder.execute("UNLOCK TABLES");
      own.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
      own.finish(job);
      ledger.stop();
      Checks.eventually(
          "the replica to equal the primary",
          () ->
              Snapshot.of(replica, ledger.database())
                  .difference(own.snapshot(ledger.database()))
                  .isEmpty());
    }
  }

  @Test
  void fullDiskFailsTheCopyAndLeavesTheTableWhole() {
    try (MySqlServer small =
            MySqlServer.start("--innodb-data-file-path=ibdata1:12M:autoextend:max:28M");
        Stack own = Stack.builder().mysql(small).build()) {
      String database = small.newDatabase();
      Checks.run(
          own,
          database,
          "CREATE TABLE t (id INT PRIMARY KEY, body VARCHAR(1000)) TABLESPACE innodb_system CHARSET latin1",
          "INSERT INTO t SELECT n, REPEAT('x', 1000) FROM util.seq WHERE n <= 12000");
      Job job = own.submit(database, "ALTER TABLE t MODIFY id BIGINT", Options.COPY);
      assertThat(Checks.awaitFailure(own, job, ErrorCode.MYSQL_ERROR)).contains("'t' is full");
      assertThat(Checks.leftovers(small, job)).isEmpty();
      assertThat(Checks.value(own, database, "SELECT SUM(LENGTH(body)) FROM t"))
          .isEqualTo("12000000");
    }
  }

  @Test
  void statementThatABackupHoldsUpSaysSoAndTimesOut() {
    try (MySqlServer server = MySqlServer.start();
        Stack own = Stack.builder().mysql(server).build();
        TargetSession backup = server.root()) {
      String database = Ledger.create(server, 10).database();
      // The node makes its own tables on this server too.
      own.node();
      backup.execute("LOCK INSTANCE FOR BACKUP");

      Job job = own.submit(database, Ledger.WIDEN, IMPATIENT);

      Checks.awaitWaiting(own, job, "METADATA_LOCK");
      own.await(job, JobState.ROLLING_BACK);
      backup.execute("UNLOCK INSTANCE");
      Checks.awaitFailure(own, job, ErrorCode.LOCK_TIMEOUT);
    }
  }

  @Test
  void swapWaitsForASnapshotThatWouldSeeHalfOfTheCopy() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 5000);
        TargetSession dump = ledger.connect()) {
      Job job =
          stack.awaitCopied(
              stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 400);
      dump.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
      dump.execute("DO SLEEP(2)");
      stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);

      assertThat(Checks.awaitWaiting(stack, job, "METADATA_LOCK").waitingFor().message())
          .contains("Connection " + dump.id(), "snapshot");

      assertThat(dump.one("SELECT COUNT(*) FROM ledger").number(0)).isEqualTo(5000);
      dump.execute("COMMIT");
      stack.finish(job);
    }
  }

  @Test
  void swapWaitsForASnapshotThatBeganWhileTheCutOverStoodStill() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 100);
        TargetSession report = openTransaction(ledger);
        TargetSession dump = ledger.connect()) {
      Job job = stack.submit(ledger.database(), Ledger.WIDEN, Options.COPY);
      Checks.awaitWaiting(stack, job, "METADATA_LOCK");
      AtomicBoolean stood = new AtomicBoolean();

      stack.setFaultPoints(
          (id, point) -> {
            if (point.equals("cut-over:before-round") && !stood.getAndSet(true)) {
              dump.execute("DO SLEEP(1)");
              dump.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
              dump.execute("DO SLEEP(3)");
              report.execute("COMMIT");
            }
          });

      stack.await(
          job,
          "to wait for the snapshot",
          seen -> seen.waitingFor() != null && seen.waitingFor().message().contains("snapshot"));
      dump.execute("COMMIT");
      stack.finish(job);
    } finally {
      stack.setFaultPoints(FaultPoints.NONE);
    }
  }

  /** A short timeout can also run out on a busy machine, after the holder has gone. */
  private Job cutOverIfReady(Job job) {
    Job seen = stack.jobs().get(job.id());
    return seen.state() == JobState.READY ? stack.act(job, JobAction.CUT_OVER) : seen;
  }

  private static TargetSession openTransaction(Ledger ledger) {
    TargetSession report = ledger.connect();
    report.execute("BEGIN");
    report.query("SELECT * FROM ledger LIMIT 1");
    return report;
  }
}
