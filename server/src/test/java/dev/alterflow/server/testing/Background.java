package dev.alterflow.server.testing;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Work on a thread of its own, whose failure reaches the test that waits for it. */
public final class Background {
  private Background() {}

  public static CompletableFuture<Void> run(String name, Runnable work) {
    return CompletableFuture.runAsync(
        work,
        task -> {
          Thread thread = new Thread(task, name);
          thread.setDaemon(true);
          thread.start();
        });
  }

  /** Waits for the work and throws what it threw. */
  public static void join(Future<?> work, Duration limit) {
    try {
      Uninterruptibles.getUninterruptibly(work, limit);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause());
      throw new AssertionError(e.getCause());
    } catch (TimeoutException e) {
      throw new AssertionError("Work in the background has not ended after " + limit, e);
    }
  }
}
