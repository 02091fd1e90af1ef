package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.rows.Comparison;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.rows.RowSync;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sessions that move and compare rows, each with a thread. They open on first use. */
final class Workers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  /** A chunk normally ends within this, and is then worth waiting for even on a pause. */
  private static final Duration STOP_CHECK_INTERVAL = Duration.ofMillis(750);

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("copy-%d").setDaemon(true).build());

  /** One session and what it can do. */
  record Worker(TargetSession session, RowSync sync, Comparison comparison) {}

  private final Copy copy;
  private final RowMapping mapping;
  private final Map<Integer, Worker> workers = new ConcurrentHashMap<>();
  private final List<TargetSession> sessions = new ArrayList<>();

  /** The work that each worker was given last. */
  private final Map<Integer, CompletableFuture<?>> running = new HashMap<>();

  private boolean closed;

  Workers(Copy copy, RowMapping mapping) {
    this.copy = copy;
    this.mapping = mapping;
  }

  /** Starts work on a worker once its earlier work is done, and not if that fails. */
  <T> Future<T> start(int number, Function<Worker, T> work) {
    CompletableFuture<T> future =
        running
            .getOrDefault(number, CompletableFuture.completedFuture(null))
            .thenApplyAsync(earlier -> work.apply(worker(number)), THREADS);
    running.put(number, future);
    return future;
  }

  /** Workers have no timeout of their own: the fenced session tells whether the server lives. */
  <T> T await(Future<T> future) {
    while (true) {
      try {
        return requireNonNull(Uninterruptibles.getUninterruptibly(future, STOP_CHECK_INTERVAL));
      } catch (TimeoutException e) {
        copy.supervisor().checkStop();
        copy.fence().ping();
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      }
    }
  }

  <T> T run(Function<Worker, T> work) {
    return await(start(0, work));
  }

  @Override
  public void close() {
    boolean busy = running.values().stream().anyMatch(future -> !future.isDone());
    synchronized (sessions) {
      closed = true;
      sessions.forEach(busy ? TargetSession::abort : TargetSession::close);
    }
    if (busy) {
      try {
        // The server would otherwise run their statements to the end.
        copy.fence().killWorkers();
      } catch (MySqlException e) {
        LOG.debug("The next attempt will end the workers", e);
      }
    }
  }

  private Worker worker(int number) {
    Worker worker = workers.get(number);
    if (worker == null) {
      TargetSession session = open();
      OwnWrites.markSession(session);
      copy.fence().enlist(session, number);
      worker =
          new Worker(
              session,
              new RowSync(mapping, session, copy.fence().guard(session)),
              new Comparison(mapping, session));
      session.setTimeout(Duration.ZERO);
      workers.put(number, worker);
    }
    return worker;
  }

  private TargetSession open() {
    TargetSession session = copy.target().connect();
    synchronized (sessions) {
      if (closed) {
        session.close();
        throw new Stopped("the attempt is over");
      }
      sessions.add(session);
    }
    return session;
  }
}
