package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.rows.Comparison;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.rows.RowSync;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.ChangeStream;
import dev.alterflow.activities.mysql.binlog.Changes;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.ParentChange;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the shadow in step with the source. A round takes the changed keys from the log, waits
 * until their commits are visible, and copies those rows afresh. The caller backfills or verifies
 * between rounds, so that no two writers of the shadow ever overlap.
 */
final class Applier implements AutoCloseable {
  /** Keeps a round to about a second, so that a pause is seen in time. */
  static final int MAX_KEYS = 10_000;

  /** Bounds the keys that are retried in each round while a duplicate keeps them out. */
  private static final int MAX_UNSYNCED = 100_000;

  /** How long a difference waits for the log reader to say whether it is just a newer write. */
  private static final Duration READER_TIMEOUT = Duration.ofSeconds(1);

  private final Copy copy;
  private final Supervisor supervisor;
  private final RowMapping mapping;
  private final ChangeStream stream;
  private final Workers workers;
  private final Waits waits;

  /** Null unless foreign keys cascade into the source. */
  private final @Nullable Cascades cascades;

  /** Taken from the stream but not synced, so the checkpoint's position stays before them. */
  private final Set<Key> unsynced = new LinkedHashSet<>();

  private final Set<Key> inserted = new HashSet<>();

  /** Rows that must be in the next round: taken out of the shadow, or perhaps hit by a cascade. */
  private final Set<Key> postponed = new HashSet<>();

  private final LogPosition start;

  private boolean hasRun;

  private boolean sharesWorker = true;
  private long keysSynced;

  /** Whether triggers write the shadow. A sync of ours could then deadlock with the application. */
  private boolean bridged;

  Applier(Copy copy) {
    this.copy = copy;
    supervisor = copy.supervisor();
    start = copy.checkpoint().position();
    mapping = copy.tables().mapping(copy.fence().session());
    workers = new Workers(copy, mapping);
    cascades = copy.checkpoint().mirrors() == null ? null : new Cascades(copy, mapping, workers);
    stream =
        ChangeStream.open(
            copy.target(),
            copy.tables().source(),
            mapping.sourceKey(),
            copy.checkpoint().position(),
            copy.tables().ownWrites(copy.trust().markedFrom()),
            copy.tables().laterSwaps(),
            cascades == null ? null : cascades.parents());

    waits = new Waits(copy);
  }

  RowMapping mapping() {
    return mapping;
  }

  ChangeStream stream() {
    return stream;
  }

  Workers workers() {
    return workers;
  }

  /** Grows whenever a change is synced, and so whenever the shadow had lagged. */
  long keysSynced() {
    return keysSynced;
  }

  /** From now on changed rows are only compared, and one that differs ends the attempt. */
  void trustTheBridge() {
    bridged = true;
    sharesWorker = false;
  }

  /** Runs one round, once the throttle allows it. Returns the number of keys that it had. */
  int round() {
    waits.awaitThrottle(sharesWorker && canResume(), bridged);
    supervisor.reach("before-round");
    hasRun = true;
    boolean unsettled = !unsynced.isEmpty();
    LogPosition position = take();
    int keys = taken();
    waits.showBacklog(unsettled || keys >= MAX_KEYS || (cascades != null && cascades.hasBacklog()));
    // An event reaches the reader before its commit is visible. This commit waits for all of them.
    copy.save();
    if (cascades != null) {
      unsynced.addAll(cascades.trace(unsynced));
    }
    boolean done = unsynced.isEmpty() || (bridged ? confirmBridge() : sync());
    if (cascades != null) {
      cascades.finish(done);
    }
    if (done) {
      copy.synced(position, postponed);
      unsynced.clear();
      inserted.clear();
    }
    return keys;
  }

  /** Fills the mirrors, if there are any. They must be full before a row is copied or verified. */
  void fillMirrors(Chunks chunks) {
    while (cascades != null && !cascades.areFull()) {
      if (round() < MAX_KEYS) {
        cascades.fillNext(chunks);
      }
    }
  }

