package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Something else changes a job's row while one of its steps is at work. */
class RacesTest {
  private final Stack stack = Stack.shared();
  private final String database = Ledger.create(stack.mysql(), 100).database();
  private final AtomicInteger visits = new AtomicInteger();

  @AfterEach
  void stopInterfering() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  @Test
  void manualCutOverThatIsAskedForDuringPlanningHolds() {
    atFirst(
        "plan:before-commit",
        id ->
            stack.jobs().tune(id, new JobPatch(null, null, null, CutOverMode.MANUAL), Stack.ACTOR));

    Job job =
        Checks.awaitState(
            stack, stack.submit(database, "ALTER TABLE ledger ADD m INT"), JobState.READY);

    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @Test
  void attemptThatALaterOneHasOvertakenStoresNothing() {
    atFirst(
        "plan:before-commit",
        id ->
            onMetadata(
                "UPDATE ddl_job SET ticket = "
                    + (System.currentTimeMillis() + 1)
                    + " WHERE job_id = "
                    + id));

    stack.finish(stack.submit(database, "ALTER TABLE ledger ADD m INT"));

    assertThat(visits).hasValueGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void finishedJobThatTheMetadataHasAsOpenAgainDoesNotRunAgain(boolean targetRemembers) {
    String saved = database + ".saved";
    atFirst(
        "apply:before-statement",
        id -> onMetadata("CREATE TABLE " + saved + " SELECT * FROM ddl_job WHERE job_id = " + id));
    Job job = stack.finish(stack.submit(database, "ALTER TABLE ledger ADD KEY (ref, amount)"));
    stack
        .temporal()
        .command(stack.namespace(), "workflow", "result", "--workflow-id", job.workflowId());

    onMetadata(
        "BEGIN",
        "DELETE FROM ddl_history WHERE job_id = " + job.id(),
        "INSERT INTO ddl_job SELECT * FROM " + saved,
        targetRemembers
            ? "DO 0"
            : "DELETE FROM _alterflow.job_outcome WHERE CONCAT('ddl-', job_id, '-', token) = '"
                + job.workflowId()
                + "'",
        "COMMIT");

    if (targetRemembers) {
      assertThat(stack.finish(job).schemaVersion()).isEqualTo(job.schemaVersion());
    } else {
      assertThat(Checks.awaitState(stack, job, JobState.PAUSED).error().code())
          .isEqualTo("OUTCOME_UNKNOWN");
      stack.await(stack.act(job, JobAction.CANCEL));
    }
    assertThat(stack.snapshot(database).definitions().get("ledger"))
        .containsOnlyOnce("(`ref`,`amount`)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"CREATE TABLE t (id INT)", "DROP TABLE IF EXISTS none", "DROP TABLE ledger"})
  void jobWhoseNodeDiedBeforeWritingTheLedgerIsNotTakenForLost(String statement) {
    atFirst(
        "publish:after-version",
        id -> {
          throw new FaultPoints.Crash("the ledger");
        });

    Job job = stack.finish(stack.submit(database, statement));

    String entries =
        "SELECT COUNT(*) FROM job_outcome WHERE CONCAT('ddl-', job_id, '-', token) = '"
            + job.workflowId()
            + "'";
    Checks.eventually(
        "the entry to be added", () -> Checks.value(stack, "_alterflow", entries).equals("1"));
    assertThat(stack.jobs().get(job.id()).warnings()).isEmpty();
  }

  @Test
  void copyGoesOnAtOnceUnderALowerLimit() {
    String large = Ledger.create(stack.mysql(), 100_000).database();
    atFirst(
        "backfill:after-chunks",
        id -> stack.jobs().tune(id, new JobPatch(null, null, 10L, null), Stack.ACTOR));
    Job job = stack.submit(large, Ledger.WIDEN, JobOptions.builder().batchSize(2000).build());

    Job slowed =
        stack.await(
            job,
            "to slow down",
            seen -> seen.progress() != null && seen.progress().rowsCopied() % 2000 != 0);

    assertThat(slowed.state()).isEqualTo(JobState.RUNNING);
    stack.await(stack.act(job, JobAction.CANCEL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plan:before-commit", "backfill:after-chunks", "verify:before-compare"})
  void pauseThatIsTakenBackAtOnceLeavesTheJobGoing(String where) {
    atFirst(
        where,
        id -> {
          stack.jobs().act(id, JobAction.PAUSE, Stack.ACTOR);
          stack.jobs().act(id, JobAction.RESUME, Stack.ACTOR);
        });

    stack.finish(stack.submit(database, Ledger.WIDEN, Options.COPY));

    assertThat(visits).hasPositiveValue();
  }

  private void atFirst(String where, LongConsumer interference) {
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals(where) && visits.getAndIncrement() == 0) {
            interference.accept(id);
          }
        });
  }

  private void onMetadata(String... statements) {
    Checks.run(stack, stack.metadataSchema(), statements);
  }
}
