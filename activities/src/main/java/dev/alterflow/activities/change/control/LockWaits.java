package dev.alterflow.activities.change.control;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.MetadataLocks;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** What a change does when its table's lock is out of reach. */
public final class LockWaits {
  private static final int DEFAULT_TIMEOUT_SECONDS = 600;

  private LockWaits() {}

  /** For how long a job tries to get its lock. */
  public static Duration timeout(JobOptions options) {
    return Duration.ofSeconds(
        requireNonNullElse(options.lockTimeoutSeconds(), DEFAULT_TIMEOUT_SECONDS));
  }

  /**
   * Whether a job whose tries each start over has used up its lock timeout. That counts from the
   * job's start, or from the last opening of its window, as it may have waited for days before.
   */
  public static boolean isTimeUp(ChangeContext context) {
    JobOptions options = context.supervisor().options();
    Instant now = Instant.now();
    Instant earliest = now.minus(timeout(options));
    Window window = Window.parse(options.window());
    return !context.startedAt().isAfter(earliest)
        && (window == null || window.nextOpening(earliest).isAfter(now));
  }

  /** For how long one request for the lock may stall the table. */
  public static Duration maxWait(JobOptions options) {
    return Duration.ofMillis(
        requireNonNullElse(options.maxLockWaitMillis(), JobOptions.DEFAULT_MAX_LOCK_WAIT_MILLIS));
  }

  /**
   * Returns nothing if the locks should be asked for now, or else a message that names a holder.
   */
  public static Optional<String> awaitGap(
      Supervisor supervisor, TargetSession session, Collection<ObjectName> names) {
    return MetadataLocks.awaitGap(
        session, names, maxWait(supervisor.options()), supervisor::shouldStop);
  }

  /** Returns what to throw: a stop until the next try, or LOCK_TIMEOUT once the time is up. */
  public static RuntimeException tryLater(Supervisor supervisor, String obstacle) {
    Duration waited = supervisor.waitForLock(obstacle);
    return waited.compareTo(timeout(supervisor.options())) >= 0
        ? timedOut(supervisor, obstacle)
        : new Stopped("a metadata lock", backOff(waited));
  }

  /** Shows the obstacle and returns the time waited, or throws LOCK_TIMEOUT once that is up. */
  public static Duration keepWaiting(Supervisor supervisor, String obstacle) {
    Duration waited = supervisor.waitForLock(obstacle);
    if (waited.compareTo(timeout(supervisor.options())) >= 0) {
      throw timedOut(supervisor, obstacle);
    }
    return waited;
  }

  public static AlterflowException timedOut(Supervisor supervisor, String obstacle) {
    return new AlterflowException(
        ErrorCode.LOCK_TIMEOUT,
        "No lock within "
            + timeout(supervisor.options()).toSeconds()
            + " s. "
            + obstacle
            + ". Submit the change again once the table is free, or with a higher maxLockWaitMillis or lockTimeoutSeconds");
  }

  /** The longer a lock has been out of reach, the more room the application gets between tries. */
  public static Duration backOff(Duration waited) {
    long millis = Math.max(250, Math.min(2000, waited.toMillis() / 4));
    return Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 2));
  }
}
