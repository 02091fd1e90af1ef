package dev.alterflow.activities.change.copy;

import com.google.common.collect.Comparators;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.change.rows.Comparison;
import dev.alterflow.activities.change.rows.RowSync;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.lock.Snapshots;
import dev.alterflow.activities.mysql.lock.Watchdog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One hold of the table's lock, in which the log is drained, and then the tables are swapped or the
 * bridge is built. One deadline covers it all; past it, the table is let go. Only statements that
 * move triggers or foreign keys run on, as they must not stop halfway.
 */
final class Swap {
  /** A rename that has begun to commit cannot be cancelled, so it needs this long to spare. */
  private static final Duration RENAME_TIME = Duration.ofMillis(80);

  /** What each further statement of a swap is expected to take, and each child of the table. */
  private static final Duration STATEMENT_TIME = Duration.ofMillis(12);

  private static final Duration CHILD_TIME = Duration.ofMillis(3);

  /** However many statements follow, getting the lock and draining the log may take this long. */
  private static final Duration LEAST_TIME = Duration.ofMillis(100);

  enum Result {
    SWAPPED,
    BRIDGE_BUILT,
    /** A snapshot could be stale, and the account may not create triggers. */
    BRIDGE_REFUSED,
    OUT_OF_TIME
  }

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final CopyTables tables;
  private final Bridge bridge;
  private final boolean bridged;
  private final @Nullable OrphanCheck orphans;
  private final TargetSession fenced;

  /** For all that is not on the locked tables. Reading their definitions does not wait. */
  private final TargetSession second;

  private final StatementBatch handover;

  private long requestedAt;

  Swap(
      Copy copy,
      Applier applier,
      TargetSession second,
      boolean bridged,
      @Nullable OrphanCheck orphans) {
    this.orphans = orphans;
    this.copy = copy;
    this.applier = applier;
    this.second = second;
    this.bridged = bridged;
    supervisor = copy.supervisor();
    tables = copy.tables();
    bridge = new Bridge(tables);
    fenced = copy.fence().session();
    handover = new Handover(tables).statements(second);
  }

  /** Does beforehand what can be, so that under the lock it is warm and mostly done. */
  void rehearse() {
    String source = checkSource();
    // With the bridge standing, the application's writes would wait behind an ALTER of the shadow.
    if (!bridged) {
      carryAutoIncrement(source);
    }
  }

  /**
   * @param snapshotsAgree says, after the drain, whether every snapshot that is still open was
   *     opened while the two tables had the same rows
   */
  Result run(BooleanSupplier snapshotsAgree) {
    RowSync sync = new RowSync(applier.mapping(), fenced, () -> {});
    Comparison comparison = new Comparison(applier.mapping(), fenced);
    supervisor.reach("before-lock");
    Duration maxWait = LockWaits.maxWait(supervisor.options());
    Duration deadline = Watchdog.Limits.deadlineFor(maxWait);
    Duration lastStart = Comparators.max(LEAST_TIME, deadline.minus(expectedTime()));
    requestedAt = System.nanoTime();
    // The watchdog sees only the fenced session.
    CompletableFuture<Void> alarm =
        CompletableFuture.runAsync(
            second::abort,
            CompletableFuture.delayedExecutor(
                deadline.toNanos(), TimeUnit.NANOSECONDS, Runnable::run));
    Result result;
    try (Watchdog watchdog =
        Watchdog.watch(
            copy.target(), fenced, new Watchdog.Limits(maxWait, deadline), () -> false)) {
      result =
          Renames.holding(
              fenced,
              locked(),
              () -> underLock(sync, comparison, snapshotsAgree, lastStart, watchdog));
    } catch (MySqlException e) {
      if (!e.isTransient()) {
        throw e;
      }
      result = Result.OUT_OF_TIME;
    } finally {
      alarm.cancel(false);
      supervisor.time(Supervisor.Timer.TABLE_LOCK, elapsed());
    }
    // This fails if the connection was lost, and then the next attempt finds out what happened.
    fenced.pin();
    return result;
  }

