package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.copy.Chunks.Chunk;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.api.JobOptions;
import dev.alterflow.workflows.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** The step {@code backfill}: copies the rows, chunk by chunk, between rounds. */
final class Backfill {
  /** Applier go on while the rate limit holds chunks back, and a new limit is seen this soon. */
  private static final Duration LONGEST_REST = Duration.ofMillis(250);

  private final Copy copy;
  private final Applier rounds;
  private final Attempt attempt;
  private final Chunks chunks;

  /** Lowered while unique values move so fast that a larger chunk always meets one. */
  private int mostRows = Integer.MAX_VALUE;

  private long lastStart = System.nanoTime();
  private long lastRows;

  Backfill(Copy copy, Applier rounds) {
    this.copy = copy;
    this.rounds = rounds;
    attempt = copy.attempt();
    chunks = new Chunks(copy, rounds);
  }

  Outcome run() {
    clearBeyondFrontier();
    while (copy.checkpoint().phase() == Phase.BACKFILL) {
      // Changes come first: if they pile up, the log could be purged under the copy.
      if (rounds.round() >= Applier.MOST_KEYS) {
        continue;
      }
      JobOptions options = attempt.job().options();
      long limit = requireNonNullElse(options.maxRowsPerSecond(), 0L);
      long budget = limit == 0 ? Long.MAX_VALUE : Math.max(1, limit / 2);
      // Rows that were copied under a higher limit are no debt.
      long early =
          limit == 0
              ? 0
              : lastStart + Math.min(lastRows, budget) * 1_000_000_000 / limit - System.nanoTime();
      if (early > 0) {
        attempt.rest(Duration.ofNanos(Math.min(early, LONGEST_REST.toNanos())));
      }
      if (early <= LONGEST_REST.toNanos()) {
        copyChunks(requireNonNullElse(options.batchSize(), chunks.rows()), budget);
      }
    }
    return Outcome.of(Outcome.Kind.DONE);
  }

  private void copyChunks(int wantedSize, long budget) {
    int size = (int) Math.min(Math.min(wantedSize, mostRows), budget);
    int count = (int) Math.min(chunks.perRound(), budget / size);
    lastStart = System.nanoTime();
    lastRows = (long) size * count;
    attempt.reach("before-chunks");
    List<Chunk<OptionalLong>> copied =
        chunks.run(count, size, (worker, range) -> worker.sync().copyFresh(range));
    attempt.reach("after-chunks");
    long rows = 0;
    for (Chunk<OptionalLong> chunk : copied) {
      // A duplicate may be a passing one. Settling it touches other rows, so it runs alone.
      OptionalLong result =
          chunk.result().isPresent()
              ? chunk.result()
              : rounds
                  .workers()
                  .run(worker -> worker.sync().syncRange(chunk.range(), rounds::defer));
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
    attempt.between(
        "clear",
        () ->
            rounds
                .workers()
                .run(
                    worker -> {
                      worker.sync().clearBeyond(copy.checkpoint().frontier());
                      return worker;
                    }));
  }
}
