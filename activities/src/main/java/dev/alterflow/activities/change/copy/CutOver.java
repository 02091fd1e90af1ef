package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.MetadataLocks;
import dev.alterflow.activities.mysql.lock.Snapshots;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.activities.steps.LockWaits;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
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
  private static final int MOST_CATCH_UPS = 10;

  private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(5);
  private static final Duration REST = Duration.ofMillis(250);

  /** A longer time without a catch-up, as under a throttle, leaves the shadow stale. */
  private static final Duration BREAK = Duration.ofSeconds(2);

  private final Copy copy;
  private final Applier rounds;
  private final Attempt attempt;
  private final TargetSession session;

  /** Since then the shadow has been close behind its source, without a break. */
  private Instant caughtUpAt = Instant.EPOCH;

  private Instant lastCatchUp = Instant.EPOCH;

  CutOver(Copy copy, Applier rounds) {
    this.copy = copy;
    this.rounds = rounds;
    attempt = copy.attempt();
    session = copy.fence().session();
  }

  Outcome run() {
    CopyTables tables = copy.tables();
    if (!tables.backward()) {
      ShadowTable.requireAsPlanned(session, tables.working(), attempt.plan());
    }
    tables.working().prepareKept(session);
    // Without statistics the first queries on the new table could pick bad plans.
    try (Watchdog watchdog =
        Watchdog.watch(attempt.target(), session, Watchdog.Limits.NONE, attempt::stopping)) {
      session.query("ANALYZE TABLE " + tables.shadow().quoted());
    }
    while (attempt.job().cutOverRequested()) {
      if (!getClose()) {
        continue;
      }
      Optional<String> obstacle = trySwap();
      if (obstacle.isEmpty()) {
        return Outcome.of(Kind.APPLIED);
      }
      Duration waited = attempt.waitForLock(Attempt.METADATA_LOCK, obstacle.get());
      if (waited.compareTo(attempt.job().lockTimeout()) >= 0) {
        holdForOperator(obstacle.get());
      } else {
        backOff(LockWaits.backOff(waited));
      }
    }
    attempt.stopWaitingFor(Set.of(Attempt.METADATA_LOCK));
    return Outcome.again(Duration.ZERO, "a manual cut-over");
  }

  private boolean getClose() {
    for (int tries = 0; tries < MOST_CATCH_UPS; tries++) {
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
    if (!rounds.catchUp(limit)) {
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
    try (TargetSession second = attempt.target().connect()) {
      Swap swap = new Swap(copy, rounds, second);
      swap.rehearse();
      Optional<String> holder = MetadataLocks.awaitGap(second, names).or(() -> oldSnapshot(second));
      if (holder.isPresent()) {
        return holder;
      }
      // What was written while it looked for a gap is better synced before the lock.
      Instant checkedUpTo = caughtUpAt;
      boolean close = catchUp(REST);
      attempt.refresh();
      attempt.checkStop();
      holder = MetadataLocks.awaitGap(second, names);
      if (holder.isEmpty() && caughtUpAt.isAfter(checkedUpTo)) {
        holder = oldSnapshot(second);
      }
      if (holder.isPresent() || (close && attempt.job().cutOverRequested() && swap.run())) {
        return holder;
      }
      return Optional.of(
          "The swap of " + table + " did not fit in its time, as the table or the server is busy");
    }
  }

  /** A snapshot from before the copy gets MySQL's error 1412, as after its own ALTER. */
  private Optional<String> oldSnapshot(TargetSession on) {

    Instant from =
        attempt.isRevert()
            ? attempt.original().startedAt()
            : requireNonNull(attempt.job().startedAt());
    return Snapshots.openedBetween(on, from, caughtUpAt)
        .map(
            holder ->
                holder + ", and would see only a part of the new " + copy.tables().source().name());
  }

  private void backOff(Duration time) {
    for (long rests = Math.max(1, time.dividedBy(REST)); rests > 0; rests--) {
      attempt.rest(REST);
      catchUp(REST);
    }
  }

  private void holdForOperator(String obstacle) {
    String message =
        "No swap within "
            + attempt.job().lockTimeout().toSeconds()
            + " s. "
            + obstacle
            + ". Ask for a cut-over to try again";
    attempt.update(
        job -> {
          job.requestCutOver(false);
          job.stopWantingLock();
          job.waitFor(ErrorCode.LOCK_TIMEOUT.name(), message);
          job.note(OpenJob.SYSTEM, "lock-timeout", message);
        });
  }
}
