package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.copy.Workers.Worker;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.JobOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The step {@code backfill}: copies the rows, chunk by chunk, between syncs. Each connection works
 * through a stripe, a long run of keys of its own. Connections that took turns along the key would
 * leave half-used extents at every turn, and a table an eighth larger.
 */
final class Backfill {
  /**
   * Changes are applied while the rate limit holds chunks back, and a new limit is seen this soon.
   */
  private static final Duration MAX_SLEEP = Duration.ofMillis(250);

  /** A stripe's end is found by reading up to it, and it should stay cached until it is copied. */
  private static final long MAX_STRIPE_BYTES = 128 << 20;

  private static final int MAX_STRIPE_ROWS = 1_000_000;

  /** A stripe of fewer chunks is not worth another connection. */
  private static final int MIN_STRIPE_CHUNKS = 2;

  /** A job with a {@code batchSize} has rounds of this many chunks on each connection. */
  private static final int BATCHES_PER_ROUND = 2;

  private final Copy copy;
  private final Applier applier;
  private final Supervisor supervisor;
  private final Chunks chunks;
  private final RowKey key;

  private long lastStart = System.nanoTime();
  private long lastRows;

  Backfill(Copy copy, Applier applier, Chunks chunks) {
    this.copy = copy;
    this.applier = applier;
    this.chunks = chunks;
    supervisor = copy.supervisor();
    key = applier.mapping().sourceKey();
  }

  void run() {
    clearUncopied();
    applier.fillMirrors(chunks);
    if (copy.checkpoint().lastKey() == null && copy.checkpoint().stripes() == null) {
      findLastKey();
    }
    while (copy.checkpoint().phase() == Phase.BACKFILL) {
      // Changes come first: if they pile up, the log could be purged under the copy.
      int changedKeys = applier.round();
      chunks.allowLong(changedKeys == 0);
      if (changedKeys >= Applier.MAX_KEYS) {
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
        copyRound(options.batchSize(), budget);
      }
    }
  }

  private void copyRound(@Nullable Integer batchSize, long budget) {
    int size = chunkRows(batchSize, budget);
    int connections = (int) Math.min(chunks.connections(), budget / size);
    long allowance = budget / connections;
    if (batchSize != null) {
      allowance = Math.min(allowance, (long) BATCHES_PER_ROUND * size);
    }
    supervisor.reach("before-chunks");
    Round round = new Round();
    List<KeyRange> uncopied = new ArrayList<>(copy.checkpoint().uncopied());
    List<Future<Stripe>> running = new ArrayList<>();
    for (int i = 0; i < Math.min(connections, uncopied.size()); i++) {
      if (i == uncopied.size() - 1 && i < connections - 1) {
        uncopied.addAll(split(uncopied.remove(i), connections, size));
      }
      Stripe stripe = new Stripe(uncopied.get(i), batchSize, allowance);
      running.add(applier.workers().start(i, worker -> stripe.copy(worker, round)));
    }
    List<Stripe> stripes = running.stream().map(applier.workers()::await).toList();
    supervisor.reach("after-chunks");
    if (round.rows() < budget / 2) {
      chunks.report(round);
    }
    lastStart = round.started();
    lastRows = round.rows();
    finish(stripes, uncopied.subList(stripes.size(), uncopied.size()));
  }

  /** Resolves the duplicates that a round has met, and moves the checkpoint past its chunks. */
  private void finish(List<Stripe> stripes, List<KeyRange> untouched) {
    // A duplicate may only be a stale row of the shadow. Resolving it touches other rows, so it
    // runs alone, and only once the checkpoint says that those rows are to be kept in step.
    record(stripes, untouched);
    for (Stripe stripe : stripes) {
      KeyRange chunk = stripe.refused;
      if (chunk != null) {
        OptionalLong rows =
            applier.workers().run(worker -> worker.sync().syncRange(chunk, applier::defer));
        if (rows.isEmpty()) {
          clearUncopied();
          // Unique values move so fast that a chunk of this size may always meet one.
          chunks.shrink(stripe.size);
          return;
        }
        stripe.pass(chunk, rows.getAsLong());
        lastRows += rows.getAsLong();
        record(stripes, untouched);
      }
    }
    chunks.regrow();
  }

