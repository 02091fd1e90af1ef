package dev.alterflow.activities.steps;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.QueueTable;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The step {@code plan}. A job that has a plan keeps it, as its change may have run already. */
final class Planning {
  private Planning() {}

  static Outcome plan(Attempt attempt) {
    if (attempt.job().method() == null) {
      CutOverMode cutOver = attempt.job().options().cutOver();
      JobPlan plan;
      try (Fence fence = Fence.take(attempt, attempt.target().borrow())) {
        attempt.reach("before-trial");
        plan =
            attempt.isRevert()
                ? RevertPlan.of(attempt.target(), fence.session(), attempt.original())
                : choose(attempt, fence.session());
      }
      attempt.between(
          "commit", () -> attempt.update((session, job) -> store(session, job, plan, cutOver)));
    }
    Method method = attempt.plan().method();
    Kind kind =
        method == Method.COPY ? Kind.COPY : method.readsRows() ? Kind.NATIVE_REORG : Kind.NATIVE;
    return Outcome.of(kind, method.wireName());
  }

  /** While a job is planned again, its error says why the method before gave way. */
  private static JobPlan choose(Attempt attempt, TargetSession session) {
    OpenJob job = attempt.job();
    Problem setback = job.error();
    try {
      return planWithout(attempt, session, job.ruledOut());
    } catch (AlterflowException refusal) {
      if (setback == null) {
        throw refusal;
      }
      Duration spent = Duration.between(requireNonNull(job.startedAt()), Instant.now());
      if (setback.is(ErrorCode.LOCK_TIMEOUT) && spent.compareTo(job.lockTimeout()) < 0) {
        // No other method will do, but this one only had bad luck.
        return planWithout(attempt, session, Set.of());
      }
      boolean aboutRows =
          setback.is(ErrorCode.DUPLICATE_ROWS) || setback.is(ErrorCode.DATA_DOES_NOT_FIT);
      String message =
          aboutRows ? setback.message() : setback.message() + ". " + refusal.getMessage();
      throw new AlterflowException(
          new Problem(setback.code(), message, setback.mysqlErrno()), refusal);
    }
  }

  private static JobPlan planWithout(Attempt attempt, TargetSession session, Set<Method> ruledOut) {
    return Planner.plan(
        attempt.target(),
        session,
        attempt.statement(),
        attempt.job().options(),
        attempt.mark(),
        ruledOut);
  }

  /**
   * Discards the plan if the job has one, is rolling back, or had its cutOver changed meanwhile.
   */
  private static void store(
      MetadataSession session, OpenJob job, JobPlan plan, @Nullable CutOverMode plannedFor) {
    if (job.method() != null
        || job.state() == JobState.ROLLING_BACK
        || job.options().cutOver() != plannedFor) {
      return;
    }
    boolean readsRows = plan.method().readsRows();
    job.setPlan(
        plan,
        QueueTable.contains(session, job.id())
            ? job.lane()
            : readsRows ? JobQueue.REORG : JobQueue.GENERAL);
    job.setError(null);
    job.stopWaiting();
    plan.warnings().stream()
        .filter(warning -> warning.code().equals("LOG_RETENTION"))
        .forEach(job::warn);
    if (!readsRows && job.state() == JobState.QUEUED) {
      job.moveTo(JobState.RUNNING);
      job.enter(Step.APPLY);
    }
  }
}
