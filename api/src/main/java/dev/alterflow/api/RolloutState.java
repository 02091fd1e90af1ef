package dev.alterflow.api;

/** Where a rollout stands. */
public enum RolloutState implements WireName {
  RUNNING,
  PAUSED,
  READY,
  DONE,
  FAILED,
  CANCELLED;

  /** Whether it has ended. A retry or a revert starts it again. */
  public boolean isFinal() {
    return this == DONE || this == FAILED || this == CANCELLED;
  }
}
