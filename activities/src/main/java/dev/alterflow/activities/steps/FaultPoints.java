package dev.alterflow.activities.steps;

/** Named moments, before and after each commit and each DDL statement, at which tests strike. */
public interface FaultPoints {
  FaultPoints NONE = (jobId, point) -> {};

  /** A test may block here, or throw {@link Crash} to end the step as the node's death would. */
  void reach(long jobId, String point);

  /** Ends a step on the spot: nothing is recorded and nothing is cleaned up. */
  final class Crash extends Error {
    public Crash(String point) {
      super("Crashed at " + point);
    }
  }
}
