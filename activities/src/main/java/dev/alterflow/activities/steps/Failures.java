package dev.alterflow.activities.steps;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.OnError;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WaitCode;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether an error in a step holds its job up, pauses it or ends it, and records that.
 * MySQL's messages quote row values, so they go on the job, and never into a log or a history.
 */
final class Failures {
  /** Short enough to go on soon after an outage, long enough to keep a history small in one. */
  static final Duration OUTAGE_DELAY = Duration.ofSeconds(1);

  /** A failover leaves a server read-only for a moment; one that stays so is the wrong server. */
  private static final Duration READ_ONLY_LIMIT = Duration.ofSeconds(15);

  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** Returns the stop that the step ends with. Admission then tells the workflow what is next. */
  static Stopped handle(StepRun run, RuntimeException error) {
    if (error instanceof Stopped stopped) {
      record(run, stopped);
      // Admission sees a pause or a cancel at once.
      return run.job().mustStop() && !run.cleansUp()
          ? new Stopped("stopped", Duration.ZERO)
          : stopped;
    }
    if (error instanceof AlterflowException refusal && refusal.is(ErrorCode.UNAVAILABLE)) {
      throw refusal;
    }
    if (error instanceof AlterflowException refusal && refusal.is(ErrorCode.WRONG_SERVER)) {
      return waitForTarget(run, WaitCode.WRONG_SERVER, refusal.problem().message());
    }
    if (Throwables.getCausalChain(error).stream()
        .anyMatch(cause -> cause instanceof MySqlException mysql && mysql.isReadOnly())) {
      return readOnly(run);
    }
    if (error instanceof MySqlException mysql && mysql.isTransient()) {
      // A trigger can SIGNAL any error number, with a row's values for its message.
      LOG.warn(
          "Step {} will be tried again: {}",
          run.step().label(),
          mysql.errno() == 0 ? mysql.getMessage() : "MySQL error " + mysql.errno());
      return mysql.isContention() ? contention(run) : outage(run, mysql);
    }
    Problem problem = problem(run, error);
    if (run.step() == Step.ROLL_BACK) {
      // There is nothing to fall back to, and a job is final only once its clean-up is over.
      run.waitFor(WaitCode.CLEAN_UP, "Cannot finish, and will try again: " + problem.message());
      return new Stopped("its clean-up failed", OUTAGE_DELAY.multipliedBy(3));
    }
    return end(run, problem);
  }

  /** Returns the error's classes and stack traces alone. */
  static Throwable withoutMessages(Throwable error) {
    Throwable stripped = null;
    for (Throwable cause : Lists.reverse(Throwables.getCausalChain(error))) {
      stripped = new Throwable(cause.getClass().getName(), stripped);
      stripped.setStackTrace(cause.getStackTrace());
    }
    return requireNonNull(stripped);
  }

  private static void record(StepRun run, Stopped stopped) {
    if (stopped instanceof Stopped.PlanOutdated) {
      run.update(job -> job.forgetPlan(job.ruledOut()));
    } else if (stopped instanceof Stopped.MethodFailed failed) {
      run.between("give-way", () -> run.update(job -> ruleOut(job, failed)));
    } else if (stopped instanceof Stopped.WindowClosed) {
      run.update(job -> job.waiting().startForWindow());
    } else if (stopped instanceof Stopped.CopyBehind) {
      run.update(job -> job.enter(Step.PREPARE));
    } else if (stopped instanceof Stopped.CutOverMissed missed) {
      run.update(
          job -> {
            job.gate().request(false);
            job.waiting().stopWantingLock();
            job.waiting().start(WaitCode.LOCK_TIMEOUT, missed.explanation());
            job.note(OpenJob.SYSTEM, "lock-timeout", missed.explanation());
          });
    }
  }

  private static void ruleOut(OpenJob job, Stopped.MethodFailed failed) {
    if (job.state() != JobState.ROLLING_BACK) {
      job.note(OpenJob.SYSTEM, "gave-way", failed.problem().message());
      job.forgetPlan(Sets.union(job.ruledOut(), failed.ruledOut()));
      job.setError(failed.problem());
    }
  }

  private static Stopped outage(StepRun run, MySqlException error) {
    return waitForTarget(
        run,
        WaitCode.TARGET_UNAVAILABLE,
        "Target " + run.target().name() + " does not answer: " + error.getMessage());
  }

  private static Stopped waitForTarget(StepRun run, WaitCode code, String message) {
    run.waitFor(code, message);
    // The longer the outage, the less its jobs get in the way of other targets' jobs.
    long millis =
        Longs.constrainToRange(run.waited().toMillis() / 4, OUTAGE_DELAY.toMillis(), 5000);
    return new Stopped("the target", Duration.ofMillis(millis));
  }

  /** Only the user's statement and the swap look for the holder beforehand. */
  private static Stopped contention(StepRun run) {
    String obstacle =
        "Another session, such as a backup's, holds a lock that step "
            + run.step().label()
            + " needs";
    if (run.step().compareTo(Step.REBUILD) <= 0) {
      return handle(run, LockWaits.tryLater(run, obstacle));
    }
    run.waitFor(WaitCode.LOCK_WAIT, obstacle);
    return new Stopped("a lock", OUTAGE_DELAY);
  }

  private static Stopped readOnly(StepRun run) {
    run.target().reconnect();
    String message =
        "Target "
            + run.target().name()
            + " is read-only. Make it writable, or point the target at the primary";
    run.waitFor(WaitCode.TARGET_READ_ONLY, message);
    if (run.step() == Step.PLAN && run.waited().compareTo(READ_ONLY_LIMIT) > 0) {
      return end(run, Problem.of(ErrorCode.UNSUPPORTED_SERVER, message));
    }
    return new Stopped("the target is read-only", OUTAGE_DELAY);
  }

  private static Stopped end(StepRun run, Problem problem) {
    boolean mendable =
        problem.is(ErrorCode.DUPLICATE_ROWS) || problem.is(ErrorCode.DATA_DOES_NOT_FIT);
    if (mendable && run.job().method() == Method.COPY && run.options().onError() == OnError.PAUSE) {
      run.pause(problem);
    } else {
      LOG.info(
          "Step {} failed with {}; `alterflow show {}` says why",
          run.step().label(),
          problem.code(),
          run.job().id());
      run.between("fail", () -> run.update(job -> job.fail(problem)));
    }
    return new Stopped(problem.code(), Duration.ZERO);
  }

  private static Problem problem(StepRun run, RuntimeException error) {
    if (error instanceof AlterflowException known) {
      return known.problem();
    }
    if (error instanceof MySqlException mysql) {
      // A user has never heard of the working tables.
      JobRequest request = run.job().request();
      String table =
          request.objects().stream()
              .map(NamedObject::name)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("");
      String message =
          mysql
              .getMessage()
              .replaceAll(Pattern.quote(request.mark()) + "\\w*", Matcher.quoteReplacement(table));
      return new Problem(ErrorCode.MYSQL_ERROR.name(), message, mysql.errno());
    }
    LOG.error("Step {} met a bug", run.step().label(), withoutMessages(error));
    return Problem.of(
        ErrorCode.INTERNAL,
        "Step "
            + run.step().label()
            + " met a bug, whose stack trace is in the node's log: "
            + error);
  }
}
