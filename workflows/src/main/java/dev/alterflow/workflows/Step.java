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
  REMOVE_BRIDGE,
  FOLLOW,
  CUT_OVER,
  ROLL_BACK,
  PUBLISH;

  /** The step's name in the API, where two steps are part of others. */
  public String label() {
    Step shown =
        switch (this) {
          case REBUILD -> APPLY;
          case REMOVE_BRIDGE -> CUT_OVER;
          default -> this;
        };
    return shown.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
