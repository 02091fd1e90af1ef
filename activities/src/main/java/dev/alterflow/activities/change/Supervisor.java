package dev.alterflow.activities.change;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Progress;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;

/** How a running change asks whether to go on, and reports how it is doing. */
public interface Supervisor {
  /** The durations that a change measures. */
  enum Timer {
    THROTTLED,
    TABLE_LOCK
  }

  /** Where a copy stands. {@code epoch} tells which attempt reports it. */
  record CopyStatus(long epoch, Object checkpoint, Progress progress) {}

  /** The options in force, which an operator can change at any time. */
  JobOptions options();

  boolean cutOverRequested();

  /** Whether the job's window forbids the change to take effect now. Answers at once. */
  boolean outsideWindow();

  /** Stops unless the session leads to the server that the change is meant for. */
  void checkServer(TargetSession session);

  /** Asks anew, rather than going by what was seen a moment ago, and stops if it must. */
  void confirm();

  /** Whether the job was paused or cancelled, or a later attempt has it. Answers at once. */
  boolean toldToStop();

  /**
   * Like {@link #toldToStop}, and also when that could not be found out for some seconds. An index
   * build does not use this, as it would lose hours to a short outage.
   */
  boolean shouldStop();

  /** Stops if other jobs need the worker. For places from which a step can go on without loss. */
  void shareWorker();

  /** Shows what the change waits for. */
  void waitFor(WaitCode code, String message);

  /** Shows what keeps the change from its table's lock, and returns for how long it has tried. */
  Duration waitForLock(String obstacle);

  /** Ends the wait that is shown, if it is for one of these. */
  void stopWaitingFor(Set<WaitCode> codes);

  /** Ends the wait that is shown, if the attempt is still at work after that time. */
  void stopWaitingAfter(Duration time);

  void warn(WarningCode code, String message);

  /** Pauses the job until an operator has dealt with the problem. */
  void pause(Problem problem);

  /** Reports the copy's status now, and from now on twice a second. */
  void report(Supplier<CopyStatus> status);

  void time(Timer timer, Duration time);

  /** Names a moment at which tests inject faults. */
  void reach(String point);

  default void checkStop() {
    if (shouldStop()) {
      throw new Stopped("stopped");
    }
  }

  default void checkWindow() {
    if (outsideWindow()) {
      throw new Stopped.WindowClosed();
    }
  }

  /** Whether a statement that is running must be cancelled. Answers at once. */
  default boolean mustCancel() {
    return toldToStop() || outsideWindow();
  }

  /** Sleeps, and then stops if it should. Keep it short. */
  default void sleep(Duration time) {
    Uninterruptibles.sleepUninterruptibly(time);
    checkStop();
  }

  /** Runs a commit or a DDL statement between its two fault points. */
  default void between(String point, Runnable action) {
    reach("before-" + point);
    action.run();
    reach("after-" + point);
  }
}
