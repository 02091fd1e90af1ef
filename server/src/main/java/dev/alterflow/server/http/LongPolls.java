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
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Holds the requests that wait, off Jetty's threads, so that they cannot starve the others. */
final class LongPolls implements AutoCloseable {
  private static final int MAX_WAITERS = 256;

  /** Each of these holds a connection, but no thread. */
  private static final int MAX_HELD = 10_000;

  /** Past the waiters' limit a request gets one look after this, lest its client ask in a loop. */
  private static final Duration OVERFLOW_DELAY = Duration.ofSeconds(1);

  private final Set<AsyncResponse> held = ConcurrentHashMap.newKeySet();
  private final ExecutorService waiters =
      new ThreadPoolExecutor(
          0, MAX_WAITERS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), threads("long-poll-%d"));
  private final ScheduledExecutorService overflow =
      Executors.newScheduledThreadPool(2, threads("long-poll-overflow-%d"));
  private volatile boolean closed;

  /** Answers with what {@code wait} returns; it may block for the time that it is given. */
  void answer(AsyncResponse response, Duration limit, Function<Duration, Object> wait) {
    if (held.size() >= MAX_HELD) {
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE, "Too many requests are waiting on this node. Try again");
    }
    held.add(response);
    try {
      waiters.execute(() -> resume(response, limit, wait));
    } catch (RejectedExecutionException full) {
      lookLater(response, wait);
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** Sends the waiting clients away at once, so that they do not hold up the node's stop. */
  @Override
  public void close() {
    closed = true;
    waiters.shutdown();
    overflow.shutdownNow();
    held.forEach(response -> response.resume(new ServiceUnavailableException()));
  }

  private void lookLater(AsyncResponse response, Function<Duration, Object> wait) {
    try {
      var unused =
          overflow.schedule(
              () -> resume(response, Duration.ZERO, wait),
              OVERFLOW_DELAY.toMillis(),
              TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException stopping) {
      response.resume(new ServiceUnavailableException());
    }
  }

  private void resume(AsyncResponse response, Duration limit, Function<Duration, Object> wait) {
    try {
      response.resume(wait.apply(limit));
    } catch (RuntimeException e) {
      response.resume(e);
    } finally {
      held.remove(response);
    }
  }

  private static ThreadFactory threads(String names) {
    return new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build();
  }
}
