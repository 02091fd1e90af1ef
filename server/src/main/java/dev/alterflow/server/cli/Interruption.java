package dev.alterflow.server.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C, SIGTERM and a time limit into an interrupt of the thread that opened it, which then
 * prints its summary even if it was in the middle of a request.
 */
final class Interruption implements AutoCloseable {
  /** Time to print 20,000 jobs; a pipe that nobody reads must not keep the process alive. */
  private static final Duration SUMMARY_TIMEOUT = Duration.ofSeconds(5);

  private final Thread owner = Thread.currentThread();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook = new Thread(this::onSignal, "interruption");

  Interruption() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  void after(Duration limit) {
    Thread timer =
        new Thread(
            () -> {
              if (!awaitClose(limit)) {
                interruptOwner();
              }
            },
            "timeout");
    timer.setDaemon(true);
    timer.start();
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    Thread.interrupted();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and ends the process now that the summary is printed.
    }
  }

  private void onSignal() {
    interruptOwner();
    awaitClose(SUMMARY_TIMEOUT);
    Runtime.getRuntime().halt(ExitStatus.STILL_GOING.code());
  }

  private synchronized void interruptOwner() {
    if (closed.getCount() > 0) {
      owner.interrupt();
    }
  }

  private boolean awaitClose(Duration limit) {
    try {
      return closed.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
