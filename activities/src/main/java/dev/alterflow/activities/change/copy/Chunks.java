package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.IntMath;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Cuts the table into chunks of about half a second, and runs a round of them in parallel. */
final class Chunks {
  private static final int DEFAULT_THREADS = 4;
  private static final Duration TARGET_DURATION = Duration.ofMillis(500);

  /** Threads idle at the end of a round, but longer rounds would make progress stale. */
  private static final int CHUNKS_PER_THREAD = 2;

  private static final int MAX_ROWS = 200_000;
  private static final int MAX_FIRST_ROWS = 4000;

  /** Keeps the first chunk of a table of large rows from being a huge transaction. */
  private static final long FIRST_BYTES = 4 << 20;

  /** One chunk and its result. {@code last} is true of the one that ends the phase. */
  record Chunk<T>(KeyRange range, boolean last, T result) {}

  private final Copy copy;
  private final Applier applier;
  private int rows;

  Chunks(Copy copy, Applier applier) {
    this.copy = copy;
    this.applier = applier;
    Catalog.Size size = Catalog.size(copy.fence().session(), copy.tables().source().name());
    long rowBytes = Math.max(1, size.dataBytes() / Math.max(1, size.rows()));
    rows = (int) Math.max(10, Math.min(MAX_FIRST_ROWS, FIRST_BYTES / rowBytes));
  }

  /** The size that would take about half a second. */
  int rows() {
    return rows;
  }

  void shrink() {
    rows = Math.max(1, rows / 4);
  }

  /** How many chunks make a full round. */
  int perRound() {
    return threads() * CHUNKS_PER_THREAD;
  }

  private int threads() {
    return requireNonNullElse(copy.supervisor().options().threads(), DEFAULT_THREADS);
  }

  /** Runs up to {@code count} chunks from the frontier on. */
  <T> List<Chunk<T>> run(
      RowKey key, int count, int size, BiFunction<Workers.Worker, KeyRange, T> work) {
    long started = System.nanoTime();
    int threads = threads();
    List<Chunk<Future<T>>> running = new ArrayList<>();
    KeyRange remaining = copy.checkpoint().remaining();
    Key boundary;
    do {
      boundary = key.boundary(copy.fence().session(), remaining, size).orElse(null);
      KeyRange range = boundary == null ? remaining : new KeyRange(remaining.after(), boundary);
      Future<T> result =
          applier.workers().start(running.size() % threads, worker -> work.apply(worker, range));
      running.add(new Chunk<>(range, boundary == null, result));
      remaining = new KeyRange(boundary, remaining.upTo());
    } while (boundary != null && running.size() < count);
    List<Chunk<T>> chunks =
        running.stream()
            .map(
                chunk ->
                    new Chunk<>(
                        chunk.range(), chunk.last(), applier.workers().await(chunk.result())))
            .toList();
    int perThread = IntMath.divide(chunks.size(), threads, RoundingMode.CEILING);
    double ideal =
        (double) size
            * perThread
            * TARGET_DURATION.toNanos()
            / Math.max(1, System.nanoTime() - started);
    rows = (int) Math.max(1, Math.min(MAX_ROWS, Math.min(3.0 * size, ideal)));
    return chunks;
  }

  /** Returns the frontier after these chunks, or null if they end the phase. */
  static @Nullable Key end(List<? extends Chunk<?>> chunks) {
    Chunk<?> chunk = chunks.get(chunks.size() - 1);
    return chunk.last() ? null : chunk.range().upTo();
  }
}
