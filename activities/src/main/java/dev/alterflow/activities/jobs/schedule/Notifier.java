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
 * Wakes the threads of this node that wait for a job or for a new schema version. It is signalled
 * when a job ends or starts to wait, and when a target's version rises.
 */
public final class Notifier {
  private final Map<Object, Set<Semaphore>> listeners = new ConcurrentHashMap<>();

  /** A change made by another node sends no signal here, so a waiter also polls this often. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** The subject is a job's id, a target's name or a rollout. Returns whether anyone waited. */
  public boolean signal(Object subject) {
    Set<Semaphore> waiting = listeners.getOrDefault(subject, Set.of());
    waiting.forEach(Semaphore::release);
    return !waiting.isEmpty();
  }

  /** Polls until the value is enough or the time is up, and returns the last value. */
  public <T> T await(Object subject, Duration limit, Supplier<T> poll, Predicate<T> enough) {
    long deadline = System.nanoTime() + limit.toNanos();
    Semaphore signals = listen(subject);
    try {
      while (true) {
        T seen = poll.get();
        long left = deadline - System.nanoTime();
        if (left <= 0 || enough.test(seen)) {
          return seen;
        }
        signals.tryAcquire(Math.min(left, POLL_INTERVAL.toNanos()), TimeUnit.NANOSECONDS);
        signals.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AlterflowException(ErrorCode.UNAVAILABLE, "The node is stopping", e);
    } finally {
      leave(subject, signals);
    }
  }

  /** Runs the action, and waits up to the limit for a signal that follows its start. */
  public void runAndAwait(Object subject, Duration limit, Runnable action) {
    Semaphore signals = listen(subject);
    try {
      action.run();
      boolean unused = Uninterruptibles.tryAcquireUninterruptibly(signals, limit);
    } finally {
      leave(subject, signals);
    }
  }

  private Semaphore listen(Object subject) {
    Semaphore signals = new Semaphore(0);
    listeners.merge(
        subject, Set.of(signals), (others, own) -> Sets.union(others, own).immutableCopy());
    return signals;
  }

  private void leave(Object subject, Semaphore signals) {
    listeners.computeIfPresent(
        subject,
        (key, all) ->
            all.size() == 1 ? null : Sets.difference(all, Set.of(signals)).immutableCopy());
  }
}
