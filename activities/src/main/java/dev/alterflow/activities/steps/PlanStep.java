package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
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
import dev.alterflow.api.WarningCode;
import dev.alterflow.workflows.Route;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The step {@code plan}. A job that has a plan keeps it, as its change may have run already. */
final class PlanStep {
  private PlanStep() {}

  static Route plan(StepRun run) {
    if (run.job().route() == null) {
      ChangeContext context = run.context();
      CutOverMode cutOver = run.options().cutOver();
      Plan plan;
      try (Fence fence = Fence.take(context, run.target().borrow())) {
        run.reach("before-trial");
        Original original = context.original();
        plan =
            original != null
                ? RevertPlan.of(run.target(), fence.session(), original)
                : choose(run.job(), context, fence.session());
      }
      run.between("commit", () -> run.update((session, job) -> store(session, job, plan, cutOver)));
    }
    Route route = run.job().route();
    if (route == null) {
      throw new Stopped("a new plan, as the job was changed meanwhile");
    }
    return route;
  }

  /** While a job is planned again, its error says why the method before failed. */
  private static Plan choose(OpenJob job, ChangeContext context, TargetSession session) {
    Problem setback = job.error();
    try {
      return planWithout(context, session, job.ruledOut());
    } catch (AlterflowException refusal) {
      if (setback == null) {
        throw refusal;
      }
      if (setback.is(ErrorCode.WINDOW_CLOSED)
          || (setback.is(ErrorCode.LOCK_TIMEOUT) && !LockWaits.isTimeUp(context))) {
        // No other method will do, but this one only had bad luck.
        return planWithout(context, session, Set.of());
      }
      boolean aboutRows =
          setback.is(ErrorCode.DUPLICATE_ROWS) || setback.is(ErrorCode.DATA_DOES_NOT_FIT);
      String message =
          aboutRows ? setback.message() : setback.message() + ". " + refusal.getMessage();
      throw new AlterflowException(
          new Problem(setback.code(), message, setback.mysqlErrno(), setback.mysqlMessage()),
          refusal);
    }
  }

  private static Plan planWithout(
      ChangeContext context, TargetSession session, Set<Method> ruledOut) {
    return Planner.plan(
        context.target(),
        session,
        context.statement(),
        context.supervisor().options(),
        context.mark(),
        ruledOut);
  }

  /**
   * Discards the plan if the job has one, is rolling back, or had its cutOver changed meanwhile.
   */
  private static void store(
      MetadataSession session, OpenJob job, Plan plan, @Nullable CutOverMode plannedFor) {
    if (job.method() != null
        || job.state() == JobState.ROLLING_BACK
        || job.options().cutOver() != plannedFor) {
      return;
    }
    JobQueue queue = plan.method().readsRows() ? JobQueue.REORG : JobQueue.GENERAL;
    job.setPlan(plan, QueueTable.contains(session, job.id()) ? job.lane() : queue);
    job.setError(null);
    job.waiting().stop();
    plan.summary().warnings().stream()
        .filter(
            warning ->
                warning.is(WarningCode.LOG_RETENTION)
                    || warning.is(WarningCode.LOCKS_MANY_ROWS)
                    || warning.is(WarningCode.UNLISTED_REPLICA)
                    || warning.is(WarningCode.BREAKS_DEPENDENT))
        .forEach(job::warn);
  }
}
