package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.check.UnloggedWrites;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a copy stands. Every change before {@code position} to a row that is copied is in the
 * shadow, except to the rows of {@code deferred}.
 *
 * @param frontier the key up to which all rows are copied during the backfill, or verified during
 *     verification; null at the start of each
 * @param lastKey where the backfill ends; null outside it. Rows with later keys are newer than the
 *     backfill, and come from the log.
 * @param stripes the ranges that the backfill has yet to copy, in key order. If this is null, as in
 *     a checkpoint of Alterflow 0.1.0, it is all from the frontier to the last key.
 * @param deferred rows that were taken out of the shadow to let a unique value move
 * @param builds the statements that add the indexes which the shadow was made without
 * @param restarts how often the copy has lost its place in the log and started again
 * @param trust null in a checkpoint that Alterflow 0.1.0 wrote
 * @param mirrors null unless foreign keys cascade into the table
 */
record Checkpoint(
    Phase phase,
    LogPosition position,
    @Nullable Key frontier,
    @Nullable Key lastKey,
    @Nullable List<KeyRange> stripes,
    long rows,
    List<Key> deferred,
    List<String> builds,
    int restarts,
    @Nullable Trust trust,
    @Nullable MirrorState mirrors) {
  /** In order. Stored checkpoints hold these names. */
  enum Phase {
    PREPARE,
    BACKFILL,
    BUILD,
    VERIFY,
    /** The second pass of a verification, if the two tables sort their keys differently. */
    VERIFY_SURPLUS,
    FOLLOW;

    /** Returns the phase whose step does this one's work. */
    Phase step() {
      return this == VERIFY_SURPLUS ? VERIFY : this;
    }
  }

  /** Whether all rows must be compared a second time before the swap. */
  enum Recheck {
    /** Only if a session has turned its binary logging off, which the cut-over finds out. */
    IF_UNLOGGED,
    DUE,
    /** It was begun for the cut-over that is now requested. */
    BEGUN
  }

  /**
   * What tells whether the log has shown every write to the copy's tables.
   *
   * @param markedFrom from here on, an unmarked write to a working table is from outside
   * @param logging reveals whether the server has applied writes without logging them since
   */
  record Trust(
      LogPosition markedFrom, Recheck recheck, UnloggedWrites.@Nullable Baseline logging) {}

  static Checkpoint start(Phase phase, LogPosition position, long rows, List<String> builds) {
    Trust trust = new Trust(position, Recheck.IF_UNLOGGED, null);
    return new Checkpoint(
        phase, position, null, null, null, rows, List.of(), builds, 0, trust, null);
  }

  /** The keys that the shadow has rows for. */
  List<KeyRange> copied() {
    if (phase != Phase.BACKFILL) {
      return KeyRange.WHOLE_TABLE;
    }
    List<KeyRange> ranges = new ArrayList<>();
    Key after = null;
    for (KeyRange gap : uncopied()) {
      if (gap.after() != null && !gap.after().equals(after)) {
        ranges.add(new KeyRange(after, gap.after()));
      }
      after = gap.upTo();
    }
    if (after != null) {
      ranges.add(new KeyRange(after, null));
    }
    return ranges;
  }

  /** The keys that the backfill has yet to copy, in order. */
  List<KeyRange> uncopied() {
    return stripes != null ? stripes : List.of(new KeyRange(frontier, lastKey));
  }

  Checkpoint synced(LogPosition upTo, Collection<Key> stillDeferred) {
    List<Key> keys = List.copyOf(stillDeferred);
    return new Checkpoint(
        phase, upTo, frontier, lastKey, stripes, rows, keys, builds, restarts, trust, mirrors);
  }

  Checkpoint withLastKey(Key key) {
    return new Checkpoint(
        phase, position, frontier, key, stripes, rows, deferred, builds, restarts, trust, mirrors);
  }

  Checkpoint withRestarts(int count) {
    return new Checkpoint(
        phase, position, frontier, lastKey, stripes, rows, deferred, builds, count, trust, mirrors);
  }

  Checkpoint withTrust(Trust now) {
    return new Checkpoint(
        phase, position, frontier, lastKey, stripes, rows, deferred, builds, restarts, now,
        mirrors);
  }

  Checkpoint withMirrors(@Nullable MirrorState now) {
    return new Checkpoint(
        phase, position, frontier, lastKey, stripes, rows, deferred, builds, restarts, trust, now);
  }

  /** Goes to the start of a phase. */
  Checkpoint at(Phase next) {
    return new Checkpoint(
        next, position, null, null, null, rows, deferred, builds, restarts, trust, mirrors);
  }

  Checkpoint withFrontier(Key key) {
    return new Checkpoint(
        phase, position, key, lastKey, stripes, rows, deferred, builds, restarts, trust, mirrors);
  }

  /** Ends the backfill if nothing is left. */
  Checkpoint backfilled(List<KeyRange> left, long moreRows) {
    Key upTo = left.isEmpty() ? null : left.get(0).after();
    Checkpoint moved =
        new Checkpoint(
            phase,
            position,
            upTo,
            lastKey,
            List.copyOf(left),
            rows + moreRows,
            deferred,
            builds,
            restarts,
            trust,
            mirrors);
    return left.isEmpty() ? moved.at(Phase.BUILD) : moved;
  }
}