  private void record(List<Stripe> stripes, List<KeyRange> untouched) {
    List<KeyRange> uncopied = new ArrayList<>();
    long rows = 0;
    for (Stripe stripe : stripes) {
      if (stripe.rest != null) {
        uncopied.add(stripe.rest);
      }
      rows += stripe.unrecordedRows;
      stripe.unrecordedRows = 0;
    }
    uncopied.addAll(untouched);
    copy.backfilled(uncopied, rows);
  }

  /** Cuts a stripe off the front of a range, unless that is too short to share. */
  private List<KeyRange> split(KeyRange range, int connections, int chunkRows) {
    // A table that turns out larger than its statistics said gets longer and longer stripes.
    long left = Math.abs(copy.tables().rowsEstimated() - copy.checkpoint().rows());
    long longest = Math.min(MAX_STRIPE_ROWS, MAX_STRIPE_BYTES / chunks.rowBytes());
    long shortest = (long) MIN_STRIPE_CHUNKS * chunkRows;
    long rows = Math.max(shortest, Math.min(longest, left / connections));
    for (; rows >= shortest; rows /= 2) {
      Optional<Key> end = key.boundary(copy.fence().session(), range, (int) rows);
      if (end.isPresent()) {
        return List.of(
            new KeyRange(range.after(), end.get()), new KeyRange(end.get(), range.upTo()));
      }
    }
    return List.of(range);
  }

  private int chunkRows(@Nullable Integer batchSize, long allowance) {
    int wanted = requireNonNullElse(batchSize, chunks.rows());
    return (int) Math.min(Math.min(wanted, chunks.maxRows()), allowance);
  }

  /**
   * Fixes where the backfill ends. Otherwise it would chase the table's end for ever, when rows are
   * appended faster than it may copy them.
   */
  private void findLastKey() {
    TargetSession session = copy.fence().session();
    try (Watchdog watchdog =
        Watchdog.watch(copy.target(), session, Watchdog.Limits.NONE, supervisor::shouldStop)) {
      key.last(session).ifPresent(copy::endBackfillAt);
    } catch (MySqlException e) {
      supervisor.checkStop();
      throw e;
    }
  }

  /** Changes to rows that are yet to be copied are ignored, so a row left there would go stale. */
  private void clearUncopied() {
    supervisor.between(
        "clear",
        () ->
            applier
                .workers()
                .run(
                    worker -> {
                      copy.checkpoint().uncopied().forEach(worker.sync()::clear);
                      return worker;
                    }));
  }

  /** One connection's work in one round. It passes from thread to thread with its future. */
  private final class Stripe {
    private final @Nullable Integer batchSize;
    private long allowance;

    /** Null once all is copied. */
    private @Nullable KeyRange rest;

    /** The first chunk of the rest, if that has met a duplicate. */
    private @Nullable KeyRange refused;

    /** That of the latest chunk. */
    private int size;

    private long unrecordedRows;

    Stripe(KeyRange range, @Nullable Integer batchSize, long allowance) {
      rest = range;
      this.batchSize = batchSize;
      this.allowance = allowance;
    }

    Stripe copy(Worker worker, Round round) {
      round.repeat(
          () -> {
            size = chunkRows(batchSize, allowance);
            allowance -= size;
            round.count(chunks.run(size, () -> copyChunk(worker)));
            return rest != null && refused == null && allowance > 0;
          });
      return this;
    }

    private long copyChunk(Worker worker) {
      KeyRange range = requireNonNull(rest);
      Key end = key.boundary(worker.session(), range, size).orElse(range.upTo());
      KeyRange chunk = new KeyRange(range.after(), end);
      OptionalLong rows = worker.sync().copyFresh(chunk);
      if (rows.isEmpty()) {
        refused = chunk;
        return 0;
      }
      pass(chunk, rows.getAsLong());
      return rows.getAsLong();
    }

    void pass(KeyRange chunk, long rows) {
      Key end = requireNonNull(rest).upTo();
      rest = Objects.equals(chunk.upTo(), end) ? null : new KeyRange(chunk.upTo(), end);
      refused = null;
      unrecordedRows += rows;
    }
  }
}
