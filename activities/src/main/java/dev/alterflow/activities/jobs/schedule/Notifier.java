package dev.alterflow.activities.jobs.schedule;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Tells those who wait on this node that a job has settled or parked, or that a version has come.
 */
public final class Notifier {
  private final Map<Object, Set<Semaphore>> listeners = new ConcurrentHashMap<>();

  /** Changes on other nodes ring no bell here, so a waiter also looks this often. */
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);

  /** The subject is a job's id or a target's name. */
  public void ring(Object subject) {
    listeners.getOrDefault(subject, Set.of()).forEach(Semaphore::release);
  }

  /** Looks until what it sees is enough or the time is up, and returns what it saw last. */
  public <T> T await(Object subject, Duration limit, Supplier<T> look, Predicate<T> enough) {
    long deadline = System.nanoTime() + limit.toNanos();
    Semaphore rung = listen(subject);
    try {
      while (true) {
        T seen = look.get();
        long left = deadline - System.nanoTime();
        if (left <= 0 || enough.test(seen)) {
          return seen;
        }
        rung.tryAcquire(Math.min(left, LOOK_INTERVAL.toNanos()), TimeUnit.NANOSECONDS);
        rung.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AlterflowException(ErrorCode.UNAVAILABLE, "The node is stopping", e);
    } finally {
      leave(subject, rung);
    }
  }

  /** Runs the action, and waits up to the limit for a ring that follows its start. */
  public void runAndAwait(Object subject, Duration limit, Runnable action) {
    Semaphore rung = listen(subject);
    try {
      action.run();
      boolean unused = Uninterruptibles.tryAcquireUninterruptibly(rung, limit);
    } finally {
      leave(subject, rung);
    }
  }

  private Semaphore listen(Object subject) {
    Semaphore rung = new Semaphore(0);
    listeners.merge(
        subject, Set.of(rung), (others, own) -> Sets.union(others, own).immutableCopy());
    return rung;
  }

  private void leave(Object subject, Semaphore rung) {
    listeners.computeIfPresent(
        subject,
        (key, all) -> all.size() == 1 ? null : Sets.difference(all, Set.of(rung)).immutableCopy());
  }
}
