package dev.alterflow.api;

import java.util.Locale;

/** What an operator can do to all members of a rollout, apart from reverting them. */
public enum RolloutAction {
  PAUSE,
  RESUME,
  CANCEL,
  RETRY,
  CUT_OVER;

  /** The last segment of the action's route, and its command. */
  public String path() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
