package dev.alterflow.workflows;

import java.util.Locale;

/** The steps of a job, in their order. */
public enum Step {
  ADMIT,
  PLAN,
  APPLY,
  PREPARE,
  BACKFILL,
  BUILD_INDEXES,
  VERIFY,
  FOLLOW,
  CUT_OVER,
  ROLL_BACK,
  PUBLISH;

  /** The step's name in the API. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
