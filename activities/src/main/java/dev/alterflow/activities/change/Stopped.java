package dev.alterflow.activities.change;

/** Ends an attempt that has to give way. The job's row says what happens next. */
public final class Stopped extends RuntimeException {
  public Stopped(String why) {
    super(why, null, false, false);
  }
}
