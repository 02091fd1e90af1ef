package dev.alterflow.workflows;

import java.util.EnumSet;
import java.util.List;

/** The steps that a plan needs. This is all that the workflow knows of a plan. */
public enum Route {
  /** One statement that reads no rows. */
  STATEMENT(Step.APPLY, Step.APPLY),
  /** One statement that reads rows, and so belongs on the reorg queue. */
  REBUILD(Step.REBUILD, Step.REBUILD),
  /** A copy into a shadow table, and a swap. */
  COPY(Step.PREPARE, Step.CUT_OVER);

  private final Step first;
  private final Step last;

  Route(Step first, Step last) {
    this.first = first;
    this.last = last;
  }

  public List<Step> steps() {
    return List.copyOf(EnumSet.range(first, last));
  }
}
