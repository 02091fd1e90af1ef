package dev.alterflow.activities.steps;

import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.OnError;
import dev.alterflow.api.Problem;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether an error in a step holds its job up, pauses it or ends it. */
final class Failures {
  /** Short enough to go on soon after an outage, long enough to keep a history small in one. */
  static final Duration OUTAGE_DELAY = Duration.ofSeconds(1);

  /** A failover leaves a server read-only for a moment; one that stays so is the wrong server. */
  private static final Duration READ_ONLY_LIMIT = Duration.ofSeconds(15);

  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  static Outcome outcome(Attempt attempt, RuntimeException error) {
    try {
      return decide(attempt, error);
    } catch (Stopped stopped) {
      // Admission sees a pause or a cancel at once; anything else must not spin.
      return Outcome.again(
          attempt.job().mustStop() ? Duration.ZERO : Duration.ofMillis(250),
          String.valueOf(stopped.getMessage()));
    }
  }

  private static Outcome decide(Attempt attempt, RuntimeException error) {
    if (error instanceof Stopped) {
      throw error;
    }
    if (error instanceof AlterflowException refusal && refusal.is(ErrorCode.UNAVAILABLE)) {
      throw refusal;
    }
    if (Throwables.getCausalChain(error).stream()
        .anyMatch(cause -> cause instanceof MySqlException mysql && mysql.isReadOnly())) {
      return readOnly(attempt);
    }
    if (error instanceof MySqlException mysql && mysql.isTransient()) {
      return outage(attempt, mysql);
    }
    Problem problem = problem(attempt, error);
    if (attempt.step() == Step.ROLL_BACK || attempt.step() == Step.PUBLISH) {
      // There is nothing to fall back to, and a job is final only once its clean-up is over.
      attempt.waitFor("CLEAN_UP", "Cannot finish, and will try again: " + problem.message());
      return Outcome.again(OUTAGE_DELAY.multipliedBy(3), "its clean-up failed");
    }
    return end(attempt, problem);
  }

  private static Outcome outage(Attempt attempt, MySqlException error) {
    LOG.warn("Step {} will be tried again: {}", attempt.step().label(), error.getMessage());
    if (error.isContention()) {
      return contention(attempt);
    }
    Duration away =
        attempt.waitFor(
            Attempt.TARGET_UNAVAILABLE,
            "Target " + attempt.target().name() + " does not answer: " + error.getMessage());
    // The longer the outage, the less its jobs get in the way of other targets' jobs.
    long millis = Longs.constrainToRange(away.toMillis() / 4, OUTAGE_DELAY.toMillis(), 5000);
    return Outcome.again(Duration.ofMillis(millis), "the target");
  }

  /** Only the user's statement and the swap look for the holder beforehand. */
  private static Outcome contention(Attempt attempt) {
    String obstacle =
        "Another session, such as a backup's, holds a lock that step "
            + attempt.step().label()
            + " needs";
    if (attempt.step() != Step.PLAN && attempt.step() != Step.APPLY) {
      attempt.waitFor(Attempt.LOCK_WAIT, obstacle);
      return Outcome.again(OUTAGE_DELAY, "a lock");
    }
    try {
      return LockWaits.again(attempt, obstacle);
    } catch (AlterflowException timeOut) {
      return outcome(attempt, timeOut);
    }
  }

  private static Outcome readOnly(Attempt attempt) {
    attempt.target().reconnect();
    String message =
        "Target "
            + attempt.target().name()
            + " is read-only. Make it writable, or point the target at the primary";
    if (attempt.waitFor(Attempt.TARGET_READ_ONLY, message).compareTo(READ_ONLY_LIMIT) > 0
        && attempt.step() == Step.PLAN) {
      return end(attempt, Problem.of(ErrorCode.UNSUPPORTED_SERVER, message));
    }
    return Outcome.again(OUTAGE_DELAY, "the target is read-only");
  }

  private static Outcome end(Attempt attempt, Problem problem) {
    OpenJob job = attempt.job();
    boolean mendable =
        problem.is(ErrorCode.DUPLICATE_ROWS) || problem.is(ErrorCode.DATA_DOES_NOT_FIT);
    if (mendable && job.method() == Method.COPY && job.options().onError() == OnError.PAUSE) {
      attempt.update(open -> open.pauseFor(problem));
      return Outcome.again(Duration.ZERO, problem.code());
    }
    LOG.info(
        "Step {} failed with {}: {}", attempt.step().label(), problem.code(), problem.message());
    attempt.between("fail", () -> attempt.update(open -> open.fail(problem)));
    return Outcome.of(Kind.ABANDONED, problem.code());
  }

  private static Problem problem(Attempt attempt, RuntimeException error) {
    if (error instanceof AlterflowException known) {
      return known.problem();
    }
    if (error instanceof MySqlException mysql) {
      // A user has never heard of the working tables.
      String table =
          attempt.job().request().objects().stream()
              .map(NamedObject::name)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("");
      String message =
          mysql
              .getMessage()
              .replaceAll(Pattern.quote(attempt.mark()) + "\\w*", Matcher.quoteReplacement(table));
      return new Problem(ErrorCode.MYSQL_ERROR.name(), message, mysql.errno());
    }
    LOG.error("Step {} met a bug", attempt.step().label(), error);
    return Problem.of(
        ErrorCode.INTERNAL,
        "Step "
            + attempt.step().label()
            + " met a bug, which the node's log shows in full: "
            + error);
  }
}
