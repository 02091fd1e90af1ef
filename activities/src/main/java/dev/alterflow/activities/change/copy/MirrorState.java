package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.key.Key;
import org.jspecify.annotations.Nullable;

/**
 * The part of a checkpoint that tells of the mirrors, by which {@link Cascades} are followed.
 *
 * @param from where the log stood when they were made
 * @param ancestry the fingerprint of the tables and foreign keys that they were made for
 * @param filled how many of them are full
 * @param frontier the last key in the next one
 * @param again whether they have been full before
 */
record MirrorState(
    LogPosition from, String ancestry, int filled, @Nullable Key frontier, boolean again) {

  /** Moves the frontier; null is the end of a table. */
  MirrorState advanced(@Nullable Key upTo) {
    return new MirrorState(from, ancestry, upTo == null ? filled + 1 : filled, upTo, again);
  }

  /** Starts the fill anew, which adds the rows that were written without the log. */
  MirrorState toFillAgain() {
    return new MirrorState(from, ancestry, 0, null, true);
  }
}
