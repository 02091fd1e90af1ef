package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.copy.Chunks.Chunk;
import dev.alterflow.api.JobOptions;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** The step {@code backfill}: copies the rows, chunk by chunk, between rounds. */
final class Backfill {
  /**
   * Changes are applied while the rate limit holds chunks back, and a new limit is seen this soon.
   */
  private static final Duration LONGEST_REST = Duration.ofMillis(250);

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final Chunks chunks;

  /** Lowered while unique values move so fast that a larger chunk always meets one. */
  private int mostRows = Integer.MAX_VALUE;

  private long lastStart = System.nanoTime();
  private long lastRows;

  Backfill(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
    supervisor = copy.supervisor();
    chunks = new Chunks(copy, applier);
  }

  void run() {
    clearBeyondFrontier();
    while (copy.checkpoint().phase() == Phase.BACKFILL) {
      // Changes come first: if they pile up, the log could be purged under the copy.
      if (applier.round() >= Applier.MAX_KEYS) {
        continue;
      }
      JobOptions options = supervisor.options();
      long limit = requireNonNullElse(options.maxRowsPerSecond(), 0L);
      long budget = limit == 0 ? Long.MAX_VALUE : Math.max(1, limit / 2);
      // Rows that were copied under a higher limit are no debt.
      long early =
          limit == 0
              ? 0
              : lastStart + Math.min(lastRows, budget) * 1_000_000_000 / limit - System.nanoTime();
      if (early > 0) {
        supervisor.sleep(Duration.ofNanos(Math.min(early, LONGEST_REST.toNanos())));
      }
      if (early <= LONGEST_REST.toNanos()) {
        copyChunks(requireNonNullElse(options.batchSize(), chunks.rows()), budget);
      }
    }
  }

  private void copyChunks(int wantedSize, long budget) {
    int size = (int) Math.min(Math.min(wantedSize, mostRows), budget);
    int count = (int) Math.min(chunks.perRound(), budget / size);
    lastStart = System.nanoTime();
    lastRows = (long) size * count;
    supervisor.reach("before-chunks");
    List<Chunk<OptionalLong>> copied =
        chunks.run(count, size, (worker, range) -> worker.sync().copyFresh(range));
    supervisor.reach("after-chunks");
    long rows = 0;
    for (Chunk<OptionalLong> chunk : copied) {
      // A duplicate may be a passing one. Settling it touches other rows, so it runs alone.
      OptionalLong result =
          chunk.result().isPresent()
              ? chunk.result()
              : applier
                  .workers()
                  .run(worker -> worker.sync().syncRange(chunk.range(), applier::defer));
      if (result.isEmpty()) {
        clearBeyondFrontier();
        mostRows = Math.max(1, size / 2);
        return;
      }
      rows += result.getAsLong();
    }
    mostRows = (int) Math.min(Integer.MAX_VALUE, 2L * mostRows);
    copy.advance(Chunks.end(copied), rows);
  }

  /** Changes beyond the frontier are forgotten, so no row may be there. */
  private void clearBeyondFrontier() {
    supervisor.between(
        "clear",
        () ->
            applier
                .workers()
                .run(
                    worker -> {
                      worker.sync().clearBeyond(copy.checkpoint().frontier());
                      return worker;
                    }));
  }
}
