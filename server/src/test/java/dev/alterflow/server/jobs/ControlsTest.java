package dev.alterflow.server.jobs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.OnError;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator can do to a job, and how the job's tables show it. */
class ControlsTest {
  private final Stack stack = Stack.shared();

  @Test
  void copyIsMirroredAndThenMovedToHistory() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 5000).start()) {
      Job job =
          stack.awaitCopied(stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 1);
      assertThat(List.of(job.step(), job.schemaState(), job.queue(), job.method()))
          .containsExactly("backfill", "write_reorganization", "reorg", "copy");
      assertThat(rowsInJobReorgAndHistory(job)).isEqualTo("110");
      stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
      Job done = stack.finish(job);
      assertThat(rowsInJobReorgAndHistory(job)).isEqualTo("001");
      assertThat(done.progress().percent()).isEqualTo(100);
      assertThat(ledger.amountType()).isEqualTo("bigint");
      assertThat(stack.jobs().events(job.id()))
          .filteredOn(event -> event.type().equals("step"))
          .extracting(JobEvent::message)
          .containsExactly("plan", "prepare", "backfill", "build-indexes", "verify", "cut-over");
      assertThat(
              stack
                  .jobs()
                  .list(
                      new JobFilter(
                          null, ledger.database(), "ledger", JobState.DONE, null, null, 5),
                      Set.of(Stack.TARGET)))
          .containsExactly(done);
    }
  }

  @Test
  void pauseStopsACopyAndCancelRemovesIt() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 20_000).start()) {
      Job job =
          stack.awaitCopied(stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 1);
      Checks.assertRefused(
          () -> stack.act(job, JobAction.CUT_OVER), ErrorCode.ILLEGAL_STATE, "it is running");
      stack.act(job, JobAction.PAUSE);
      long copied = Checks.awaitState(stack, job, JobState.PAUSED).progress().rowsCopied();
      Checks.eventually(
          "its sessions to end",
          () ->
              Checks.value(
                      stack,
                      "util",
                      "SELECT COUNT(*) FROM performance_schema.metadata_locks WHERE object_name LIKE '\\_af\\_"
                          + job.id()
                          + "\\_%'")
                  .equals("0"));
      stack.jobs().act(job.id(), JobAction.RESUME, "ada");
      stack.awaitCopied(job, copied + 1);
      stack.act(job, JobAction.CANCEL);
      Checks.awaitState(stack, job, JobState.CANCELLED);
      Checks.assertRefused(
          () -> stack.act(job, JobAction.CANCEL), ErrorCode.ILLEGAL_STATE, "it is cancelled");
      assertThat(ledger.amountType()).isEqualTo("int");
      assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
      assertThat(stack.jobs().events(job.id()))
          .extracting(event -> event.actor() + " " + event.type())
          .containsSubsequence(
              "test submitted",
              "test pause",
              "alterflow paused",
              "ada resume",
              "test cancel",
              "alterflow cancelled");
    }
  }

  @Test
  void readyJobFollowsItsTableUntilItIsToldToSwap() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 2000).start()) {
      Job job =
          Checks.awaitState(
              stack, stack.submit(ledger.database(), Ledger.WIDEN, Options.MANUAL), JobState.READY);
      stack.act(job, JobAction.PAUSE);
      Checks.awaitState(stack, job, JobState.PAUSED);
      stack.act(job, JobAction.RESUME);
      Checks.awaitState(stack, job, JobState.READY);
      assertThat(ledger.amountType()).isEqualTo("int");
      assertThat(
              stack
                  .jobs()
                  .tune(job.id(), new JobPatch(null, null, null, CutOverMode.AUTO), Stack.ACTOR)
                  .state())
          .isNotEqualTo(JobState.READY);
      stack.finish(job);
      assertThat(ledger.amountType()).isEqualTo("bigint");
    }
  }

  @Test
  void rowThatDoesNotFitIsNamedWhateverTheMethodAndCanBeMended() {
    String database = Ledger.create(stack.mysql(), 50).database();
    Checks.run(stack, database, "UPDATE ledger SET amount = 1000 WHERE id = 42");
    String narrow = "ALTER TABLE ledger MODIFY amount TINYINT NOT NULL";
    assertThat(
            Checks.awaitFailure(stack, stack.submit(database, narrow), ErrorCode.DATA_DOES_NOT_FIT))
        .contains("id = 42", "amount");

    Job job =
        Checks.awaitState(
            stack,
            stack.submit(database, narrow, JobOptions.builder().onError(OnError.PAUSE).build()),
            JobState.PAUSED);
    assertThat(job.error().message()).contains("id = 42");
    Checks.run(stack, database, "UPDATE ledger SET amount = 100 WHERE id = 42");
    stack.act(job, JobAction.RESUME);
    assertThat(stack.finish(job).error()).isNull();
    assertThat(Checks.value(stack, database, "SELECT amount FROM ledger WHERE id = 42"))
        .isEqualTo("100");
  }

  @Test
  void tableThatIsOutOfRowVersionsIsPlannedAgain() {
    String database = Ledger.create(stack.mysql(), 10).database();
    try (TargetSession session = stack.connect(database)) {
      int n = 0;
      while (Application.errorOf(
              session, "ALTER TABLE ledger ADD c" + n + " BIT, ALGORITHM=INSTANT")
          == 0) {
        n++;
      }
    }
    assertThat(stack.finish(stack.submit(database, "ALTER TABLE ledger ADD last INT")).method())
        .isNotEqualTo("instant");
  }

  @Test
  void brakeHoldsEveryJobAndOutlastsARestart() {
    try (Stack own = Stack.builder().workers(0, 0).build();
        Ledger ledger = Ledger.create(own.mysql(), 5000).start()) {
      Node worker = own.startNode(own.settings(4, 2));
      Job copy =
          own.awaitCopied(own.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 1);
      own.targets().setPaused(Stack.TARGET, true, "ada");
      Checks.awaitWaiting(own, copy, "TARGET_PAUSED");
      own.jobs().tune(copy.id(), Options.FULL_SPEED, Stack.ACTOR);
      worker.close();
      own.startNode(own.settings(4, 2));
      Job create = own.submit(ledger.database(), "CREATE TABLE t (id INT)");
      assertThat(Checks.awaitWaiting(own, create, "TARGET_PAUSED").startedAt()).isNull();
      assertThat(ledger.amountType()).isEqualTo("int");
      own.targets().setPaused(Stack.TARGET, false, "ada");
      own.finish(create);
      own.finish(copy);
      assertThat(own.jobs().events(copy.id()))
          .extracting(event -> event.actor() + " " + event.type())
          .contains("ada pause-target", "ada resume-target");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "terminate"})
  void endingAWorkflowInTemporalCancelsItsJobAndFreesItsClaims(String how) {
    try (Ledger ledger = Ledger.create(stack.mysql(), 20_000).start()) {
      Job copy =
          stack.awaitCopied(stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 1);
      Job behind = stack.submit(ledger.database(), "ALTER TABLE ledger ADD note TEXT");
      stack
          .temporal()
          .command(stack.namespace(), "workflow", how, "--workflow-id", copy.workflowId());
      Checks.awaitState(stack, copy, JobState.CANCELLED);
      stack.finish(behind);
      assertThat(Checks.leftovers(stack.mysql(), copy)).isEmpty();
      assertThat(ledger.amountType()).isEqualTo("int");
    }
  }

  private String rowsInJobReorgAndHistory(Job job) {
    return Stream.of("ddl_job", "ddl_reorg", "ddl_history")
        .map(
            table ->
                Checks.value(
                    stack,
                    stack.metadataSchema(),
                    "SELECT COUNT(*) FROM " + table + " WHERE job_id = " + job.id()))
        .collect(joining());
  }
}
