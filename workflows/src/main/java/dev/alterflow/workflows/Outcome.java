package dev.alterflow.workflows;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a step tells the workflow. The details are in the job's row, not in the history. */
public record Outcome(Kind kind, long delayMillis, @Nullable String note) {
  /** Recorded histories hold these names. */
  public enum Kind {
    /** The step that was asked for may run. */
    ADMITTED,
    /** Nothing can happen until the workflow is woken. */
    PARKED,
    /** The copy is complete, and follows its table until it is told to swap. */
    READY,
    /** The plan is a statement that reads no rows. */
    NATIVE,
    /** The plan is a statement that reads rows. */
    NATIVE_REORG,
    /** The plan is a shadow copy, or the copy has to start again. */
    COPY,
    /** The step of the copy is complete. */
    DONE,
    /** The step stopped or could not run; ask for admission again after the delay. */
    AGAIN,
    /** The method gave way. */
    PLAN_AGAIN,
    /** The change has taken effect. */
    APPLIED,
    /** The job failed or was cancelled, and must be rolled back. */
    ABANDONED,
    /** The change has not taken effect, and nothing of the job is left on the target. */
    UNDONE,
    /** The job is in history; the note is its state. */
    FINISHED
  }

  public static Outcome of(Kind kind) {
    return new Outcome(kind, 0, null);
  }

  public static Outcome of(Kind kind, String note) {
    return new Outcome(kind, 0, note);
  }

  public static Outcome again(Duration delay, String note) {
    return new Outcome(Kind.AGAIN, delay.toMillis(), note);
  }
}
