package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The step {@code prepare}: makes the shadow, and takes the position that the copy starts at. */
final class Preparation {
  private static final String PREPARED_TRANSACTION = "PREPARED_TRANSACTION";
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);

  private Preparation() {}

  static Outcome prepare(Attempt attempt, Fence fence, CopyTables tables) {
    TargetSession session = fence.session();
    fence.killWorkers();
    LogPosition start = BinaryLog.end(session);
    // This is also the barrier, after which all that lies before the start is visible.
    fence.recordCheckpoint(null);
    requireLogged(attempt, start, BinaryLog.end(session));
    Checkpoint checkpoint;
    if (tables.backward()) {
      attempt.between("stash", () -> tables.mapping(session).prepare(session));
      checkpoint =
          Checkpoint.start(
              Phase.VERIFY,
              RevertPlan.position(attempt.original()),
              attempt.plan().rowsEstimated(),
              List.of());
    } else if (tables.sourceAsPlanned(session).isEmpty()) {
      // The job may have waited for a slot for days.
      tables.tidy(session, false);
      attempt.update(job -> job.forgetPlan(job.ruledOut()));
      return new Outcome(Kind.PLAN_AGAIN, 1000, "the table has changed");
    } else {
      List<String> builds = createShadow(attempt, session, tables);
      awaitPreparedTransactions(attempt, fence);
      checkpoint = Checkpoint.start(Phase.BACKFILL, start, 0, builds);
    }
    new Copy(attempt, fence, tables, checkpoint).save();
    return Outcome.of(Kind.DONE);
  }

  private static List<String> createShadow(
      Attempt attempt, TargetSession session, CopyTables tables) {
    attempt.reach("before-shadow");
    List<String> builds;
    // Dropping the shadow of a copy that starts again may take long.
    try (Watchdog watchdog =
        Watchdog.watch(attempt.target(), session, Watchdog.Limits.LOCK_WAITS, attempt::stopping)) {
      builds = ShadowTable.create(session, tables.working(), attempt.statement(), attempt.plan());
    }
    attempt.reach("after-shadow");
    return builds;
  }

  private static void requireLogged(Attempt attempt, LogPosition before, LogPosition after) {
    if (before.file().equals(after.file()) && before.offset() == after.offset()) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "Cannot copy on target "
              + attempt.target().name()
              + ": Alterflow's writes do not reach the binary log. Check sql_log_bin, init_connect and the log's filters");
    }
  }

  /** XA logs its rows when it prepares, so these may lie before the start and commit after it. */
  private static void awaitPreparedTransactions(Attempt attempt, Fence fence) {
    Set<String> open = new HashSet<>(BinaryLog.preparedTransactions(fence.session()));
    for (int looks = 1; !open.isEmpty(); looks++) {
      if (looks % 20 == 0) {
        attempt.waitFor(
            PREPARED_TRANSACTION,
            open.size()
                + " prepared XA transaction(s) must end before the copy starts; XA RECOVER lists them");
      }
      attempt.rest(LOOK_INTERVAL);
      open.retainAll(BinaryLog.preparedTransactions(fence.session()));
    }
    attempt.stopWaitingFor(Set.of(PREPARED_TRANSACTION));
  }
}
