package dev.alterflow.workflows;

import static dev.alterflow.workflows.StepStubs.general;
import static dev.alterflow.workflows.StepStubs.reorg;

import dev.alterflow.api.JobState;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.WorkflowInit;
import java.time.Duration;

/**
 * The life of one job. {@link AdmittedSteps} gives each step its admission, pause and cancellation.
 *
 * <p>Jobs in flight replay this code. Guard a small change with {@code Workflow.getVersion}; for a
 * large one, change {@link JobWorkflow#TYPE}.
 */
public final class SchemaChangeWorkflow implements JobWorkflow {
  /** A ready job is this far behind its table at most, so that its swap starts at once. */
  private static final Duration FOLLOW_INTERVAL = Duration.ofSeconds(3);

  private final AdmittedSteps steps;

  @WorkflowInit
  public SchemaChangeWorkflow(JobRef job, boolean cancelled) {
    steps = new AdmittedSteps(job, cancelled);
  }

  @Override
  public String run(JobRef job, boolean cancelled) {
    JobState state =
        steps.despiteCancellation(
            () -> {
              try {
                change();
              } catch (AdmittedSteps.JobStopped stopped) {
                steps.rollBack();
              }
              return steps.publish();
            });
    if (state == JobState.FAILED) {
      throw ApplicationFailure.newBuilder()
          .setType("JobFailed")
          .setMessage("Job " + job.id() + " failed; `alterflow show " + job.id() + "` says why")
          .setCategory(ApplicationErrorCategory.BENIGN)
          .build();
    }
    if (state == JobState.CANCELLED && steps.workflowWasCancelled()) {
      throw new CanceledFailure("Job " + job.id() + " was cancelled");
    }
    return state.wireName();
  }

  private void change() {
    switch (steps.plan()) {
      case STATEMENT -> steps.run(Step.APPLY, general("Run the statement")::apply);
      case REBUILD -> steps.run(Step.REBUILD, reorg("Let MySQL build the table")::rebuild);
      case COPY -> {
        steps.run(Step.PREPARE, reorg("Make the shadow table")::prepare);
        steps.run(Step.BACKFILL, reorg("Copy the rows")::backfill);
        steps.run(Step.BUILD_INDEXES, reorg("Build the indexes")::buildIndexes);
        steps.run(Step.VERIFY, reorg("Compare both tables")::verify);
        // Admission skips this step, unless the job starts over after a cut-over that has stopped.
        steps.run(Step.REMOVE_BRIDGE, reorg("Remove the triggers")::removeBridge);
        // Admission skips this step as soon as the cut-over is asked for.
        while (steps.run(Step.FOLLOW, reorg("Catch up while ready")::follow)) {
          steps.sleep(FOLLOW_INTERVAL);
        }
        steps.run(Step.CUT_OVER, reorg("Swap the tables")::cutOver);
      }
    }
  }

  @Override
  public void wake() {
    steps.wake();
  }

  @Override
  public void interrupt() {
    steps.interrupt();
  }
}
