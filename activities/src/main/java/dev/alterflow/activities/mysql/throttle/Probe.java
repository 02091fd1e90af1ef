package dev.alterflow.activities.mysql.throttle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a server on a thread of its own, so that a frozen server cannot hold up the caller. */
final class Probe<T> implements AutoCloseable {
  /** A caller must get back to its heartbeat and its controls within a second. */
  static final Duration ANSWER_WAIT = Duration.ofMillis(800);

  /** After this a silent connection is replaced, in case the address leads elsewhere by now. */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Supplier<TargetSession> connect;
  private final Function<TargetSession, T> read;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("throttle-probe").setDaemon(true).build());

  /** Used only by the probe's thread. */
  private @Nullable TargetSession session;

  private @Nullable Future<T> reading;
  private long askedNanos;

  Probe(Supplier<TargetSession> connect, Function<TargetSession, T> read) {
    this.connect = connect;
    this.read = read;
  }

  /** Starts a reading, unless the last one is still under way. */
  void ask() {
    if (reading == null || reading.isDone()) {
      askedNanos = System.nanoTime();
      reading = thread.submit(this::readOnce);
    }
  }

  /** Returns the reading that was asked for, or nothing if the server is slow to give it. */
  Optional<T> answer() {
    Duration left = ANSWER_WAIT.minusNanos(System.nanoTime() - askedNanos);
    try {
      return Optional.ofNullable(
          Uninterruptibles.getUninterruptibly(requireNonNull(reading), left));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    if (!thread.isShutdown()) {
      thread.execute(this::disconnect);
      thread.shutdown();
    }
  }

  private T readOnce() {
    try {
      if (session == null) {
        session = connect.get();
        session.setTimeout(TIMEOUT);
      }
      return read.apply(session);
    } catch (MySqlException e) {
      disconnect();
      throw e;
    }
  }

  private void disconnect() {
    if (session != null) {
      session.close();
      session = null;
    }
  }
}
