package dev.alterflow.activities.change.data;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.IndirectUses;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.lock.Watchdog.Limits;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WarningCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** A run of statements on rows, on one connection and in one transaction. */
public final class RowTransaction extends DataChange {
  /** Longer than a pause of the JVM, as all the work is lost when it runs out. */
  private static final int IDLE_SECONDS = 10;

  private final Plan.Data plan;

  public RowTransaction(ChangeContext context, Plan.Data plan) {
    super(context);
    this.plan = plan;
  }

  /** After a failure the fence closes its connection, and the server then rolls back. */
  @Override
  void run(Fence fence, IndirectUses catalog) {
    TargetSession session = fence.session();
    if (plan.summary().warnings().stream().anyMatch(one -> one.is(WarningCode.LOCKS_MANY_ROWS))) {
      try (Pace pace = new Pace(context, fence)) {
        pace.awaitThrottle();
      }
    }
    // The first write may create the control table, which would commit a transaction.
    fence.recordCheckpoint(DataCheckpoint.START);
    // While it waits for one row, the application may be waiting for those that it holds.
    session.execute("SET innodb_lock_wait_timeout = 1");
    supervisor.reach("before-statement");
    Limits limits = new Limits(LockWaits.maxWait(supervisor.options()), null);
    try (Watchdog watchdog =
        Watchdog.watch(context.target(), session, limits, supervisor::mustCancel)) {
      begin(session, IDLE_SECONDS);
      Deque<Statement> parts = new ArrayDeque<>(context.statement().parts());
      while (!parts.isEmpty()) {
        runSegment(session, watchdog, parts);
      }
    }
    supervisor.checkStop();
    supervisor.checkWindow();
    fence.recordCheckpoint(DataCheckpoint.COMPLETE);
    supervisor.between("commit", () -> session.execute("COMMIT"));
    supervisor.reach("after-statement");
  }

  /** Nothing may run between two statements with the same settings: it would reset ROW_COUNT(). */
  private void runSegment(TargetSession session, Watchdog watchdog, Deque<Statement> parts) {
    Statement first = parts.getFirst();
    session.runAs(
        first.session(),
        first.database(),
        context.statement().sql(),
        whole -> {
          while (!parts.isEmpty() && parts.getFirst().sharesSessionWith(first)) {
            runPart(session, watchdog, parts.removeFirst());
          }
          return whole;
        });
  }

  private void runPart(TargetSession session, Watchdog watchdog, Statement part) {
    boolean lostLock = false;
    try {
      requireInsertId(session, part);
      session.executeAndDiscard(part.sql());
    } catch (MySqlException e) {
      if (isOutage(e)) {
        throw e;
      }
      lostLock = e.isContention();
      if (!lostLock && watchdog.cancelled().isEmpty()) {
        String place =
            context.statement().parts().size() == 1 ? "" : "Line " + part.line() + " of the job: ";
        throw new AlterflowException(
            new Problem(ErrorCode.MYSQL_ERROR.name(), place + e.getMessage(), e.errno()), e);
      }
    }
    // A cancelled statement can seem to succeed: SLEEP() and GET_LOCK() then return a value.
    Optional<Watchdog.Reason> cancelled = watchdog.cancelled();
    if (cancelled.equals(Optional.of(Watchdog.Reason.STOPPED))) {
      throw new Stopped("stopped");
    }
    if (lostLock || cancelled.isPresent()) {
      throw LockWaits.tryLater(
          supervisor,
          "Another session holds a row or a table that line " + part.line() + " of the job needs");
    }
  }

  /**
   * On the script's one connection, LAST_INSERT_ID() could hold an id from before a schema change.
   * Here it would silently be 0. Only running tells whether this run's INSERTs generate an id.
   */
  private static void requireInsertId(TargetSession session, Statement part) {
    boolean asks =
        part.cursor().skipPast("LAST_INSERT_ID", "(", ")")
            // The query below would reset these.
            && !part.cursor().skipPast("ROW_COUNT", "(")
            && !part.cursor().skipPast("FOUND_ROWS", "(");
    if (asks && session.one("SELECT LAST_INSERT_ID() = 0").number(0) == 1) {
      throw new AlterflowException(
          ErrorCode.NOT_DDL,
          ("Line %d of the job uses LAST_INSERT_ID(), but no statement of this run has generated an"
                  + " id, and each job has a connection of its own. Select the id from its table,"
                  + " or send the script through the gateway")
              .formatted(part.line()));
    }
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    // A transaction leaves nothing behind.
  }
}
