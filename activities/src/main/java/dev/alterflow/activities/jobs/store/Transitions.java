package dev.alterflow.activities.jobs.store;

import static dev.alterflow.api.JobState.CANCELLED;
import static dev.alterflow.api.JobState.DONE;
import static dev.alterflow.api.JobState.FAILED;
import static dev.alterflow.api.JobState.PAUSED;
import static dev.alterflow.api.JobState.QUEUED;
import static dev.alterflow.api.JobState.READY;
import static dev.alterflow.api.JobState.ROLLING_BACK;
import static dev.alterflow.api.JobState.RUNNING;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import java.util.Set;

/** The one place that decides which changes of state, and which actions, are legal. */
public final class Transitions {
  private Transitions() {}

  /** Any unfinished job can turn out to be done: its change may have outrun a pause or a cancel. */
  public static boolean allows(JobState from, JobState to) {
    Set<JobState> next =
        switch (from) {
          case QUEUED -> Set.of(RUNNING, READY, PAUSED, ROLLING_BACK, DONE);
          case RUNNING -> Set.of(QUEUED, READY, PAUSED, ROLLING_BACK, DONE);
          case READY -> Set.of(QUEUED, RUNNING, PAUSED, ROLLING_BACK, DONE);
          case PAUSED -> Set.of(QUEUED, ROLLING_BACK, DONE);
          case ROLLING_BACK -> Set.of(DONE, FAILED, CANCELLED);
          case DONE, FAILED, CANCELLED -> Set.of();
        };
    return next.contains(to);
  }

  public static boolean allows(JobAction action, JobState state, boolean pauseRequested) {
    boolean live = !state.isFinal() && state != ROLLING_BACK;
    return switch (action) {
      case PAUSE -> live && state != PAUSED;
      case RESUME -> live && pauseRequested;
      case CANCEL -> !state.isFinal();
      case CUT_OVER -> state == READY && !pauseRequested;
    };
  }

  /** Returns the refusal of something that the job's state forbids. */
  public static AlterflowException refusal(String action, long jobId, JobState state) {
    return new AlterflowException(
        ErrorCode.ILLEGAL_STATE,
        "Cannot " + action + " job " + jobId + ": it is " + state.wireName());
  }
}
