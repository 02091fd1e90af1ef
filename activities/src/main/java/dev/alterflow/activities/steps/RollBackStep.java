package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.change.statement.NativeRun;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.WarningCode;
import dev.alterflow.workflows.Step;

/** The step {@code roll-back}: finds out whether the change took effect, and if not cleans up. */
final class RollBackStep {
  private final PublishStep publishing;

  RollBackStep(PublishStep publishing) {
    this.publishing = publishing;
  }

  void rollBack(StepRun run) {
    ChangeContext context = run.context();
    try (Fence fence = Fence.take(context, run.target().connect())) {
      TargetSession session = fence.session();
      // Or a later revert would take what this does to a kept table for an outside change.
      OwnWrites.markSession(session);
      Plan plan = run.job().plan();
      if (plan == null) {
        drop(run, session, () -> Planner.cleanUp(session, context.mark(), context.statement()));
      } else {
        fence.shutOutWorkers();
        Effect effect = Effects.of(plan, context);
        effect.detach(session);
        Verdict verdict = effect.verdict(fence);
        drop(run, session, () -> effect.tidy(session, verdict == Verdict.APPLIED));
        switch (verdict) {
          case APPLIED -> publishing.record(run, effect.describe(session));
          case UNKNOWN ->
              run.warn(
                  WarningCode.OUTCOME_UNKNOWN,
                  NativeRun.OUTCOME_UNKNOWN + " Check the table yourself");
          case NOT_APPLIED -> {}
        }
      }
    }
    run.update(job -> job.enter(Step.PUBLISH));
  }

  /** Dropping a large table outlasts the usual wait for an answer, which a watchdog lifts. */
  private static void drop(StepRun run, TargetSession session, Runnable drops) {
    try (Watchdog watchdog =
        Watchdog.watch(run.target(), session, Watchdog.Limits.LOCK_WAITS, () -> false)) {
      run.between("drop", drops);
    }
  }
}
