package dev.alterflow.activities.change.control;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.mysql.TargetSession;

/** What a job does to its target, as far as a retry or a rollback needs to know. */
public interface Effect {
  /** Says whether an earlier attempt has made the change. */
  Verdict verdict(Fence fence);

  /**
   * Takes off the application's tables what the job has put on them, or finishes a change that
   * cannot go back. So it comes before the verdict. May have to wait for a lock.
   */
  default void detach(TargetSession session) {}

  /** Drops what the job made and no longer needs, given whether its change took effect. */
  void tidy(TargetSession session, boolean applied);

  /** Describes what the change has left. Only for one that took effect. */
  Applied describe(TargetSession session);
}
