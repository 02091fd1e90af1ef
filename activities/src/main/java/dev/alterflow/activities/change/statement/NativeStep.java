package dev.alterflow.activities.change.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.MetadataLocks;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.lock.Watchdog.Limits;
import dev.alterflow.activities.mysql.lock.Watchdog.Reason;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.activities.steps.LockWaits;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Strategy;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The step {@code apply}: runs a native statement once, without queueing behind a lock. */
public final class NativeStep {
  public static final String DOUBT =
      "The connection was lost while the statement ran, and this server cannot tell whether it took effect.";

  /** A blocking copy of a small table is cancelled in time to keep promise 4. */
  private static final Duration BLOCKING_LIMIT = Duration.ofMillis(400);

  /** A build that gives way later than this has done work that it would lose each time. */
  private static final Duration FIRST_LOCK = Duration.ofSeconds(2);

  /** The real table refuses the algorithm, is out of row versions, or overflowed the online log. */
  private static final Set<Integer> METHOD_GAVE_WAY = Set.of(1799, 1845, 1846, 4080, 4092);

  private static final Set<Integer> DUPLICATES = Set.of(1022, 1062, 1169, 1586, 1859);

  private static final Set<Integer> MISFITS =
      Set.of(
          1048, 1138, 1263, 1264, 1265, 1292, 1365, 1366, 1406, 1416, 1452, 1526, 1690, 3140, 3643,
          3751, 3752, 3819, 3903, 3904, 3907);

  private final Attempt attempt;
  private final Fence fence;
  private final NativeChange change;
  private final JobPlan plan;

  private NativeStep(Attempt attempt, Fence fence) {
    this.attempt = attempt;
    this.fence = fence;
    change = change(attempt);
    plan = attempt.plan();
  }

  public static Outcome apply(Attempt attempt) {
    Method method = attempt.job().method();
    if (method == null || method == Method.COPY) {
      return Outcome.of(Kind.PLAN_AGAIN); // An earlier run gave way, and its outcome was lost.
    }
    Target target = attempt.target();
    // A pooled session cannot leave the database of an earlier job, which replicas filter by.
    boolean fresh = method.readsRows() || attempt.job().request().database() == null;
    try (Fence fence = Fence.take(attempt, fresh ? target.connect() : target.borrow())) {
      return new NativeStep(attempt, fence).apply();
    }
  }

  public static NativeChange change(Attempt attempt) {
    JobPlan plan = attempt.plan();
    if (attempt.isRevert()) {
      return new Restore(attempt.mark(), attempt.original());
    }
    return plan.setAside().isEmpty()
        ? new PlannedStatement(attempt.statement(), plan)
        : new SetAside(attempt.mark(), attempt.statement(), plan.setAside());
  }

  private Outcome apply() {
    TargetSession session = fence.session();
    Verdict verdict = change.verdict(fence);
    if (verdict != Verdict.NOT_APPLIED) {
      return verdict == Verdict.APPLIED ? applied() : askOperator();
    }
    if (!change.prepare(session)) {
      change.tidy(session, false);
      attempt.update(job -> job.forgetPlan(job.ruledOut()));
      return Outcome.of(Kind.PLAN_AGAIN);
    }
    List<ObjectName> locks = MetadataLocks.affected(session, attempt.statement());
    fence.recordIntent(Fingerprint.take(session, attempt.statement()));
    Optional<String> holder = MetadataLocks.awaitGap(session, locks);
    if (holder.isPresent() || attempt.stopping()) {
      fence.recordIntent(null);
      attempt.checkStop();
      return LockWaits.again(attempt, holder.orElseThrow(() -> new Stopped("stopped")));
    }
    return run(session, locks);
  }

