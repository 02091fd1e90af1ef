package dev.alterflow.activities.steps;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.copy.CopyTables;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.change.statement.NativeStep;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;

/** The step {@code roll-back}: finds out whether the change took effect, and if not cleans up. */
final class RollBack {
  private RollBack() {}

  static Outcome rollBack(Attempt attempt) {
    try (Fence fence = Fence.take(attempt, attempt.target().borrow())) {
      TargetSession session = fence.session();
      JobPlan plan = attempt.job().plan();
      Verdict verdict = Verdict.NOT_APPLIED;
      if (plan != null) {
        fence.shutOutWorkers();
      }
      // Dropping a large table outlasts the usual wait for an answer.
      try (Watchdog watchdog =
          Watchdog.watch(attempt.target(), session, Watchdog.Limits.LOCK_WAITS, () -> false)) {
        if (plan == null) {
          attempt.between("drop", () -> cleanUpPlanning(attempt, session));
        } else {
          Effect effect =
              plan.method() == Method.COPY ? new CopyTables(attempt) : NativeStep.change(attempt);
          verdict = effect.verdict(fence);
          boolean applied = verdict == Verdict.APPLIED;
          attempt.between("drop", () -> effect.tidy(session, applied));
        }
      }
      if (verdict == Verdict.UNKNOWN) {
        attempt.warn(
            ErrorCode.OUTCOME_UNKNOWN.name(), NativeStep.DOUBT + " Check the table yourself");
      }
      return Outcome.of(verdict == Verdict.APPLIED ? Kind.APPLIED : Kind.UNDONE);
    }
  }

  private static void cleanUpPlanning(Attempt attempt, TargetSession session) {
    if (!attempt.isRevert()) {
      Planner.cleanUp(session, attempt.mark(), attempt.statement());
    }
  }
}
