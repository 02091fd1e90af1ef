package dev.alterflow.api;

/** Where a job stands. This set is fixed. */
public enum JobState implements WireName {
  QUEUED,
  RUNNING,
  PAUSED,
  READY,
  ROLLING_BACK,
  DONE,
  FAILED,
  CANCELLED;

  public boolean isFinal() {
    return this == DONE || this == FAILED || this == CANCELLED;
  }

  /**
   * Whether the job stays as it is until a person acts or its window opens; waiting for a job ends
   * here.
   */
  public boolean isSettled() {
    return isFinal() || this == READY || this == PAUSED;
  }
}
