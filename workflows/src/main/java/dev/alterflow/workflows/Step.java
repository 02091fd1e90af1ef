package dev.alterflow.workflows;

import java.util.Locale;

/** The steps of a job, in the order in which they run. */
public enum Step {
  PLAN,
  APPLY,
  REBUILD,
  PREPARE,
  BACKFILL,
  BUILD_INDEXES,
  VERIFY,
  FOLLOW,
  CUT_OVER,
  ROLL_BACK,
  PUBLISH;

  /** The step's name in the API, which calls a statement "apply" on either queue. */
  public String label() {
    return (this == REBUILD ? APPLY : this).name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
