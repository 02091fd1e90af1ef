package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.check.UnloggedWrites;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a copy stands. Every change before {@code position} to a row that is copied is in the
 * shadow, except to the rows of {@code deferred}.
 *
 * @param frontier the last key copied during the backfill, or the last one verified during
 *     verification; null at the start of each
 * @param deferred rows that were taken out of the shadow to let a unique value move
 * @param builds the statements that add the indexes which the shadow was made without
 * @param logging reveals whether the server has applied writes without logging them since; null at
 *     first
 */
record Checkpoint(
    Phase phase,
    LogPosition position,
    @Nullable Key frontier,
    long rows,
    List<Key> deferred,
    List<String> builds,
    UnloggedWrites.@Nullable Baseline logging) {
  /** In order. Stored checkpoints hold these names. */
  enum Phase {
    BACKFILL,
    BUILD,
    VERIFY,
    FOLLOW
  }

  static Checkpoint start(Phase phase, LogPosition position, long rows, List<String> builds) {
    return new Checkpoint(phase, position, null, rows, List.of(), builds, null);
  }

  /** The keys that the shadow has rows for; empty before the first chunk. */
  Optional<KeyRange> copied() {
    if (phase != Phase.BACKFILL) {
      return Optional.of(KeyRange.ALL);
    }
    return frontier == null ? Optional.empty() : Optional.of(new KeyRange(null, frontier));
  }

  Checkpoint synced(LogPosition upTo, Collection<Key> stillDeferred) {
    return new Checkpoint(phase, upTo, frontier, rows, List.copyOf(stillDeferred), builds, logging);
  }

  Checkpoint withLogging(UnloggedWrites.Baseline now) {
    return new Checkpoint(phase, position, frontier, rows, deferred, builds, now);
  }

  /** Moves the frontier; null is the table's end, which ends the phase. */
  Checkpoint advanced(@Nullable Key upTo, long moreRows) {
    Phase next =
        upTo != null
            ? phase
            : switch (phase) {
              case BACKFILL -> Phase.BUILD;
              case BUILD -> Phase.VERIFY;
              case VERIFY, FOLLOW -> Phase.FOLLOW;
            };
    return new Checkpoint(next, position, upTo, rows + moreRows, deferred, builds, logging);
  }
}
