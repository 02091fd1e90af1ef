package dev.alterflow.activities.steps;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.workflows.Outcome;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** What a job does when a lock is out of reach. */
public final class LockWaits {
  private LockWaits() {}

  /** Has the step tried again later, or throws LOCK_TIMEOUT. */
  public static Outcome again(Attempt attempt, String holder) {
    Duration waited = attempt.waitForLock(Attempt.METADATA_LOCK, holder);
    if (waited.compareTo(attempt.job().lockTimeout()) >= 0) {
      throw timeOut(attempt, holder);
    }
    return Outcome.again(backOff(waited), "a metadata lock");
  }

  public static AlterflowException timeOut(Attempt attempt, String holder) {
    return new AlterflowException(
        ErrorCode.LOCK_TIMEOUT,
        "No lock within "
            + attempt.job().lockTimeout().toSeconds()
            + " s. "
            + holder
            + ". End that transaction, or raise lockTimeoutSeconds, and submit the change again");
  }

  /** The longer a lock has been out of reach, the more room the application gets between tries. */
  public static Duration backOff(Duration waited) {
    long millis = Math.max(250, Math.min(2000, waited.toMillis() / 4));
    return Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 2));
  }
}
