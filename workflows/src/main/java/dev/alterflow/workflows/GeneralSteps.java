package dev.alterflow.workflows;

import io.temporal.activity.ActivityInterface;

/** The steps on the general queue. Each is safe to run twice. */
@ActivityInterface
public interface GeneralSteps {
  /**
   * Says at once whether the job may go on to {@code next}.
   *
   * @param cancel whether to cancel the job first, as its workflow was cancelled
   */
  Outcome admit(Turn turn, Step next, boolean cancel);

  Outcome plan(Turn turn);

  Outcome apply(Turn turn);

  Outcome rollBack(Turn turn);

  Outcome publish(Turn turn, boolean applied);
}
