package dev.alterflow.activities.steps;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.alterflow.activities.change.Stopped;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** Keeps long copies, and the jobs of a stalled target, from holding all of a node's workers. */
final class WorkerShares {
  /** Long enough that opening a copy again costs little beside it. */
  private static final Duration TIME_SLICE = Duration.ofSeconds(15);

  /** A short step that takes this long, and then has to run again, has met a stalled target. */
  private static final Duration STALL = Duration.ofSeconds(1);

  private final int generalWorkers;
  private final int reorgWorkers;
  private final Duration timeSlice;
  private final AtomicInteger reorgSteps = new AtomicInteger();
  private final Multiset<String> generalSteps = ConcurrentHashMultiset.create();
  private final Cache<String, Boolean> stalled =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

  WorkerShares(int generalWorkers, int reorgWorkers) {
    this(generalWorkers, reorgWorkers, TIME_SLICE);
  }

  WorkerShares(int generalWorkers, int reorgWorkers, Duration timeSlice) {
    this.generalWorkers = generalWorkers;
    this.reorgWorkers = reorgWorkers;
    this.timeSlice = timeSlice;
  }

  /** Runs a reorg step, which can ask whether to give its worker up. Temporal picks the next. */
  <T> T reorg(Function<BooleanSupplier, T> step) {
    // From its first question on, or a step that is slow to start would never get to work.
    Supplier<Stopwatch> running = Suppliers.memoize(Stopwatch::createStarted);
    reorgSteps.incrementAndGet();
    try {
      return step.apply(
          () ->
              running.get().elapsed().compareTo(timeSlice) >= 0
                  && reorgSteps.get() >= reorgWorkers);
    } finally {
      reorgSteps.decrementAndGet();
    }
  }

  /** Runs a general step, or puts it off if its target is stalled and has half of the workers. */
  <T> T general(String target, Supplier<T> step) {
    Stopwatch running = Stopwatch.createStarted();
    int others = generalSteps.add(target, 1);
    try {
      if (others >= Math.max(1, generalWorkers / 2) && stalled.getIfPresent(target) != null) {
        throw new Stopped(
            "a free worker", Duration.ofMillis(ThreadLocalRandom.current().nextLong(1000, 4000)));
      }
      return step.get();
    } catch (Stopped stopped) {
      if (running.elapsed().compareTo(STALL) >= 0) {
        stalled.put(target, true);
      }
      throw stopped;
    } finally {
      generalSteps.remove(target);
    }
  }
}
