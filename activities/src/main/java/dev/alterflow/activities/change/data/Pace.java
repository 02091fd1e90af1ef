package dev.alterflow.activities.change.data;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.mysql.throttle.Throttle;
import java.time.Duration;
import java.util.Optional;

/** Holds writes back for the target's throttle and the job's rate limit, as a copy does. */
final class Pace implements AutoCloseable {
  /** A new rate limit, or the end of an overload, is seen this soon. */
  private static final Duration POLL = Duration.ofMillis(250);

  private final Supervisor supervisor;
  private final Fence fence;
  private final Throttle throttle;
  private long nextCheck = System.nanoTime();
  private long lastStart = System.nanoTime();
  private long lastRows;

  Pace(ChangeContext context, Fence fence) {
    this.fence = fence;
    supervisor = context.supervisor();
    throttle = new Throttle(context.target());
  }

  /** Waits until the throttle is open, the job is stopped, or another needs its worker. */
  void awaitThrottle() {
    while (System.nanoTime() - nextCheck >= 0) {
      Optional<Throttle.Hold> hold = throttle.check();
      if (hold.isEmpty()) {
        supervisor.stopWaitingFor(Throttle.WAIT_CODES);
        nextCheck = System.nanoTime() + POLL.toNanos();
        return;
      }
      supervisor.waitFor(hold.get().code(), hold.get().message());
      fence.ping();
      supervisor.checkWindow();
      supervisor.shareWorker();
      supervisor.sleep(POLL);
      supervisor.time(Supervisor.Timer.THROTTLED, POLL);
    }
  }

  /** Waits until the next chunk may start, and returns how many of the wanted rows it may have. */
  int awaitChunk(int wanted) {
    awaitThrottle();
    for (long early = early(); early > 0; early = early()) {
      supervisor.sleep(Duration.ofNanos(Math.min(early, POLL.toNanos())));
    }
    lastStart = System.nanoTime();
    lastRows = 0;
    return (int) Math.min(wanted, budget());
  }

  void committed(long rows) {
    lastRows = rows;
  }

  /** Rows that were written under a higher limit must not delay the next chunk for long. */
  private long early() {
    long limit = limit();
    return limit == 0
        ? 0
        : lastStart + Math.min(lastRows, budget()) * 1_000_000_000 / limit - System.nanoTime();
  }

  /** The rows of half a second. */
  private long budget() {
    return limit() == 0 ? Integer.MAX_VALUE : Math.max(1, limit() / 2);
  }

  private long limit() {
    return requireNonNullElse(supervisor.options().maxRowsPerSecond(), 0L);
  }

  @Override
  public void close() {
    throttle.close();
  }
}
