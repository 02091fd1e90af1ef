package dev.alterflow.activities.change.statement;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Locks some tables at a moment when their {@link OrphanCheck}s can finish in time, and then runs
 * the statements that add the keys. It tries until the job's lock timeout, as a new attempt would
 * have to scan the tables again.
 */
record CheckedLock(
    ChangeContext context, Fence fence, List<TableName> tables, List<OrphanCheck> checks) {
  /** DDL that has begun to commit cannot be cancelled, so it needs this long to spare. */
  private static final Duration DDL_TIME = Duration.ofMillis(100);

  /**
   * The statements may be cancelled at the deadline, and are then run again under another lock.
   * Those that must not stop halfway close the watchdog that they are given.
   */
  void run(Consumer<Watchdog> statements) {
    Supervisor supervisor = context.supervisor();
    for (Optional<String> obstacle = tryOnce(statements);
        obstacle.isPresent();
        obstacle = tryOnce(statements)) {
      supervisor.sleep(LockWaits.backOff(LockWaits.keepWaiting(supervisor, obstacle.get())));
    }
  }

  private Optional<String> tryOnce(Consumer<Watchdog> statements) {
    Supervisor supervisor = context.supervisor();
    TargetSession session = fence.session();
    supervisor.checkWindow();
    checks.forEach(OrphanCheck::catchUp);
    supervisor.confirm();
    supervisor.reach("before-lock");
    Optional<String> holder =
        LockWaits.awaitGap(supervisor, session, tables.stream().map(ObjectName::of).toList());
    if (holder.isPresent()) {
      return holder;
    }
    Duration maxWait = LockWaits.maxWait(supervisor.options());
    Duration deadline = Watchdog.Limits.deadlineFor(maxWait);
    Stopwatch held = Stopwatch.createStarted();
    Supplier<Duration> left = () -> deadline.minus(DDL_TIME).minus(held.elapsed());
    try (Watchdog watchdog =
        Watchdog.watch(
            context.target(), session, new Watchdog.Limits(maxWait, deadline), () -> false)) {
      boolean done =
          Renames.holding(
              session,
              tables,
              () -> {
                LogPosition end = BinaryLog.end(session);
                if (!checks.stream().allMatch(check -> check.finish(end, left.get()))
                    || left.get().isNegative()
                    || supervisor.outsideWindow()) {
                  return false;
                }
                statements.accept(watchdog);
                return true;
              });
      if (done) {
        return Optional.empty();
      }
    } catch (MySqlException e) {
      if (!e.isContention()) {
        throw e;
      }
    } finally {
      supervisor.time(Supervisor.Timer.TABLE_LOCK, held.elapsed());
    }
    // The deadline may have cancelled a statement that restores the session's settings.
    session.pin();
    return checks.stream()
        .flatMap(check -> check.obstacle().stream())
        .findFirst()
        .or(
            () ->
                Optional.of(
                    "The last check of "
                        + tables.get(0)
                        + " for orphans did not fit in its time, as a table or the server is busy"));
  }
}
