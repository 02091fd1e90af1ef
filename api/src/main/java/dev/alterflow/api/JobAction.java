package dev.alterflow.api;

import java.util.Locale;

/** What an operator can do to an unfinished job. */
public enum JobAction {
  PAUSE,
  RESUME,
  CANCEL,
  CUT_OVER;

  /** The last segment of the action's route, and its command. */
  public String path() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