  /**
   * The triggers make MySQL lock the shadow after the source, as the application's writes do. If it
   * were named, it would be locked in the order of the names, and could deadlock with them.
   */
  private List<TableName> locked() {
    List<TableName> locked = new ArrayList<>(List.of(tables.source().name()));
    if (!bridged) {
      locked.add(tables.shadow());
    }
    locked.addAll(tables.relatives());
    applier.mapping().stashTable().ifPresent(locked::add);
    return locked;
  }

  private Result underLock(
      RowSync sync,
      Comparison comparison,
      BooleanSupplier snapshotsAgree,
      Duration lastStart,
      Watchdog watchdog) {
    supervisor.reach("after-lock");
    LogPosition end = BinaryLog.end(second);
    if (!applier.stream().awaitPosition(end, lastStart.minus(elapsed()))
        || !applier.drain(sync, comparison)) {
      return Result.OUT_OF_TIME;
    }
    supervisor.reach("after-drain");
    if (bridged && bridge.missedAWrite(second)) {
      throw new Bridge.MissedWrite();
    }
    boolean childrenNeedBridge = !bridged && !tables.attachments().children().isEmpty();
    if (childrenNeedBridge || (!snapshotsAgree.getAsBoolean() && !noSnapshotIsOpen())) {
      return elapsed().compareTo(lastStart) > 0 ? Result.OUT_OF_TIME : buildBridge(watchdog);
    }
    if (orphans != null && !orphans.finish(end, lastStart.minus(elapsed()))) {
      return Result.OUT_OF_TIME;
    }
    carryAutoIncrement(checkSource());
    copy.fence().recordSwapPosition(second, end);
    if (elapsed().compareTo(lastStart) > 0 || supervisor.outsideWindow()) {
      return Result.OUT_OF_TIME;
    }
    supervisor.between("rename", () -> execute(handover, watchdog));
    return Result.SWAPPED;
  }

  private Duration expectedTime() {
    return RENAME_TIME
        .plus(STATEMENT_TIME.multipliedBy(handover.commits() - 1L))
        .plus(CHILD_TIME.multipliedBy(tables.attachments().children().size()));
  }

  private void execute(StatementBatch batch, Watchdog deadline) {
    if (tables.isStandalone()) {
      batch.run(fenced);
      return;
    }
    deadline.close();
    Watchdog.Limits lockWaits = new Watchdog.Limits(LockWaits.maxWait(supervisor.options()), null);
    try (Watchdog watchdog = Watchdog.watch(copy.target(), fenced, lockWaits, () -> false)) {
      Fence.runShielded(fenced, tables.context().mark(), batch);
    } catch (MySqlException e) {
      // The next attempt begins by finishing or undoing what has run.
      throw e.isContention() ? new Stopped("an interrupted swap", Duration.ZERO) : e;
    }
  }

  /** A replica applies the last sync later, and may open a snapshot just before it. */
  private boolean noSnapshotIsOpen() {
    return copy.target().settings().replicas().isEmpty()
        && Snapshots.open(second, tables.shadowSince()).isEmpty();
  }

  private Result buildBridge(Watchdog watchdog) {
    try {
      supervisor.between("bridge", () -> execute(bridge.build(applier.mapping()), watchdog));
      return Result.BRIDGE_BUILT;
    } catch (MySqlException e) {
      if (e.isAccessDenied() || e.errno() == MySqlException.CREATE_ROUTINE_NEEDS_SUPER) {
        return Result.BRIDGE_REFUSED;
      }
      throw e;
    }
  }

  /** Returns the source's SHOW CREATE TABLE. */
  private String checkSource() {
    copy.requireWritesLogged(second);
    return tables.sourceAsPlanned(second).orElseThrow(tables::outsideChange);
  }

  private void carryAutoIncrement(String source) {
    if (tables.carriesAutoIncrement()) {
      Renames.carryAutoIncrement(
          fenced, source, Catalog.showCreate(second, tables.shadow()), tables.shadow());
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - requestedAt);
  }
}
