package dev.alterflow.workflows;

import dev.alterflow.api.JobState;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a workflow that asks whether its job may run a step. It follows from the job's row
 * alone, so a new workflow finds its place by asking for each step in order.
 *
 * @param route null until the job has a plan
 * @param reason what the job waits for, as Temporal's web UI shows it
 */
public record Decision(Kind kind, JobState state, @Nullable Route route, String reason) {
  /** Workflow histories hold these names. */
  public enum Kind {
    RUN,
    /** The job is past this step, or does not need it. */
    SKIP,
    /**
     * The answer for {@code PLAN} when the job has its plan, and its statement may run at once.
     * That saves a small job a second admission.
     */
    SKIP_AND_APPLY,
    /** Nothing can happen until the workflow is woken. */
    WAIT,
    /** The job has gone back to an earlier step, or has lost its plan. */
    START_OVER,
    /** No step of the change is left: the job failed, was cancelled, or has taken effect. */
    STOP
  }
}
