package dev.alterflow.activities.change.data;

import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.api.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a change to rows has committed. It is stored in the job's control row as JSON.
 *
 * @param after the last key that a batched statement has passed; null before its first chunk
 * @param last the table's last key at the start. Without it the walk could chase inserts for ever
 * @param rows how many rows it has walked
 * @param affected how many of those it has changed or deleted
 */
record DataCheckpoint(
    boolean complete, @Nullable Key after, @Nullable Key last, long rows, long affected) {
  static final DataCheckpoint START = new DataCheckpoint(false, null, null, 0, 0);
  static final DataCheckpoint COMPLETE = new DataCheckpoint(true, null, null, 0, 0);

  static Optional<DataCheckpoint> of(ControlRow row) {
    return Optional.ofNullable(row.checkpoint()).map(json -> Json.read(json, DataCheckpoint.class));
  }

  KeyRange remaining() {
    return new KeyRange(after, last);
  }

  /**
   * Returns the checkpoint after a chunk that ends at that key, or with null after the last one.
   */
  DataCheckpoint advancedTo(@Nullable Key end, long chunkRows, long chunkAffected) {
    return new DataCheckpoint(
        end == null, end == null ? last : end, last, rows + chunkRows, affected + chunkAffected);
  }
}
