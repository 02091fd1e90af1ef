package dev.alterflow.server.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import jakarta.ws.rs.ServiceUnavailableException;
import jakarta.ws.rs.container.AsyncResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Holds the requests with a {@code wait} parameter. If each had a thread and polled the metadata, a
 * few hundred would leave other requests neither threads nor connections. So only the first 32 get
 * a thread, and hear of a change at once. The rest are polled by two shared threads.
 */
final class LongPolls implements AutoCloseable {
  private static final int MAX_WAITERS = 32;

  /** Each holds a socket, and the process has only so many. */
  private static final int MAX_HELD = 10_000;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  private final Set<AsyncResponse> held = ConcurrentHashMap.newKeySet();
  private final ExecutorService waiters =
      new ThreadPoolExecutor(
          0, MAX_WAITERS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), threads("long-poll-%d"));
  private final ScheduledExecutorService pollers =
      Executors.newScheduledThreadPool(2, threads("long-poll-check-%d"));
  private volatile boolean closed;

  /**
   * Answers with what {@code wait} returns, once {@code isAnswer} accepts it or the time is up. It
   * may block for the time that it is given.
   */
  <T> void answer(
      AsyncResponse response, Duration limit, Function<Duration, T> wait, Predicate<T> isAnswer) {
    answer(response, limit, wait, isAnswer, seen -> seen);
  }

  /** The same, for a reply that costs too much to build at every poll. */
  <T> void answer(
      AsyncResponse response,
      Duration limit,
      Function<Duration, T> wait,
      Predicate<T> isAnswer,
      Function<T, ?> reply) {
    if (held.size() >= MAX_HELD) {
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE, "Too many requests are waiting on this node. Try again");
    }
    held.add(response);
    hold(new Poll<>(response, System.nanoTime() + limit.toNanos(), wait, isAnswer, reply));
  }

  int count() {
    return held.size();
  }

  boolean isClosed() {
    return closed;
  }

  /** Sends the waiting clients away at once, so that they do not hold up the node's stop. */
  @Override
  public void close() {
    closed = true;
    waiters.shutdown();
    pollers.shutdownNow();
    held.forEach(response -> response.resume(new ServiceUnavailableException()));
  }

  private record Poll<T>(
      AsyncResponse response,
      long deadline,
      Function<Duration, T> await,
      Predicate<T> isAnswer,
      Function<T, ?> reply) {
    Duration timeLeft() {
      return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }
  }

  private void hold(Poll<?> poll) {
    try {
      waiters.execute(() -> check(poll, poll.timeLeft()));
    } catch (RejectedExecutionException full) {
      checkLater(poll);
    }
  }

  private void checkLater(Poll<?> poll) {
    try {
      Future<?> unused =
          pollers.schedule(
              () -> check(poll, Duration.ZERO), POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException stopping) {
      poll.response().resume(new ServiceUnavailableException());
    }
  }

  private <T> void check(Poll<T> poll, Duration limit) {
    try {
      T seen = poll.await().apply(limit);
      if (!poll.isAnswer().test(seen) && !poll.timeLeft().isZero()) {
        hold(poll);
        return;
      }
      poll.response().resume(poll.reply().apply(seen));
    } catch (RuntimeException e) {
      poll.response().resume(e);
    }
    held.remove(poll.response());
  }

  private static ThreadFactory threads(String names) {
    return new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build();
  }
}
