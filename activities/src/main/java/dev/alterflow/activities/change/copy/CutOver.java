package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.control.OlderSnapshots;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.WaitCode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The step {@code cut-over}: looks for a moment at which the swap harms nobody.
 *
 * <p>It first waits out the snapshots that are open, as they would see a shadow that lagged. If the
 * table was written meanwhile, newer snapshots have the same problem. Then it builds the {@link
 * Bridge}, and waits once more.
 */
final class CutOver {
  /** If catching up takes this long, so would the last sync under the lock. */
  private static final Duration QUICK = Duration.ofMillis(60);

  /** Under a load at which no catch-up is quick, the swap's own deadline has to decide. */
  private static final int MAX_CATCH_UPS = 10;

  private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(5);
  private static final Duration REST = Duration.ofMillis(250);

  /** Most snapshots end within this many short looks, and are not worth showing as a wait. */
  private static final int QUICK_LOOKS = 25;

  private static final Duration LOOK_INTERVAL = Duration.ofMillis(20);

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final CopyTables tables;
  private final TargetSession session;
  private final TableName table;

  /** The snapshots that are waited for; null when they have to be noted anew. */
  private @Nullable OlderSnapshots older;

  /** The applier's count when they were noted. While it stays, no newer snapshot can be stale. */
  private long keysSyncedThen;

  private boolean bridged;

  /** Null unless the table gets new foreign keys. */
  private @Nullable OrphanCheck orphans;

  CutOver(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
    supervisor = copy.supervisor();
    tables = copy.tables();
    session = copy.fence().session();
    table = tables.source().name();
  }

  /** Returns once the tables are swapped. */
  void run() {
    finishShadow();
    try (OrphanCheck check = ShadowOrphans.open(copy, applier)) {
      orphans = check;
      while (supervisor.cutOverRequested()) {
        checkForOrphans();
        if (getClose()) {
          Optional<String> obstacle = trySwap();
          if (obstacle.isEmpty()) {
            return;
          }
          backOff(delayAfter(obstacle.get()));
        } else if (bridged) {
          // The bridge doubles each write, so it must not stand for longer than the lock timeout.
          backOff(delayAfter("The copy cannot keep up with the writes to " + table));
        }
      }
    } catch (Bridge.MissedWrite e) {
      // The next attempt removes the bridge, syncs the rows, and builds it again.
      throw new Stopped(
          "a new bridge",
          delayAfter("The triggers that keep the new " + table + " in step have missed a write"));
    } finally {
      forgetSnapshots();
    }
    supervisor.stopWaitingFor(Set.of(WaitCode.METADATA_LOCK));
    throw new Stopped("a manual cut-over, or its window", Duration.ZERO);
  }

  /** Shows the obstacle and returns how long to wait, or ends the cut-over if its time is up. */
  private Duration delayAfter(String obstacle) {
    Duration waited = supervisor.waitForLock(obstacle);
    Duration timeout = LockWaits.timeout(supervisor.options());
    if (waited.compareTo(timeout) >= 0) {
      // Before the job shows why it is ready again, as a wait for this would replace that message.
      tables.detach(session);
      throw new Stopped.CutOverMissed(
          "No swap within %d s. %s. Ask for a cut-over to try again"
              .formatted(timeout.toSeconds(), obstacle));
    }
    return LockWaits.backOff(waited);
  }

  private void finishShadow() {
    // A transaction that holds the shadow would hold up these statements without a word.
    Optional<String> holder =
        LockWaits.awaitGap(supervisor, session, List.of(ObjectName.of(tables.shadow())));
    if (holder.isPresent()) {
      supervisor.checkStop();
      throw new Stopped("a metadata lock", delayAfter(holder.get()));
    }
    tables.requireShadowAsPlanned(session);
    tables.working().prepareKept(session);
    tables.rehearseTriggers(session);
    // Without statistics the first queries on the new table could pick bad plans.
    try (Watchdog watchdog =
        Watchdog.watch(copy.target(), session, Watchdog.Limits.NONE, supervisor::shouldStop)) {
      session.query("ANALYZE TABLE " + tables.shadow().quoted());
      tables.carryOverHistograms(session);
    }
  }

