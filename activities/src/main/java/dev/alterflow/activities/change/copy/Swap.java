package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.rows.Comparison;
import dev.alterflow.activities.change.rows.RowSync;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.lock.Watchdog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One try at the locked swap. One deadline covers it all; past it, the table is let go. */
final class Swap {
  /**
   * A rename that has begun to commit cannot be cancelled, so it needs this long before the
   * deadline.
   */
  private static final Duration RENAME_TIME = Duration.ofMillis(80);

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final CopyTables tables;
  private final TargetSession fenced;

  /** For all that is not on the locked tables. Reading their definitions does not wait. */
  private final TargetSession second;

  private long requestedAt;

  Swap(Copy copy, Applier applier, TargetSession second) {
    this.copy = copy;
    this.applier = applier;
    this.second = second;
    supervisor = copy.supervisor();
    tables = copy.tables();
    fenced = copy.fence().session();
  }

  /** Does beforehand what can be, so that under the lock it is warm and mostly done. */
  void rehearse() {
    checkSourceAndCarryAutoIncrement();
  }

  /** Returns whether the tables are swapped. */
  boolean run() {
    RowSync sync = new RowSync(applier.mapping(), fenced, () -> {});
    Comparison comparison = new Comparison(applier.mapping(), fenced);
    List<TableName> locked = new ArrayList<>(List.of(tables.source().name(), tables.shadow()));
    applier.mapping().stashTable().ifPresent(locked::add);

    supervisor.reach("before-lock");
    Duration maxWait = LockWaits.maxWait(supervisor.options());
    Duration deadline = Watchdog.Limits.deadlineFor(maxWait);
    requestedAt = System.nanoTime();
    // The watchdog sees only the fenced session.
    CompletableFuture<Void> alarm =
        CompletableFuture.runAsync(
            second::abort,
            CompletableFuture.delayedExecutor(
                deadline.toNanos(), TimeUnit.NANOSECONDS, Runnable::run));
    boolean swapped;
    try (Watchdog watchdog =
        Watchdog.watch(
            copy.target(), fenced, new Watchdog.Limits(maxWait, deadline), () -> false)) {
      swapped =
          Renames.holding(
              fenced, locked, () -> swapLocked(sync, comparison, deadline.minus(RENAME_TIME)));
    } catch (MySqlException e) {
      if (!e.isTransient()) {
        throw e;
      }
      swapped = false;
    } finally {
      alarm.cancel(false);
      supervisor.time(Supervisor.Timer.TABLE_LOCK, elapsed());
    }
    // This fails if the connection was lost, and then the next attempt finds out what happened.
    fenced.pin();
    return swapped;
  }

  private boolean swapLocked(RowSync sync, Comparison comparison, Duration lastStart) {
    supervisor.reach("after-lock");
    LogPosition end = BinaryLog.end(second);
    if (!applier.stream().awaitPosition(end, lastStart.minus(elapsed()))
        || !applier.drain(sync, comparison)) {
      return false;
    }
    supervisor.reach("after-drain");
    checkSourceAndCarryAutoIncrement();
    copy.fence().recordSwapPosition(second, end);
    if (elapsed().compareTo(lastStart) > 0) {
      return false;
    }
    supervisor.between("rename", () -> Renames.run(fenced, tables.swap()));
    return true;
  }

  private void checkSourceAndCarryAutoIncrement() {
    copy.requireWritesLogged(second);
    String source = tables.sourceAsPlanned(second).orElseThrow(tables::outsideChange);
    if (tables.carriesAutoIncrement()) {
      Renames.carryAutoIncrement(
          fenced, source, Catalog.showCreate(second, tables.shadow()), tables.shadow());
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - requestedAt);
  }
}
