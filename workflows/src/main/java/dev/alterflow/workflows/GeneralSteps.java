package dev.alterflow.workflows;

import dev.alterflow.api.JobState;
import io.temporal.activity.ActivityInterface;

/**
 * The activities of the general queue. Each is safe to run twice. One that returns has done its
 * work; one that cannot do it now throws a {@link Postponement}.
 */
@ActivityInterface
public interface GeneralSteps {
  /**
   * Says at once whether the job may run the step.
   *
   * @param cancel whether to cancel the job first, because its workflow was cancelled
   */
  Decision admit(JobRef job, Step step, boolean cancel);

  Route plan(JobRef job);

  void apply(JobRef job);

  void rollBack(JobRef job);

  /** Moves the job to history. Returns an unfinished state if the job has steps left after all. */
  JobState publish(JobRef job);
}
