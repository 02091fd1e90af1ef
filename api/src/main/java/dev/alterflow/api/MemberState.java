package dev.alterflow.api;

/** Where one database of a rollout stands. */
public enum MemberState implements WireName {
  WAITING,
  RUNNING,
  PAUSED,
  READY,
  DONE,
  FAILED,
  CANCELLED,
  REVERTED;

  /** Whether it has started and not ended. */
  public boolean isActive() {
    return this == RUNNING || this == PAUSED || this == READY;
  }
}
