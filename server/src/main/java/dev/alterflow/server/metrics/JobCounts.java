package dev.alterflow.server.metrics;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How many jobs and members of rollouts are in each state, read from the metadata server once for
 * all gauges.
 */
final class JobCounts {
  /** A scrape must answer while the metadata server hangs: that is when it is needed most. */
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(3);

  /** Long enough for a reporter to visit every gauge. */
  private static final Duration MAX_AGE = Duration.ofSeconds(1);

  private final Supplier<Map<Series, Long>> read;
  private CompletableFuture<Map<Series, Long>> reading =
      CompletableFuture.completedFuture(Map.of());
  private @Nullable Map<Series, Long> counts;
  private long staleAt = System.nanoTime();

  JobCounts(Supplier<Map<Series, Long>> read) {
    this.read = read;
  }

  /** Returns the count, or NaN while it is unknown: a zero would say that all is quiet. */
  synchronized double count(Series series) {
    if (System.nanoTime() - staleAt >= 0) {
      refresh();
    }
    return counts == null ? Double.NaN : (double) counts.getOrDefault(series, 0L);
  }

  synchronized void refresh() {
    if (reading.isDone()) {
      reading = CompletableFuture.supplyAsync(read, JobCounts::onOwnThread);
    }
    try {
      counts = Uninterruptibles.getUninterruptibly(reading, READ_TIMEOUT);
    } catch (ExecutionException | TimeoutException e) {
      counts = null;
    }
    staleAt = System.nanoTime() + MAX_AGE.toNanos();
  }

  private static void onOwnThread(Runnable read) {
    Thread thread = new Thread(read, "job-counts");
    thread.setDaemon(true);
    thread.start();
  }
}
