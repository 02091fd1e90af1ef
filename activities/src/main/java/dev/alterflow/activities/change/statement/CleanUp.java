package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.WaitCode;
import java.util.List;
import java.util.Optional;

/** Runs DDL that has to happen sooner or later, but must not make the application queue. */
final class CleanUp {
  private CleanUp() {}

  /**
   * Throws {@link Stopped} if a lock is out of reach. The batch may then have run in part.
   *
   * @param tables those that the statements will lock
   * @param purpose what the job must do, for the operator who sees it wait
   */
  static void run(
      ChangeContext context,
      TargetSession session,
      List<TableName> tables,
      StatementBatch batch,
      String purpose) {
    if (batch.isEmpty()) {
      return;
    }
    Supervisor supervisor = context.supervisor();
    Optional<String> holder =
        LockWaits.awaitGap(supervisor, session, tables.stream().map(ObjectName::of).toList());
    if (holder.isEmpty()) {
      Watchdog.Limits limits = new Watchdog.Limits(LockWaits.maxWait(supervisor.options()), null);
      try (Watchdog watchdog = Watchdog.watch(context.target(), session, limits, () -> false)) {
        supervisor.between("clean-up", () -> Fence.runShielded(session, context.mark(), batch));
        return;
      } catch (MySqlException e) {
        if (!e.isContention()) {
          throw e;
        }
      }
    }
    supervisor.waitFor(
        WaitCode.METADATA_LOCK,
        holder.orElse("Other sessions keep " + tables.get(0) + " busy")
            + ", and the job must "
            + purpose);
    throw new Stopped("a metadata lock");
  }
}