  /** Runs rounds until all that is in the log now is synced. Returns false if time ran out. */
  boolean catchUp(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    LogPosition end = BinaryLog.end(copy.fence().session());
    do {
      boolean read = stream.awaitPosition(end, Duration.ofMillis(200));
      if (round() < MAX_KEYS && read && settled()) {
        return true;
      }
    } while (System.nanoTime() - deadline < 0);
    return false;
  }

  /** Catches up without giving way to other jobs, as no new reader may get the same log again. */
  void catchUpKeepingWorker() {
    sharesWorker = false;
    boolean caughtUp;
    do {
      caughtUp = catchUp(Waits.LONG_BACKLOG); // Each round stops if the job is paused or cancelled.
    } while (!caughtUp);
  }

  /**
   * Syncs all changes while the table is locked. Every writer has then committed, so all of them
   * are visible. Returns false if something is left for an ordinary round.
   *
   * <p>That holds for cascades too, with no lock on the parents: a statement that can cascade into
   * a table takes a metadata lock on it, and keeps that until its commit.
   */
  boolean drain(RowSync sync, Comparison comparison) {
    LogPosition position = take();
    if (stream.pending() > 0 || stream.holdsPrepared()) {
      return false;
    }
    if (cascades != null) {
      Optional<Set<Key>> cascaded = cascades.preview(List.of(), Set.of(), copy.fence().session());
      if (cascaded.isEmpty()) {
        return false;
      }
      unsynced.addAll(cascaded.get());
    }
    Consumer<Collection<Key>> refuse =
        keys -> {
          throw new Stopped("rows would have to leave the shadow under the lock");
        };
    if (bridged) {
      requireNone(compare(sync, comparison));
    } else if (!unsynced.isEmpty()) {
      keysSynced += unsynced.size();
      if (!sync.syncKeys(unsynced, inserted, KeyRange.WHOLE_TABLE, refuse)) {
        return false;
      }
      if (checksFit()) {
        requireFit(comparison.differences(unsynced).keys());
      }
    }
    // The mirrors have not seen these changes. If no swap follows, the next round takes them again.
    if (cascades == null) {
      copy.synced(position, List.of());
      unsynced.clear();
      inserted.clear();
    }
    return true;
  }

  /**
   * Whether this attempt can stop without wasting its work. The position moves only between
   * transactions, so attempts that each stopped inside a huge one would never get past it.
   */
  boolean canResume() {
    return !hasRun || !copy.checkpoint().position().equals(start);
  }

  /** Whether every key that was taken is in the shadow. */
  boolean settled() {
    return unsynced.isEmpty()
        && copy.checkpoint().deferred().isEmpty()
        && (cascades == null || cascades.settled());
  }

  /**
   * Stores keys in the checkpoint, so that a later round copies their rows even after a crash. A
   * row that is deleted from the shadow needs this, as the log may never mention it again.
   */
  void defer(Collection<Key> keys) {
    Checkpoint checkpoint = copy.checkpoint();
    copy.synced(
        checkpoint.position(), Sets.union(Set.copyOf(checkpoint.deferred()), Set.copyOf(keys)));
    copy.save();
  }

  /**
   * Returns those of the differences, seen since the last round, that no newer write explains; or
   * nothing if the reader is too far behind to tell. A write that a comparison saw is in the log.
   */
  Optional<Set<Key>> unexplained(Set<Key> differences) {
    if (differences.isEmpty()) {
      return Optional.of(differences);
    }
    if (!stream.awaitPosition(BinaryLog.end(copy.fence().session()), READER_TIMEOUT)) {
      return Optional.empty();
    }
    Set<Key> unlogged = differences.stream().filter(key -> !stream.isPending(key)).collect(toSet());
    if (cascades == null || unlogged.isEmpty()) {
      return Optional.of(unlogged);
    }
    Optional<Set<Key>> cascaded = cascades.preview(stream.pendingOfParents(), unlogged, null);
    if (cascaded.isEmpty()) {
      return Optional.empty();
    }
    // A preview names more rows than a round will, and none of these may be left different.
    Set<Key> explained = Sets.intersection(unlogged, cascaded.get());
    if (!explained.isEmpty()) {
      postponed.addAll(explained);
      defer(explained);
    }
    return Optional.of(Set.copyOf(Sets.difference(unlogged, explained)));
  }

