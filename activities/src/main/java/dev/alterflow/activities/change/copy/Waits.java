package dev.alterflow.activities.change.copy;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.mysql.throttle.Throttle;
import dev.alterflow.api.WaitCode;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a copy back while its server or a replica is busy, and shows why the copy is not moving.
 */
final class Waits implements AutoCloseable {
  /** A backlog that lasts this long is shown to the operator. */
  static final Duration LONG_BACKLOG = Duration.ofSeconds(10);

  private static final Duration THROTTLE_INTERVAL = Duration.ofMillis(250);

  /**
   * The bridge doubles each of the application's writes, so it must not stand while a busy server
   * or a stopped replica holds the copy up. The short peak that its own lock causes is waited out.
   */
  private static final Duration BRIDGED_THROTTLE_LIMIT = Duration.ofSeconds(3);

  private static final Set<WaitCode> TRANSIENT_WAITS =
      Set.of(
          WaitCode.REPLICA_LAG,
          WaitCode.THREADS_RUNNING,
          WaitCode.HISTORY_LENGTH,
          WaitCode.LOCK_WAIT,
          WaitCode.TARGET_UNAVAILABLE,
          WaitCode.TARGET_READ_ONLY);

  private final Copy copy;
  private final Supervisor supervisor;
  private final Throttle throttle;
  private long lastWithoutBacklog = System.nanoTime();
  private long nextThrottleCheck = System.nanoTime();

  Waits(Copy copy) {
    this.copy = copy;
    supervisor = copy.supervisor();
    throttle = new Throttle(copy.target());
  }

  /** Whether the server or a replica needs the copy to wait, which the job then shows. */
  boolean throttled() {
    if (System.nanoTime() - nextThrottleCheck < 0) {
      return false;
    }
    Optional<Throttle.Hold> hold = throttle.check();
    if (hold.isPresent()) {
      supervisor.waitFor(hold.get().code(), hold.get().message());
      copy.fence().ping();
      return true;
    }
    supervisor.stopWaitingFor(TRANSIENT_WAITS);
    nextThrottleCheck = System.nanoTime() + THROTTLE_INTERVAL.toNanos();
    return false;
  }

  void awaitThrottle(boolean sharesWorker, boolean bridged) {
    supervisor.checkStop();
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      if (sharesWorker) {
        supervisor.shareWorker();
      }
      if (!throttled()) {
        return;
      }
      if (bridged && waited.elapsed().compareTo(BRIDGED_THROTTLE_LIMIT) > 0) {
        // The next attempt takes the triggers off, and waits without them.
        throw new Stopped("the throttle");
      }
      supervisor.sleep(THROTTLE_INTERVAL);
      supervisor.time(Supervisor.Timer.THROTTLED, THROTTLE_INTERVAL);
    }
  }

  void showBacklog(boolean exists) {
    if (!exists) {
      lastWithoutBacklog = System.nanoTime();
      supervisor.stopWaitingFor(Set.of(WaitCode.CATCHING_UP));
    } else if (System.nanoTime() - lastWithoutBacklog > LONG_BACKLOG.toNanos()) {
      supervisor.waitFor(
          WaitCode.CATCHING_UP,
          "The copy is behind the application's writes, and syncs those first");
    }
  }

  @Override
  public void close() {
    throttle.close();
  }
}
