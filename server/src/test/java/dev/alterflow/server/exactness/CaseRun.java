package dev.alterflow.server.exactness;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.exactness.Case.Expectation;
import dev.alterflow.server.exactness.Case.Section;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.math.BigInteger;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Sends a case through a copy under live writes, and holds the result against a twin database that
 * gets the same writes and then MySQL's own ALTER.
 */
final class CaseRun {
  private static final JobOptions SLOWLY =
      JobOptions.builder()
          .strategy(Strategy.COPY)
          .cutOver(CutOverMode.MANUAL)
          .batchSize(20)
          .maxRowsPerSecond(600L)
          .build();
  private static final int ROUNDS_WHILE_READY = 10;
  private static final Duration PAUSE = Duration.ofMillis(20);

  private final Stack stack;
  private final Case given;
  private final String live;
  private final String twin;
  private final AtomicInteger rounds = new AtomicInteger();
  private volatile int lastRound = Integer.MAX_VALUE;

  CaseRun(Stack stack, Case given) {
    this.stack = stack;
    this.given = given;
    this.live = stack.mysql().newDatabase();
    this.twin = stack.mysql().newDatabase();
  }

  void run() {
    Job job = changeLive();
    try (TargetSession session = stack.connect(twin)) {
      execute(session, Section.SETUP);
      IntStream.rangeClosed(1, rounds.get()).forEach(round -> write(session, round));
      execute(session, Section.LATE);
    }
    Snapshot before = stack.snapshot(twin);
    int verdict = alterTwin();
    assertThat(verdict != 0)
        .as("whether MySQL's own ALTER fails (error %d)", verdict)
        .isEqualTo(given.expectation() == Expectation.REJECTED);
    Stack.assertNoRepair(job);
    if (job.state() == JobState.DONE) {
      assertApplied(before);
    } else {
      assertTurnedDown(job, before);
    }
  }

  private Job changeLive() {
    try (TargetSession session = stack.connect(live)) {
      execute(session, Section.SETUP);
      Future<Void> writer = Background.run("writer", () -> keepWriting(session));
      Job job;
      try {
        job = stack.submit(live, given.alter(), given.options().orElse(SLOWLY));
        job = stack.await(job, JobState.READY);
      } finally {
        lastRound = rounds.get() + ROUNDS_WHILE_READY;
        Background.join(writer, Stack.TIMEOUT);
      }
      assertThat(job.state()).as("the state before the cut-over").isNotEqualTo(JobState.DONE);
      execute(session, Section.LATE);
      cutOver(job);
      return stack.await(job);
    }
  }

  private void cutOver(Job job) {
    try {
      stack.act(job, JobAction.CUT_OVER);
    } catch (AlterflowException e) {
      // The job may have met the late writes, and be failing already.
      assertThat(e.problem().code()).isEqualTo(ErrorCode.ILLEGAL_STATE.name());
    }
  }

  private void keepWriting(TargetSession session) {
    while (rounds.get() < lastRound) {
      write(session, rounds.incrementAndGet());
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private void write(TargetSession session, int round) {
    session.execute("SET @i = " + round);
    execute(session, Section.WRITES);
  }

  private void execute(TargetSession session, Section section) {
    given.statements(section).forEach(session::execute);
  }

  private int alterTwin() {
    try (TargetSession session = stack.connect(twin)) {
      session.execute("SET old_alter_table = ON");
      if (given.options().sqlMode() != null) {
        session.execute("SET sql_mode = ?", given.options().sqlMode());
      }
      if (given.options().timeZone() != null) {
        session.execute("SET time_zone = ?", given.options().timeZone());
      }
      return Application.errorOf(session, given.alter());
    }
  }

  private void assertApplied(Snapshot before) {
    assertThat(given.expectation()).as("a job that is done").isNotEqualTo(Expectation.REJECTED);
    Snapshot found = stack.snapshot(live);
    Snapshot wanted = stack.snapshot(twin);
    assertThat(found.difference(wanted)).isEmpty();
    wanted
        .counters()
        .forEach(
            (table, counter) ->
                assertThat(found.counters().getOrDefault(table, BigInteger.ZERO))
                    .as("the AUTO_INCREMENT of %s", table)
                    .isGreaterThanOrEqualTo(
                        counter.min(before.counters().getOrDefault(table, BigInteger.ZERO))));
    try (TargetSession ours = stack.connect(live);
        TargetSession theirs = stack.connect(twin)) {
      for (String query : given.statements(Section.CHECK)) {
        assertThat(Snapshot.lines(ours, query)).as(query).isEqualTo(Snapshot.lines(theirs, query));
      }
    }
  }

  private void assertTurnedDown(Job job, Snapshot before) {
    assertThat(job.state()).isEqualTo(JobState.FAILED);
    Problem error = requireNonNull(job.error());
    switch (given.expectation()) {
      case APPLIED -> throw new AssertionError("The job failed: " + error);
      case REJECTED ->
          assertThat(error.code()).as(error.message()).isIn("DUPLICATE_ROWS", "DATA_DOES_NOT_FIT");
      case APPLIED_OR_REFUSED ->
          assertThat(error.code()).as(error.message()).isNotEqualTo("INTERNAL");
    }
    Snapshot found = stack.snapshot(live);
    assertThat(found.difference(before)).isEmpty();
    assertThat(found.workingTables()).isEmpty();
  }
}
