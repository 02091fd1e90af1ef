package dev.alterflow.activities.change.copy;

import com.google.common.primitives.Ints;
import dev.alterflow.activities.change.copy.Workers.Worker;
import dev.alterflow.activities.mysql.Capacity;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.key.KeyRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides how large a copy's chunks are, on how many connections they run, and when. */
final class Chunks implements AutoCloseable {
  /**
   * The binary log takes one transaction at a time, so the application's commits wait while a
   * chunk's rows are written to it. And a chunk that is compared has to fit in the join's buffer.
   */
  private static final Duration SHORT_DURATION = Duration.ofMillis(60);

  /** Saves a tenth of a backfill's time, while nobody writes the table and no other copy waits. */
  private static final Duration LONG_DURATION = Duration.ofMillis(250);

  /**
   * Where every commit is slow, smaller chunks would not be quicker. They shrink only past this.
   */
  private static final Duration MAX_DURATION = Duration.ofMillis(500);

  private static final int MAX_ROWS = 100_000;
  private static final int MAX_FIRST_ROWS = 2000;

  /** Keeps the first chunk of a table of large rows from being a huge transaction. */
  private static final long FIRST_BYTES = 2 << 20;

  private final Copy copy;
  private final Capacity.Share share;
  private final long rowBytes;
  private final int firstRows;

  private volatile int rows;
  private volatile boolean mayBeLong;

  /** Lowered after a chunk that was too large to succeed. Changed only between rounds. */
  private volatile int maxRows = Integer.MAX_VALUE;

  Chunks(Copy copy) {
    this.copy = copy;
    Catalog.Size size = Catalog.size(copy.fence().session(), copy.tables().source().name());
    rowBytes = Math.max(1, size.dataBytes() / Math.max(1, size.rows()));
    firstRows = Ints.constrainToRange((int) (FIRST_BYTES / rowBytes), 10, MAX_FIRST_ROWS);
    rows = firstRows;
    share = copy.target().capacity().join();
  }

  long rowBytes() {
    return rowBytes;
  }

  /** The size that would take about the right time. */
  int rows() {
    return Math.min(rows, maxRows);
  }

  /** Forgets the size that was learnt, as the next chunks are of another table. */
  void reset() {
    rows = firstRows;
  }

  void allowLong(boolean allowed) {
    mayBeLong = allowed;
  }

  int maxRows() {
    return maxRows;
  }

  /** Keeps the next chunks smaller than one of that size, which has failed. */
  void shrink(int failedRows) {
    maxRows = Math.max(1, failedRows / 2);
  }

  void regrow() {
    maxRows = Ints.saturatedCast(2L * maxRows);
  }

  int connections() {
    Integer threads = threads();
    return threads != null ? threads : share.connections();
  }

  /**
   * Runs a chunk of up to that size when the target has room for it, and learns from its time. A
   * job that sets {@code threads} gets them, and does not wait.
   */
  <T> T run(int size, Supplier<T> chunk) {
    return threads() != null ? timed(size, chunk) : share.inTurn(() -> timed(size, chunk));
  }

  /** Runs one round, with the same work on each connection. */
  void inRound(Workers workers, BiConsumer<Worker, Round> work) {
    long tableRows = Math.max(copy.checkpoint().rows(), copy.tables().rowsEstimated());
    long connections = Math.min(connections(), 1 + tableRows / rows());
    Round round = new Round();
    List<Future<Worker>> running = new ArrayList<>();
    for (int i = 0; i < connections; i++) {
      running.add(
          workers.start(
              i,
              worker -> {
                work.accept(worker, round);
                return worker;
              }));
    }
    running.forEach(workers::await);
    report(round);
  }

  /** Works on the cursor's chunks until they or the round end, or the work returns false. */
  void walk(Round round, ChunkCursor cursor, TargetSession session, Predicate<KeyRange> work) {
    round.repeat(
        () -> {
          int size = rows();
          round.count(size);
          return run(
              size,
              () ->
                  cursor.next(session, size).filter(chunk -> work.test(chunk.range())).isPresent());
        });
  }

  /** Tells the target's capacity what a round achieved that no rate limit held back. */
  void report(Round round) {
    if (threads() == null) {
      share.report(round.started(), round.rows());
    }
  }

  @Override
  public void close() {
    share.close();
  }

  private @Nullable Integer threads() {
    return copy.supervisor().options().threads();
  }

  private <T> T timed(int size, Supplier<T> chunk) {
    long started = System.nanoTime();
    T result = chunk.get();
    double rowsPerNano = (double) size / Math.max(1, System.nanoTime() - started);
    double least = Math.min(firstRows, rowsPerNano * MAX_DURATION.toNanos());
    Duration wanted = mayBeLong && share.isAlone() ? LONG_DURATION : SHORT_DURATION;
    double ideal = Math.max(least, rowsPerNano * wanted.toNanos());
    rows = Ints.constrainToRange((int) Math.min(2.0 * size, ideal), 1, MAX_ROWS);
    return result;
  }
}
