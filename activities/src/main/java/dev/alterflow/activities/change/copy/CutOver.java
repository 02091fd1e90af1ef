package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Snapshots;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.WaitCode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The step {@code cut-over}: looks for a moment at which the swap harms nobody. */
final class CutOver {
  /** If catching up takes this long, so would the last sync under the lock. */
  private static final Duration QUICK = Duration.ofMillis(60);

  /** Under a load at which no catch-up is quick, the swap's own deadline has to decide. */
  private static final int MAX_CATCH_UPS = 10;

  private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(5);
  private static final Duration REST = Duration.ofMillis(250);

  /** A longer time without a catch-up, as under a throttle, leaves the shadow stale. */
  private static final Duration BREAK = Duration.ofSeconds(2);

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final TargetSession session;

  /** Since then the shadow has been close behind its source, without a break. */
  private Instant caughtUpAt = Instant.EPOCH;

  private Instant lastCatchUp = Instant.EPOCH;

  CutOver(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
    supervisor = copy.supervisor();
    session = copy.fence().session();
  }

  void run() {
    CopyTables tables = copy.tables();
    tables.requireShadowAsPlanned(session);
    tables.working().prepareKept(session);
    // Without statistics the first queries on the new table could pick bad plans.
    try (Watchdog watchdog =
        Watchdog.watch(copy.target(), session, Watchdog.Limits.NONE, supervisor::shouldStop)) {
      session.query("ANALYZE TABLE " + tables.shadow().quoted());
      tables.carryOverHistograms(session);
    }
    while (supervisor.cutOverRequested()) {
      if (!getClose()) {
        continue;
      }
      Optional<String> obstacle = trySwap();
      if (obstacle.isEmpty()) {
        return;
      }
      Duration waited = supervisor.waitForLock(obstacle.get());
      Duration timeout = LockWaits.timeout(supervisor.options());
      if (waited.compareTo(timeout) >= 0) {
        throw new Stopped.CutOverMissed(
            "No swap within %d s. %s. Ask for a cut-over to try again"
                .formatted(timeout.toSeconds(), obstacle.get()));
      }
      backOff(LockWaits.backOff(waited));
    }
    supervisor.stopWaitingFor(Set.of(WaitCode.METADATA_LOCK));
    throw new Stopped("a manual cut-over", Duration.ZERO);
  }

  private boolean getClose() {
    for (int tries = 0; tries < MAX_CATCH_UPS; tries++) {
      long started = System.nanoTime();
      if (!catchUp(CATCH_UP_LIMIT)) {
        return false;
      }
      if (System.nanoTime() - started < QUICK.toNanos()) {
        break;
      }
    }
    return true;
  }

  private boolean catchUp(Duration limit) {
    if (!applier.catchUp(limit)) {
      return false;
    }
    Instant now = Instant.now();
    if (lastCatchUp.plus(BREAK).isBefore(now)) {
      caughtUpAt = now;
    }
    lastCatchUp = now;
    return true;
  }

  /** Returns what stood in the way, or nothing once the tables are swapped. */
  private Optional<String> trySwap() {
    TableName table = copy.tables().source().name();
    List<ObjectName> names = List.of(ObjectName.of(table), ObjectName.of(copy.tables().shadow()));
    // Not from the pool, as the swap cuts it at its deadline.
    try (TargetSession second = copy.target().connect()) {
      Swap swap = new Swap(copy, applier, second);
      swap.rehearse();
      Optional<String> holder =
          LockWaits.awaitGap(supervisor, second, names).or(() -> oldSnapshot(second));
      if (holder.isPresent()) {
        return holder;
      }
      // What was written while it looked for a gap is better synced before the lock.
      Instant checkedUpTo = caughtUpAt;
      boolean close = catchUp(REST);
      supervisor.confirm();
      holder = LockWaits.awaitGap(supervisor, second, names);
      if (holder.isEmpty() && caughtUpAt.isAfter(checkedUpTo)) {
        holder = oldSnapshot(second);
      }
      if (holder.isPresent() || (close && supervisor.cutOverRequested() && swap.run())) {
        return holder;
      }
      return Optional.of(
          "The swap of " + table + " did not fit in its time, as the table or the server is busy");
    }
  }

  /** A snapshot from before the copy gets MySQL's error 1412, as after its own ALTER. */
  private Optional<String> oldSnapshot(TargetSession on) {

    return Snapshots.openedBetween(on, copy.tables().shadowSince(), caughtUpAt)
        .map(
            holder ->
                holder + ", and would see only a part of the new " + copy.tables().source().name());
  }

  private void backOff(Duration time) {
    for (long rests = Math.max(1, time.dividedBy(REST)); rests > 0; rests--) {
      supervisor.sleep(REST);
      catchUp(REST);
    }
  }
}
