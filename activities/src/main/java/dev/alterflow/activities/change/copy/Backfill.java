package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.copy.Chunks.Chunk;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.JobOptions;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** The step {@code backfill}: copies the rows, chunk by chunk, between rounds. */
final class Backfill {
  /**
   * Changes are applied while the rate limit holds chunks back, and a new limit is seen this soon.
   */
  private static final Duration MAX_SLEEP = Duration.ofMillis(250);

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final Chunks chunks;

  /** Lowered while unique values move so fast that a larger chunk always meets one. */
  private int maxChunkRows = Integer.MAX_VALUE;

  private long lastStart = System.nanoTime();
  private long lastRows;

  Backfill(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
    supervisor = copy.supervisor();
    chunks = new Chunks(copy, applier);
  }

  void run() {
    clearRemaining();
    applier.fillMirrors();
    if (copy.checkpoint().lastKey() == null) {
      findLastKey();
    }
    while (copy.checkpoint().phase() == Phase.BACKFILL) {
      // Changes come first: if they pile up, the log could be purged under the copy.
      if (applier.round() >= Applier.MAX_KEYS) {
        continue;
      }
      JobOptions options = supervisor.options();
      long limit = requireNonNullElse(options.maxRowsPerSecond(), 0L);
      long budget = limit == 0 ? Long.MAX_VALUE : Math.max(1, limit / 2);
      // Rows that were copied under a higher limit must not delay the next chunk for long.
      long early =
          limit == 0
              ? 0
              : lastStart + Math.min(lastRows, budget) * 1_000_000_000 / limit - System.nanoTime();
      if (early > 0) {
        supervisor.sleep(Duration.ofNanos(Math.min(early, MAX_SLEEP.toNanos())));
      }
      if (early <= MAX_SLEEP.toNanos()) {
        copyChunks(requireNonNullElse(options.batchSize(), chunks.rows()), budget);
      }
    }
  }

  private void copyChunks(int wantedSize, long budget) {
    int size = (int) Math.min(Math.min(wantedSize, maxChunkRows), budget);
    int count = (int) Math.min(chunks.perRound(), budget / size);
    lastStart = System.nanoTime();
    lastRows = (long) size * count;
    supervisor.reach("before-chunks");
    List<Chunk<OptionalLong>> copied =
        chunks.run(
            applier.mapping().sourceKey(),
            count,
            size,
            (worker, range) -> worker.sync().copyFresh(range));
    supervisor.reach("after-chunks");
    long rows = 0;
    for (Chunk<OptionalLong> chunk : copied) {
      // A duplicate may only be a stale row of the shadow. Resolving it touches other rows, so it
      // runs alone.
      OptionalLong result =
          chunk.result().isPresent()
              ? chunk.result()
              : applier
                  .workers()
                  .run(worker -> worker.sync().syncRange(chunk.range(), applier::defer));
      if (result.isEmpty()) {
        clearRemaining();
        maxChunkRows = Math.max(1, size / 2);
        return;
      }
      rows += result.getAsLong();
    }
    maxChunkRows = (int) Math.min(Integer.MAX_VALUE, 2L * maxChunkRows);
    copy.advance(Chunks.end(copied), rows);
  }

  /**
   * Fixes where the backfill ends. Otherwise it would chase the table's end for ever, when rows are
   * appended faster than it may copy them.
   */
  private void findLastKey() {
    TargetSession session = copy.fence().session();
    try (Watchdog watchdog =
        Watchdog.watch(copy.target(), session, Watchdog.Limits.NONE, supervisor::shouldStop)) {
      applier.mapping().sourceKey().last(session).ifPresent(copy::endBackfillAt);
    } catch (MySqlException e) {
      supervisor.checkStop();
      throw e;
    }
  }

  /** Changes to rows that are yet to be copied are ignored, so a row left there would go stale. */
  private void clearRemaining() {
    supervisor.between(
        "clear",
        () ->
            applier
                .workers()
                .run(
                    worker -> {
                      worker.sync().clear(copy.checkpoint().remaining());
                      return worker;
                    }));
  }
}
