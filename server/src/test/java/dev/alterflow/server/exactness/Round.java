package dev.alterflow.server.exactness;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** One random change to one random table, under writes and faults, checked against a twin. */
final class Round {
  /** What came of a round. */
  enum Outcome {
    APPLIED,
    REJECTED,
    REVERTED
  }

  /** What a copy may refuse. ConversionsTest and ZoneTest hold when. */
  private static final List<String> REFUSALS =
      List.of("only ALTER TABLE itself converts", "cannot be copied exactly in zone");

  private final Stack stack;
  private final Faults faults;
  private final long seed;
  private final Dice dice;
  private final RandomTable table;
  private final String create;
  private final RandomAlter alter;
  private final Relatives relatives;
  private final JobOptions options;
  private final boolean wantsRevert;
  private final List<Job> ended = new ArrayList<>();
  private final List<String> struck = new ArrayList<>();

  Round(Stack stack, Faults faults, long seed) {
    this.stack = stack;
    this.faults = faults;
    this.seed = seed;
    dice = new Dice(seed);
    table = RandomTable.draw(dice);
    create = table.create(dice);
    alter = new RandomAlter(dice, table);
    options = drawOptions();
    wantsRevert = dice.percent(35);
    relatives = Relatives.draw(new Dice(~seed), create.contains("PARTITION"));
  }

  private JobOptions drawOptions() {
    JobOptions.Builder builder =
        JobOptions.builder()
            .replicaSafe(dice.percent(50))
            .timeZone(alter.needsZone() ? Twin.ZONE : null);
    if (dice.percent(25)) {
      return builder.build();
    }
    if (dice.percent(10)) {
      // Run as written in the server's zone, MySQL's copy moves instants of the repeated hour.
      return builder.strategy(Strategy.NATIVE).timeZone(Twin.ZONE).build();
    }
    return builder
        .strategy(Strategy.COPY)
        .cutOver(dice.percent(25) ? CutOverMode.MANUAL : CutOverMode.AUTO)
        .threads(dice.between(1, 4))
        .batchSize(dice.percent(20) ? null : table.rows() / dice.between(4, 60))
        .maxRowsPerSecond(dice.percent(20) ? 0L : table.rows() / 2)
        .build();
  }

  Outcome play() {
    List<String> setUp = relatives.setUp(create, table.fill());
    int verdict;
    try (Twin trial = new Twin(stack, setUp)) {
      verdict = trial.alter(alter);
    }
    String live = stack.mysql().newDatabase();
    TargetSession session = Twin.connect(stack, live);
    setUp.forEach(session::execute);
    // A revert of a lossy change has one right answer only if nothing was written in between.
    boolean holdWrites = wantsRevert && !alter.isLossless();
    Journal journal =
        new Journal(session, dice.split(), relatives, table, holdWrites ? null : alter.result());
    Outcome outcome;
    try (journal) {
      outcome = change(live, verdict, journal);
      journal.awaitMore(5);
    }
    Snapshot found = stack.snapshot(live);
    assertThat(found.difference(expected(setUp, journal, outcome))).isEmpty();
    cleanUp(live);
    return outcome;
  }

  private Outcome change(String live, int verdict, Journal journal) {
    Job job = see(faults.request(() -> stack.submit(live, alter.sql(), options)));
    if (job.error() != null && REFUSALS.stream().anyMatch(job.error().message()::contains)) {
      return Outcome.REJECTED;
    }
    if (verdict != 0) {
      assertThat(job.state())
          .as("the state of a change that MySQL rejects with error %d", verdict)
          .isEqualTo(JobState.FAILED);
      assertThat(requireNonNull(job.error()).code())
          .isIn("MYSQL_ERROR", "DUPLICATE_ROWS", "DATA_DOES_NOT_FIT");
      return Outcome.REJECTED;
    }
    assertThat(job.state()).isEqualTo(JobState.DONE);
    if (!wantsRevert || job.revertibleUntil() == null) {
      return Outcome.APPLIED;
    }
    journal.awaitMore(dice.between(2, 40));
    Job revert =
        see(faults.request(() -> stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR)));
    assertThat(revert.state()).as("the state of the revert").isEqualTo(JobState.DONE);
    return Outcome.REVERTED;
  }

  /** Sees the job to its end, perhaps through a fault. */
  private Job see(Job submitted) {
    if (dice.percent(35)) {
      Faults.Fault fault = faults.draw(dice);
      struck.add(fault.name());
      fault.strike().accept(submitted, dice.split());
    }
    if (stack.await(submitted, JobState.READY).state() == JobState.READY) {
      assertThat(options.cutOver()).as("why the job is ready").isEqualTo(CutOverMode.MANUAL);
      faults.tryTo(JobAction.CUT_OVER, submitted);
    }
    Job job = stack.await(submitted);
    ended.add(job);
    Stack.assertNoRepair(job);
    return job;
  }

  private Snapshot expected(List<String> setUp, Journal journal, Outcome outcome) {
    try (Twin twin = new Twin(stack, setUp)) {
      boolean leavesNoTrace = outcome == Outcome.REVERTED && !alter.isLossless();
      AtomicInteger swaps = new AtomicInteger();
      journal.replay(
          twin.session(),
          () -> {
            swaps.incrementAndGet();
            if (!leavesNoTrace) {
              assertThat(twin.alter(alter)).as("the error of the twin's ALTER").isZero();
            }
          },
          () -> {
            assertThat(outcome).as("why the old definition is back").isEqualTo(Outcome.REVERTED);
            if (!leavesNoTrace) {
              twin.revert(create, relatives, alter.result());
            }
          });
      assertThat(swaps.get())
          .as("how often the new definition appeared")
          .isLessThanOrEqualTo(outcome == Outcome.REJECTED ? 0 : 1);
      if (swaps.get() == 0 && outcome == Outcome.APPLIED) {
        // The application saw no change, which is right only if this makes none either.
        assertThat(twin.alter(alter)).as("the error of the twin's ALTER").isZero();
      }
      return twin.snapshot();
    }
  }

  private void cleanUp(String live) {
    for (Job job : ended) {
      if (keepsATable(job)) {
        purge(job);
      }
    }
    assertThat(stack.snapshot(live).workingTables()).as("what is left after a purge").isEmpty();
    try (TargetSession session = stack.connect(live)) {
      session.execute("DROP DATABASE " + Quote.identifier(live));
    }
  }

  /** A purge that loses a connection halfway is finished by a node, perhaps before the retry. */
  private void purge(Job job) {
    AtomicInteger calls = new AtomicInteger();
    try {
      faults.request(
          () -> {
            calls.incrementAndGet();
            return stack.jobs().purge(job.id(), Stack.ACTOR);
          });
    } catch (AlterflowException e) {
      if (calls.get() == 1 || !e.is(ErrorCode.ILLEGAL_STATE)) {
        throw e;
      }
    }
  }

  private boolean keepsATable(Job job) {
    return job.state() == JobState.DONE
        && "copy".equals(job.method())
        && ended.stream().noneMatch(other -> Objects.equals(other.revertOf(), job.id()));
  }

  @Override
  public String toString() {
    return "Round %d (again: ./dev soak 1s %d)%n  %s%n  %s%n  %s, %s, %d rows, faults %s%n  %s"
        .formatted(
            seed,
            seed,
            create,
            alter.sql(),
            Json.write(options),
            relatives,
            table.rows(),
            struck,
            ended.stream()
                .map(
                    job ->
                        "job %d: %s %s %s"
                            .formatted(job.id(), job.method(), job.state(), job.error()))
                .toList());
  }
}
