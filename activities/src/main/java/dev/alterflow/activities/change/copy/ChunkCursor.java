package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands a table's chunks out in key order, to several connections. */
final class ChunkCursor {
  /** The last chunk of the table has no upper end. */
  record Chunk(long number, KeyRange range) {
    boolean isLast() {
      return range.upTo() == null;
    }
  }

  private final RowKey key;

  // Guarded by this.
  private @Nullable Key frontier;
  private long count;
  private boolean ended;

  /** Starts after that key, or with null at the start of the table. */
  ChunkCursor(RowKey key, @Nullable Key frontier) {
    this.key = key;
    this.frontier = frontier;
  }

  /** Returns nothing once the last chunk is out. */
  synchronized Optional<Chunk> next(TargetSession session, int rows) {
    if (ended) {
      return Optional.empty();
    }
    Key end;
    try {
      end = key.boundary(session, new KeyRange(frontier, null), rows).orElse(null);
    } finally {
      // A worker's session does not commit by itself, and a comparison starts its own transaction.
      session.execute("COMMIT");
    }
    Chunk chunk = new Chunk(count++, new KeyRange(frontier, end));
    frontier = end;
    ended = end == null;
    return Optional.of(chunk);
  }

  /** Where the latest chunk ends. Null is the table's end, or its start if no chunk is out. */
  synchronized @Nullable Key frontier() {
    return frontier;
  }
}