  private Outcome run(TargetSession session, List<ObjectName> locks) {
    long started = System.nanoTime();
    Limits limits = plan.bounded() ? Limits.within(BLOCKING_LIMIT) : Limits.LOCK_WAITS;
    attempt.reach("before-statement");
    if (plan.method() == Method.INPLACE) {
      attempt.stopWaitingAfter(FIRST_LOCK);
    }
    Watchdog watchdog = Watchdog.watch(attempt.target(), session, limits, attempt::toldToStop);
    try (watchdog) {
      change.run(session);
    } catch (MySqlException e) {
      if (e.isConnectionLoss()) {
        throw e;
      }
      // DDL is atomic, and a cancellation that comes too late is ignored, so an error is a verdict.
      fence.recordIntent(null);
      return refused(
          e,
          watchdog.cancelled().orElse(null),
          Duration.ofNanos(System.nanoTime() - started),
          locks);
    }
    attempt.reach("after-statement");
    return applied();
  }

  private Outcome applied() {
    change.tidy(fence.session(), true);
    return Outcome.of(Kind.APPLIED);
  }

  private Outcome refused(
      MySqlException error, @Nullable Reason cancelled, Duration took, List<ObjectName> locks) {
    // The job may have been resumed since, but this is still no fault of the method.
    if (cancelled == Reason.STOPPED) {
      throw new Stopped("stopped");
    }
    attempt.checkStop();
    Method method = plan.method();
    boolean asWritten = attempt.job().options().strategy() == Strategy.NATIVE;
    if (error.isContention()) {
      String table = attempt.statement().changes().get(0).toString();
      if (cancelled == Reason.DEADLINE) {
        return giveWay(
            Problem.of(
                ErrorCode.LOCK_TIMEOUT,
                "MySQL's own copy of " + table + " would block writes for too long"),
            Set.of(method));
      }
      if (method == Method.INPLACE && took.compareTo(FIRST_LOCK) > 0 && !asWritten) {
        return giveWay(
            Problem.of(
                ErrorCode.LOCK_TIMEOUT,
                "The build of " + table + " could not get its lock at the end"),
            Set.of(method));
      }
      if (took.compareTo(FIRST_LOCK) > 0
          && Duration.between(requireNonNull(attempt.job().startedAt()), Instant.now())
                  .compareTo(attempt.job().lockTimeout())
              >= 0) {
        // Each try starts the build, and the wait for its lock, over.
        throw LockWaits.timeOut(attempt, "The statement on " + table + " lost its lock at the end");
      }
      return LockWaits.again(
          attempt,
          MetadataLocks.awaitGap(fence.session(), locks)
              .orElse("Other sessions keep " + table + " busy"));
    }
    if (method != Method.DIRECT && !asWritten && METHOD_GAVE_WAY.contains(error.errno())) {
      return giveWay(error.toProblem(ErrorCode.MYSQL_ERROR), Set.of(method));
    }
    if (method.readsRows()
        && (DUPLICATES.contains(error.errno()) || MISFITS.contains(error.errno()))) {
      Problem problem =
          error.toProblem(
              DUPLICATES.contains(error.errno())
                  ? ErrorCode.DUPLICATE_ROWS
                  : ErrorCode.DATA_DOES_NOT_FIT);
      if (asWritten) {
        throw new AlterflowException(problem, error);
      }
      // A copy names the row, can pause for it, and is not misled by a passing duplicate.
      return giveWay(problem, Set.of(Method.INPLACE, Method.BLOCKING));
    }
    throw error;
  }

  private Outcome giveWay(Problem why, Set<Method> methods) {
    attempt.between(
        "give-way",
        () ->
            attempt.update(
                job -> {
                  if (job.state() != JobState.ROLLING_BACK) {
                    job.note(OpenJob.SYSTEM, "gave-way", why.message());
                    job.forgetPlan(Sets.union(job.ruledOut(), methods));
                    job.setError(why);
                  }
                }));
    boolean lock = why.is(ErrorCode.LOCK_TIMEOUT);
    return new Outcome(Kind.PLAN_AGAIN, lock ? 1000 : 0, why.code());
  }

  /** The doubt is dropped only after the pause, so that a crash between them asks again. */
  private Outcome askOperator() {
    attempt.update(
        job ->
            job.pauseFor(
                Problem.of(
                    ErrorCode.OUTCOME_UNKNOWN,
                    DOUBT
                        + " Check the table: if it did not, resume the job; if it did, cancel it")));
    fence.recordIntent(null);
    return Outcome.again(Duration.ZERO, ErrorCode.OUTCOME_UNKNOWN.name());
  }
}
