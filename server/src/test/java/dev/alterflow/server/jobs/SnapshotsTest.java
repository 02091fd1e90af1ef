package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No transaction reads stale rows from a table that a job has put in another's place. */
class SnapshotsTest {
  private static final String BEGIN_SNAPSHOT = "START TRANSACTION WITH CONSISTENT SNAPSHOT";
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";
  private static final String ROWS = "SELECT id, n, FLOOR(UNIX_TIMESTAMP(at)) FROM t ORDER BY id";
  private static final int DEFINITION_CHANGED = 1412;

  private final Stack stack = Stack.shared();
  private final String database = newTable(stack);
  private final TargetSession writer = stack.connect(database);
  private final TargetSession older = stack.connect(database);
  private final TargetSession newer = stack.connect(database);
  private final Set<String> reached = ConcurrentHashMap.newKeySet();

  @AfterEach
  void close() {
    stack.setFaultPoints(FaultPoints.NONE);
    List.of(writer, older, newer).forEach(TargetSession::close);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        WIDEN + ", ADD twice BIGINT DEFAULT (n * 2), DROP memo",
        "ALTER TABLE t MODIFY id BIGINT, MODIFY at TIMESTAMP(3) NULL, ADD CONSTRAINT sane CHECK (n > 0)"
      })
  void snapshotThatOpensUnderTheBridgeReadsItsOwnRowsAfterTheSwapAndTheRevert(String change) {
    Job job = withBridge(() -> stack.submit(database, change, Options.COPY));
    assertSnapshotOutlivesTheSwap(job, 10);
    if (change.contains("twice")) {
      assertThat(writer.query("SELECT id FROM t WHERE twice <> n * 2")).isEmpty();
    }

    Job revert = withBridge(() -> stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));
    assertSnapshotOutlivesTheSwap(revert, 20);
    // An updated row and an untouched one have their old values, and a new one has none.
    assertThat(
            Snapshot.lines(writer, "SELECT id FROM t WHERE id IN (21, 50, 120) AND memo = 'old'"))
        .containsExactly("[21]", "[50]");
  }

  @Test
  void jobThatWaitsOrHasEndedLeavesNoTriggers() {
    Job job = withBridge(() -> stack.submit(database, WIDEN, Options.COPY));
    Checks.awaitState(stack, stack.act(job, JobAction.PAUSE), JobState.PAUSED);
    assertThat(triggers()).isZero();
    older.execute("COMMIT");

    withBridge(() -> stack.act(job, JobAction.RESUME));
    stack.jobs().tune(job.id(), new JobPatch(null, null, null, CutOverMode.MANUAL), Stack.ACTOR);
    Checks.awaitState(stack, job, JobState.READY);
    assertThat(triggers()).isZero();
    older.execute("COMMIT");

    withBridge(() -> stack.act(job, JobAction.CUT_OVER));
    Checks.awaitState(stack, stack.act(job, JobAction.CANCEL), JobState.CANCELLED);
    assertThat(triggers()).isZero();
  }

  @Test
  void writeThatTheNewTableRefusesSucceedsAndFailsTheJob() {
    Job job =
        withBridge(() -> stack.submit(database, "ALTER TABLE t MODIFY n SMALLINT", Options.COPY));
    writer.execute("UPDATE t SET n = 100000 WHERE id = 7");
    assertThat(Checks.awaitFailure(stack, job, ErrorCode.DATA_DOES_NOT_FIT)).contains("id = 7");
    assertThat(triggers()).isZero();
    assertThat(writer.one("SELECT n FROM t WHERE id = 7").number(0)).isEqualTo(100_000);
  }

  @Test
  void snapshotThatSawAMissedWriteIsWaitedForThoughTheRowWasMended() {
    Job job =
        withBridge(() -> stack.submit(database, "ALTER TABLE t MODIFY n SMALLINT", Options.COPY));
    writer.execute("UPDATE t SET n = 100000 WHERE id = 7");
    newer.execute(BEGIN_SNAPSHOT);
    writer.execute("UPDATE t SET n = 8 WHERE id = 7");
    older.execute("COMMIT");
    awaitSnapshotOf(stack, job, newer);
    newer.execute("COMMIT");
    stack.finish(job);
  }

  @Test
  void crashAtEachPointOfTheBridgeLosesNoWrite() {
    AtomicInteger writes = new AtomicInteger();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals("cut-over:before-lock") && triggers() == 0) {
            writer.execute("UPDATE t SET n = n + 1 WHERE id = 1");
            writes.incrementAndGet();
            older.execute(BEGIN_SNAPSHOT);
          } else if (point.equals("cut-over:before-round")) {
            older.execute("COMMIT");
          }
          if (point.matches("cut-over:.*(bridge|rename|tidy)") && reached.add(point)) {
            throw new FaultPoints.Crash(point);
          }
        });
    stack.finish(stack.submit(database, WIDEN, Options.COPY));
    assertThat(reached)
        .contains("cut-over:after-bridge", "cut-over:after-remove-bridge", "cut-over:after-rename");
    assertThat(writer.one("SELECT n FROM t WHERE id = 1").number(0)).isEqualTo(1 + writes.get());
    assertThat(triggers()).isZero();
  }

  @Test
  void withoutTheRightToCreateTriggersTheSwapWaitsForAQuietMoment() {
    writer.execute("SET GLOBAL log_bin_trust_function_creators = OFF");
    try {
      writeAndOpenASnapshotBeforeTheLock();
      Job job = stack.submit(database, WIDEN, Options.COPY);
      awaitSnapshotOf(stack, job, older);
      assertThat(reached)
          .contains("cut-over:before-bridge")
          .doesNotContain("cut-over:after-bridge");
      older.execute("COMMIT");
      stack.finish(job);
    } finally {
      writer.execute("SET GLOBAL log_bin_trust_function_creators = ON");
    }
  }

  @Test
  void transactionThatHoldsTheShadowIsNamed() {
    Job job =
        Checks.awaitState(stack, stack.submit(database, WIDEN, Options.MANUAL), JobState.READY);
    older.execute("SET transaction_isolation = 'READ-COMMITTED'");
    older.execute("BEGIN");
    older.query("SELECT 1 FROM " + writer.one("SHOW TABLES LIKE '%new'").text(0));
    stack.act(job, JobAction.CUT_OVER);
    assertThat(Checks.awaitWaiting(stack, job, "METADATA_LOCK").waitingFor().message())
        .contains(Long.toString(older.id()));
    older.execute("COMMIT");
    stack.finish(job);
  }

  @Test
  void snapshotNeverFindsATableEmptyBeforeItsTruncationOrFullBeforeItsRevert() {
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals("apply:before-statement") && reached.add(point)) {
            older.execute(BEGIN_SNAPSHOT);
          }
        });
    Job job = stack.finish(stack.submit(database, "TRUNCATE t"));
    assertThat(Application.errorOf(older, "SELECT COUNT(*) FROM t")).isEqualTo(DEFINITION_CHANGED);
    older.execute(BEGIN_SNAPSHOT);

    Job revert = stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR);
    awaitSnapshotOf(stack, revert, older);
    older.execute("COMMIT");
    stack.finish(revert);
  }

  @Test
  void swapWaitsForASnapshotOnAListedReplica() {
    try (MySqlServer primary = MySqlServer.start();
        MySqlServer replica = primary.replica();
        Stack own =
            Stack.builder()
                .mysql(primary)
                .main(Options.target(Map.of("backups", replica.login()), Duration.ofHours(1)))
                .build();
        TargetSession backup = replica.root()) {
      Job job = own.awaitCopied(own.submit(newTable(own), WIDEN, Options.slowly(10)), 10);
      backup.execute("SET transaction_isolation = 'REPEATABLE-READ'");
      backup.execute(BEGIN_SNAPSHOT);
      own.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
      assertThat(awaitSnapshotOf(own, job, backup)).contains("on replica backups");
      backup.execute("COMMIT");
      own.finish(job);
    }
  }

  /** Writes in each way, from a session in another zone, before and after a snapshot opens. */
  private void assertSnapshotOutlivesTheSwap(Job job, int id) {
    writer.execute("SET time_zone = 'Europe/Berlin'");
    writer.execute("INSERT INTO t (id, n, at) VALUES (?, 5, '2021-06-01 12:00:00')", id + 100);
    writer.execute("UPDATE t SET n = n + 100 WHERE id = ?", id + 1);
    writer.execute("UPDATE t SET id = id + 200 WHERE id = ?", id + 2);
    writer.execute("DELETE FROM t WHERE id = ?", id + 3);
    List<String> expected = Snapshot.lines(writer, ROWS);
    newer.execute(BEGIN_SNAPSHOT);
    writer.execute("UPDATE t SET n = n + 1");
    older.execute("COMMIT");

    stack.finish(job);

    assertThat(Snapshot.lines(newer, ROWS)).isEqualTo(expected);
    newer.execute("COMMIT");
    assertThat(triggers()).isZero();
  }

  /** Returns the job once its bridge stands and it waits for the snapshot of {@link #older}. */
  private Job withBridge(Supplier<Job> start) {
    writeAndOpenASnapshotBeforeTheLock();
    Job job = start.get();
    stack.await(job, "to build its bridge", seen -> reached.contains("cut-over:after-bridge"));
    awaitSnapshotOf(stack, job, older);
    assertThat(triggers()).isEqualTo(3);
    return job;
  }

  private void writeAndOpenASnapshotBeforeTheLock() {
    reached.clear();
    stack.setFaultPoints(
        (id, point) -> {
          if (reached.add(point) && point.equals("cut-over:before-lock")) {
            Checks.run(stack, database, "UPDATE t SET n = n + 1 WHERE id = 1");
            older.execute(BEGIN_SNAPSHOT);
          }
        });
  }

  private static String awaitSnapshotOf(Stack stack, Job job, TargetSession reader) {
    String named = "Connection " + reader.id() + " has had a snapshot open";
    Job seen =
        stack.await(
            job,
            "to wait for a snapshot",
            now -> now.waitingFor() != null && now.waitingFor().message().contains(named));
    assertThat(seen.state()).as("%s", seen).isEqualTo(JobState.RUNNING);
    return seen.waitingFor().message();
  }

  private long triggers() {
    return Long.parseLong(
        Checks.value(
            stack,
            database,
            "SELECT COUNT(*) FROM information_schema.triggers WHERE trigger_schema = DATABASE()"));
  }

  private static String newTable(Stack stack) {
    String database = stack.mysql().newDatabase();
    Checks.run(
        stack,
        database,
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, at TIMESTAMP NULL, memo VARCHAR(8))",
        // The second time that Berlin's clocks showed 02:30 that night.
        "SET time_zone = '+00:00'",
        "INSERT INTO t SELECT n, n, '2021-10-31 01:30:00', 'old' FROM util.seq WHERE n <= 60");
    return database;
  }
}