  /** Whether the server or a replica needs the copy to wait, which the job then shows. */
  boolean throttled() {
    return waits.throttled();
  }

  @Override
  public void close() {
    try (stream;
        waits) {
      workers.close();
    }
  }

  /** Returns false if the same keys must be given another round. */
  private boolean sync() {
    List<KeyRange> copied =
        mapping.reordersKeys() ? KeyRange.WHOLE_TABLE : copy.checkpoint().copied();
    // The backfill starts after the mirrors. A row synced sooner could miss a cascade.
    if (copied.isEmpty()
        || (missesCascades() && copy.checkpoint().phase() == Checkpoint.Phase.BACKFILL)) {
      return true;
    }
    keysSynced += unsynced.size();
    supervisor.reach("before-sync");
    Consumer<Collection<Key>> beforeEviction =
        evicted -> {
          postponed.addAll(evicted);
          defer(evicted);
        };
    boolean settled =
        workers.run(worker -> worker.sync().syncKeys(unsynced, inserted, copied, beforeEviction));
    supervisor.reach("after-sync");
    return settled && fitBackwards();
  }

  /** Returns false if it cannot tell yet whether the bridge has repeated every change. */
  private boolean confirmBridge() {
    Optional<Set<Key>> missed =
        unexplained(workers.run(worker -> compare(worker.sync(), worker.comparison())));
    missed.ifPresent(this::requireNone);
    return missed.isPresent();
  }

  private LogPosition take() {
    unsynced.addAll(copy.checkpoint().deferred());
    postponed.clear();
    Changes changes = stream.take(Ints.constrainToRange(MAX_UNSYNCED - taken(), 1, MAX_KEYS));
    for (Key key : changes.keys()) {
      ParentChange.from(key)
          .ifPresentOrElse(change -> requireNonNull(cascades).add(change), () -> unsynced.add(key));
    }
    inserted.addAll(changes.inserted());
    return changes.position();
  }

  private int taken() {
    return unsynced.size() + (cascades == null ? 0 : cascades.waiting());
  }

  private Set<Key> compare(RowSync sync, Comparison comparison) {
    sync.forgetStashed(inserted);
    return comparison.differences(unsynced).keys();
  }

  private void requireNone(Set<Key> missed) {
    if (!missed.isEmpty()) {
      throw new Bridge.MissedWrite();
    }
  }

  private boolean missesCascades() {
    return cascades != null && cascades.isFirstFill();
  }

  /** While a cascade could pass for a misfit, the check is left to the verification. */
  private boolean checksFit() {
    return copy.tables().refusesRounding()
        && mapping.converts()
        && !unsynced.isEmpty()
        && !missesCascades();
  }

  /** The old type may round a newer value without an error, and a revert must lose nothing. */
  private boolean fitBackwards() {
    if (!checksFit()) {
      return true;
    }
    Set<Key> differences = workers.run(worker -> worker.comparison().differences(unsynced).keys());
    Optional<Set<Key>> unexplained =
        unexplained(Sets.difference(differences, Set.copyOf(postponed)));
    unexplained.ifPresent(this::requireFit);
    return unexplained.isPresent();
  }

  private void requireFit(Set<Key> changed) {
    if (!changed.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.DATA_DOES_NOT_FIT,
          "Cannot revert "
              + copy.tables().source().name()
              + ": the old definition cannot hold the row with "
              + mapping.sourceKey().describe(changed.iterator().next())
              + " exactly. Correct the row, then revert again");
    }
  }
}
