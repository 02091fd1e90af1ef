package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a watcher's requests, and keeps trying for a while if the node stops answering them. */
final class Poller {
  /** Outlasts a node's redeployment or a failover of the metadata server. */
  private static final Duration OUTAGE_TIMEOUT = Duration.ofMinutes(5);

  private final ProgressView view;
  private @Nullable AlterflowException outage;
  private long giveUpAtNanos;

  Poller(ProgressView view) {
    this.view = view;
  }

  /** Runs the request. A refusal that no retry can cure, such as of a revoked token, is thrown. */
  void poll(Runnable request) {
    try {
      request.run();
      if (outage != null) {
        view.note("The node answers again.");
        outage = null;
      }
    } catch (AlterflowException e) {
      if (!e.is(ErrorCode.UNAVAILABLE) && !e.is(ErrorCode.INTERNAL)) {
        throw e;
      }
      if (outage == null && !Thread.currentThread().isInterrupted()) {
        view.note(e.problem().message() + ". Still trying.");
        outage = e;
        giveUpAtNanos = System.nanoTime() + OUTAGE_TIMEOUT.toNanos();
      }
    }
  }

  /** The first failure since the node last answered, if there is one. */
  Optional<Problem> outage() {
    return Optional.ofNullable(outage).map(AlterflowException::problem);
  }

  /** Sleeps before the next request. Returns false after an interrupt, or too long an outage. */
  boolean pause(Duration time) {
    if (outage != null && System.nanoTime() - giveUpAtNanos > 0) {
      return false;
    }
    try {
      Thread.sleep(time.toMillis());
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }

  /** The status of a watch that has stopped before its jobs or its rollout did. */
  ExitStatus unfinishedStatus() {
    return outage == null ? ExitStatus.STILL_GOING : ExitStatus.UNREACHABLE;
  }
}