  private void checkForOrphans() {
    if (orphans != null) {
      orphans.catchUp();
    }
  }

  private boolean getClose() {
    for (int tries = 0; tries < MAX_CATCH_UPS; tries++) {
      long started = System.nanoTime();
      if (!applier.catchUp(CATCH_UP_LIMIT)) {
        return false;
      }
      if (System.nanoTime() - started < QUICK.toNanos()) {
        break;
      }
    }
    return true;
  }

  /** Returns what stood in the way, or nothing once the tables are swapped. */
  private Optional<String> trySwap() {
    String busy =
        "The swap of " + table + " did not fit in its time, as the table or the server is busy";
    List<ObjectName> names =
        Stream.concat(Stream.of(table, tables.shadow()), tables.relatives().stream())
            .map(ObjectName::of)
            .toList();
    // Not from the pool, as the swap cuts it at its deadline.
    try (TargetSession second = copy.target().connect()) {
      Optional<String> snapshot = awaitSnapshots();
      Optional<String> holder = LockWaits.awaitGap(supervisor, second, names).or(() -> snapshot);
      if (holder.isEmpty() && bridged) {
        holder = new Children(tables).moveToShadow(session);
      }
      if (holder.isPresent()) {
        return holder;
      }
      // The wait may have taken minutes. The bridge's triggers repeat unlogged writes too.
      if (!bridged) {
        copy.verifyAgainIfInDoubt();
      }
      Swap swap = new Swap(copy, applier, second, bridged, orphans);
      swap.rehearse();
      checkForOrphans();
      // What was written while it looked for a gap is better synced before the lock.
      boolean close = applier.catchUp(REST);
      supervisor.confirm();
      holder = LockWaits.awaitGap(supervisor, second, names);
      if (holder.isPresent() || !close || !supervisor.cutOverRequested()) {
        return Optional.of(holder.orElse(busy));
      }
      switch (swap.run(() -> applier.keysSynced() == keysSyncedThen)) {
        case SWAPPED -> {
          return Optional.empty();
        }
        case BRIDGE_REFUSED -> {
          forgetSnapshots();
          return Optional.of(
              table
                  + " is being written while snapshots may be open, so a swap needs triggers, which the account may not create. `alterflow target check "
                  + copy.target().name()
                  + "` shows what it lacks");
        }
        case OUT_OF_TIME -> {
          requireWholeBridge(busy);
          return Optional.ofNullable(orphans)
              .flatMap(OrphanCheck::obstacle)
              .or(() -> Optional.of(busy));
        }
        case BRIDGE_BUILT -> {
          bridged = true;
          applier.trustTheBridge();
          forgetSnapshots();
        }
      }
    }
    // Once only: under the bridge nothing is synced, so the snapshots will agree.
    return trySwap();
  }

  /** The deadline may have passed between two triggers. The next attempt removes the rest. */
  private void requireWholeBridge(String obstacle) {
    if (new Bridge(tables).triggers(session, table).size() != (bridged ? Bridge.TRIGGERS : 0)) {
      throw new Stopped("a new bridge", delayAfter(obstacle));
    }
  }

  /** Names an older snapshot, if one does not end soon. */
  private Optional<String> awaitSnapshots() {
    if (older == null) {
      keysSyncedThen = applier.keysSynced();
      copy.save();
      // A snapshot from before the shadow gets MySQL's error 1412, as after MySQL's own ALTER.
      older = new OlderSnapshots(tables.context(), session, tables.shadowSince());
    }
    Optional<String> open = older.stillOpen();
    for (int looks = 0; open.isPresent() && looks < QUICK_LOOKS; looks++) {
      supervisor.sleep(LOOK_INTERVAL);
      open = older.stillOpen();
    }
    return open.map(holder -> holder + ", and could read stale rows from the new " + table);
  }

  private void forgetSnapshots() {
    if (older != null) {
      older.close();
      older = null;
    }
  }

  private void backOff(Duration time) {
    for (long rests = Math.max(1, time.dividedBy(REST)); rests > 0; rests--) {
      supervisor.sleep(REST);
      applier.catchUp(REST);
    }
  }
}
