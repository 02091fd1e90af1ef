package dev.alterflow.workflows;

import io.temporal.activity.ActivityInterface;

/** The one activity of a rollout. It is safe to run twice, even at the same time. */
@ActivityInterface
public interface RolloutSteps {
  /** Why the activity has returned. */
  enum Next {
    /** Its time is up, and there is more to do. */
    GO_ON,
    /** Nothing has happened for a while, but a target may leave or come back. */
    LOOK_LATER,
    /** The rollout is paused or ready. */
    WAIT,
    END
  }

  /** Starts members as others end, for some seconds. */
  Next advance(RolloutRef rollout);
}
