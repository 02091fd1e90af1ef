package dev.alterflow.server.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.jobs.Targets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;

/** How many jobs run and wait, read from the metadata server once for all gauges. */
final class JobCounts {
  /** A scrape must answer while the metadata server hangs: that is when it is needed most. */
  private static final Duration READ_LIMIT = Duration.ofSeconds(3);

  /** Long enough for a reporter to visit every gauge. */
  private static final Duration SHELF_LIFE = Duration.ofSeconds(1);

  private final Targets targets;
  private CompletableFuture<List<Targets.Load>> reading =
      CompletableFuture.completedFuture(List.of());
  private Map<List<String>, Targets.Load> loads = Map.of();
  private long staleAt = System.nanoTime();

  JobCounts(Targets targets) {
    this.targets = targets;
  }

  /** Returns the count, or NaN while it is unknown: a zero would say that all is quiet. */
  synchronized double count(String target, String queue, ToLongFunction<Targets.Load> part) {
    if (System.nanoTime() - staleAt >= 0) {
      refresh();
    }
    Targets.Load load = loads.get(List.of(target, queue));
    return load == null ? Double.NaN : (double) part.applyAsLong(load);
  }

  synchronized void refresh() {
    if (reading.isDone()) {
      reading = CompletableFuture.supplyAsync(targets::load, JobCounts::onOwnThread);
    }
    try {
      loads =
          Maps.uniqueIndex(
              requireNonNull(Uninterruptibles.getUninterruptibly(reading, READ_LIMIT)),
              load -> List.of(load.target(), load.queue()));
    } catch (ExecutionException | TimeoutException e) {
      loads = Map.of();
    }
    staleAt = System.nanoTime() + SHELF_LIFE.toNanos();
  }

  private static void onOwnThread(Runnable read) {
    Thread thread = new Thread(read, "job-counts");
    thread.setDaemon(true);
    thread.start();
  }
}
