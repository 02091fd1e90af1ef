package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.Window;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A window closes here by being changed, which a job cannot tell from the passing of time. */
class WindowsTest {
  private final Stack stack = Stack.shared();
  private final String database = Ledger.create(stack.mysql(), 300).database();
  private final Instant opening =
      Instant.now().plus(Duration.ofHours(5)).truncatedTo(ChronoUnit.MINUTES);
  private final String closed = twoHoursFrom(opening, ZoneOffset.UTC);
  private final String open = twoHoursFrom(opening.minus(Duration.ofHours(6)), ZoneOffset.UTC);

  @AfterEach
  void removeFaults() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (id INT)",
        "ALTER TABLE ledger ADD INDEX late (ref(3))",
        "DELETE FROM ledger WHERE id < 9",
        "DROP TABLE ledger"
      })
  void statementWaitsReadyUntilACutOverOverridesTheWindow(String sql) {
    String before = contents();
    Job job = awaitWindow(stack.submit(database, sql, window(closed).build()));

    assertThat(job.waitingFor().until()).isEqualTo(opening);
    assertThat(job.waitingFor().message()).contains(closed, "opens on");
    assertThat(contents()).isEqualTo(before);
    stack.finish(stack.act(job, JobAction.CUT_OVER));
    assertThat(contents()).isNotEqualTo(before);
  }

  @Test
  void jobsGoOnByThemselvesWhenTheWindowOpens() {
    // A zone whose offset has seconds lets a window open sooner than at the next full minute.
    Instant soon = Instant.now().plusSeconds(4).truncatedTo(ChronoUnit.SECONDS);
    String text =
        twoHoursFrom(soon, ZoneOffset.ofTotalSeconds((int) (60 - soon.getEpochSecond() % 60)));
    Job copy =
        stack.submit(
            database,
            "ALTER TABLE ledger ADD late INT",
            window(text).strategy(Strategy.COPY).build());
    Job statement = stack.submit(database, "CREATE TABLE t (id INT)", window(text).build());

    assertThat(stack.finish(copy).finishedAt()).isAfterOrEqualTo(soon);
    assertThat(stack.finish(statement).finishedAt()).isAfterOrEqualTo(soon);
  }

  @Test
  void copyThatWaitsForItsLockGoesBackToReadyAndItsRevertWaitsToo() {
    Job job;
    try (TargetSession holder = holdLedger()) {
      job =
          stack.submit(
              database,
              "ALTER TABLE ledger ADD late INT",
              window(open).strategy(Strategy.COPY).build());
      stack.await(
          job,
          "to try its swap",
          seen -> "cut-over".equals(seen.step()) && seen.waitingFor() != null);
      setWindow(job.id(), closed);
      assertThat(awaitWindow(job).progress().rowsCopied()).isEqualTo(300);
    }
    assertThat(contents()).doesNotContain("late");
    setWindow(job.id(), Window.ALWAYS);
    stack.finish(job);

    Job revert = awaitWindow(stack.jobs().revert(job.id(), window(closed).build(), Stack.ACTOR));
    assertThat(contents()).contains("late");
    stack.finish(stack.act(revert, JobAction.CUT_OVER));
  }

  @Test
  void manualCutOverWaitsForAPersonAndThenForTheWindow() {
    Job job =
        stack.submit(
            database, "TRUNCATE ledger", window(closed).cutOver(CutOverMode.MANUAL).build());
    assertThat(Checks.awaitState(stack, job, JobState.READY).waitingFor()).isNull();

    stack.jobs().tune(job.id(), new JobPatch(null, null, null, CutOverMode.AUTO), Stack.ACTOR);
    awaitWindow(job);
    stack
        .jobs()
        .tune(
            job.id(),
            new JobPatch(null, null, null, null, null, null, List.of("window")),
            Stack.ACTOR);

    stack.finish(job);
  }

  @Test
  void buildThatOutlastsTheWindowBecomesACopy() {
    Job job;
    try (TargetSession holder = stack.connect(database)) {
      // The lock stands in for a long build: either way the statement is still running.
      once(
          "apply:before-statement",
          id -> {
            hold(holder);
            setWindow(id, closed);
          });
      job =
          stack.submit(
              database,
              "ALTER TABLE ledger ADD INDEX late (ref(3))",
              window(open).maxLockWaitMillis(60_000).build());
      assertThat(awaitWindow(job).method()).isEqualTo("copy");
    }
    assertThat(contents()).doesNotContain("late");
    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @Test
  void foreignKeyIsNotAddedOnceTheWindowHasClosed() {
    Checks.run(
        stack,
        database,
        "CREATE TABLE parent (id INT PRIMARY KEY)",
        "CREATE TABLE child (id INT PRIMARY KEY)");
    Job job;
    try (TargetSession holder = stack.connect(database)) {
      holder.execute("START TRANSACTION");
      holder.query("SELECT id FROM child");
      job =
          stack.submit(
              database,
              "ALTER TABLE child ADD FOREIGN KEY (id) REFERENCES parent (id)",
              window(open).build());
      Checks.awaitWaiting(stack, job, WaitCode.METADATA_LOCK.name());
      setWindow(job.id(), closed);
      awaitWindow(job);
    }
    Checks.run(stack, database, "INSERT INTO child VALUES (1)", "INSERT INTO parent VALUES (1)");

    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @Test
  void transactionThatOutlastsTheWindowIsRolledBack() {
    String before = contents();
    once("apply:before-statement", id -> setWindow(id, closed));

    Job job =
        awaitWindow(
            stack.submit(
                database,
                "DELETE FROM ledger WHERE id < 9; DELETE FROM ledger WHERE id = 9 AND SLEEP(100) = 0",
                window(open).build()));

    assertThat(contents()).isEqualTo(before);
    Checks.awaitState(stack, stack.act(job, JobAction.CANCEL), JobState.CANCELLED);
  }

  @Test
  void batchedStatementStopsBetweenChunksAndKeepsItsPlace() {
    Checks.run(
        stack,
        database,
        "CREATE TABLE counter (id INT PRIMARY KEY, n INT) SELECT id, 0 AS n FROM ledger");
    Job job =
        stack.submit(
            database,
            "UPDATE /*+ BATCHED */ counter SET n = n + 1",
            window(open).maxRowsPerSecond(2L).build());
    stack.awaitCopied(job, 1);

    setWindow(job.id(), closed);
    awaitWindow(job);
    assertThat(Long.parseLong(Checks.value(stack, database, "SELECT SUM(n) FROM counter")))
        .isBetween(1L, 299L);
    stack.jobs().tune(job.id(), new JobPatch(null, null, 0L, null, null, open, null), Stack.ACTOR);

    stack.finish(job);
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM counter WHERE n = 1"))
        .isEqualTo("300");
  }

  @Test
  void changeThatTookEffectJustBeforeACrashIsDoneThoughTheWindowHasClosed() {
    once(
        "apply:after-statement",
        id -> {
          setWindow(id, closed);
          throw new FaultPoints.Crash("after the statement");
        });

    stack.finish(stack.submit(database, "ALTER TABLE ledger ADD late INT", window(open).build()));

    assertThat(contents()).contains("late");
  }

  private void once(String point, LongConsumer action) {
    AtomicBoolean reached = new AtomicBoolean();
    stack.setFaultPoints(
        (id, at) -> {
          if (at.equals(point)
              && stack.jobs().get(id).database().equals(database)
              && !reached.getAndSet(true)) {
            action.accept(id);
          }
        });
  }

  private TargetSession holdLedger() {
    TargetSession holder = stack.connect(database);
    hold(holder);
    return holder;
  }

  private static void hold(TargetSession holder) {
    holder.execute("START TRANSACTION");
    holder.query("SELECT id FROM ledger LIMIT 1");
  }

  private Job awaitWindow(Job job) {
    Job seen =
        stack.await(
            job,
            "to wait for its window",
            now ->
                now.state() == JobState.READY
                    && now.waitingFor() != null
                    && now.waitingFor().is(WaitCode.WINDOW));
    assertThat(seen.state()).as("the state of %s", seen).isEqualTo(JobState.READY);
    return seen;
  }

  private void setWindow(long id, String text) {
    stack.jobs().tune(id, new JobPatch(null, null, null, null, null, text, null), Stack.ACTOR);
  }

  /** The application's tables, with the ledger's definition and checksum. */
  private String contents() {
    try (TargetSession session = stack.connect(database)) {
      List<String> tables =
          Snapshot.lines(session, "SHOW TABLES").stream()
              .filter(name -> !name.contains(Target.WORKING_PREFIX))
              .toList();
      return tables.stream().noneMatch(name -> name.contains("ledger"))
          ? tables.toString()
          : tables
              + session.one("SHOW CREATE TABLE ledger").textOrNull(1)
              + session.one("CHECKSUM TABLE ledger").textOrNull(1);
    }
  }

  private static JobOptions.Builder window(String text) {
    return JobOptions.builder().window(text);
  }

  private static String twoHoursFrom(Instant start, ZoneOffset zone) {
    LocalTime local = LocalTime.ofInstant(start, zone);
    return local + "-" + local.plusHours(2) + " " + zone;
  }
}
