package dev.alterflow.activities.mysql.lock;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cancels a session's statements from another connection before they can stall the application.
 * MySQL's own lock_wait_timeout cannot go under a second.
 *
 * <p>A cancelled statement fails with error 1317. One may also end just before the cancellation
 * reaches it, so only the statement's own outcome says whether it took effect.
 */
public final class Watchdog implements AutoCloseable {
  /** Why statements were cancelled. */
  public enum Reason {
    LOCK_WAIT,
    DEADLINE,
    STOPPED
  }

  /**
   * When to cancel.
   *
   * @param lockWait how long the application may queue behind one request for a lock; null for ever
   * @param deadline counts from the start of the watch; null for none
   */
  public record Limits(@Nullable Duration lockWait, @Nullable Duration deadline) {
    private static final Duration DEFAULT_MAX_WAIT =
        Duration.ofMillis(JobOptions.DEFAULT_MAX_LOCK_WAIT_MILLIS);

    /** For statements on working tables, where a job's own maxLockWaitMillis would gain nothing. */
    public static final Limits LOCK_WAITS = new Limits(DEFAULT_MAX_WAIT, null);

    /** For a table that no application uses, so that nobody queues behind the statement. */
    public static final Limits NONE = new Limits(null, null);

    /**
     * Returns the deadline for work that stalls the table from its lock request to its end. By
     * default it is 400 ms, so that no query waits half a second. A shorter wait leaves the work
     * its time.
     */
    public static Duration deadlineFor(Duration maxWait) {
      return Comparators.max(maxWait, DEFAULT_MAX_WAIT).plusMillis(150);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

  /** Most statements end within this, and then cost neither a thread nor a connection. */
  private static final Duration GRACE = Duration.ofMillis(30);

  /** A lock wait is cancelled this long before its limit, as the KILL takes time to arrive. */
  private static final Duration KILL_TIME = Duration.ofMillis(10);

  /** The pause between polls while the statement waits for a lock, or is near its deadline. */
  private static final Duration FAST_POLL = Duration.ofMillis(10);

  /** The pause between polls during a long statement. */
  private static final Duration SLOW_POLL = Duration.ofMillis(80);

  /** How near the deadline, or the start if there is none, the polls are frequent. */
  private static final Duration FAST_POLL_WINDOW = Duration.ofMillis(500);

  /** Long enough to replace a lost connection once, so that this does not cost hours of work. */
  private static final Duration MONITOR_TIMEOUT = Duration.ofSeconds(4);

  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("watchdog-%d").setDaemon(true).build();
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(THREADS);

  /** Holds a thread for each long statement, and the worker pools bound those. */
  private static final ExecutorService POLLERS = Executors.newCachedThreadPool(THREADS);

  private final Target target;
  private final TargetSession watched;
  private final Limits limits;
  private final BooleanSupplier stop;

  /** The name of a user lock that the watched session holds, by which it is recognised. */
  private final String userLock = "alterflow.watch." + UUID.randomUUID();

  private final Stopwatch clock = Stopwatch.createStarted();
  private volatile boolean closed;
  private volatile @Nullable Reason cancelled;

  private Watchdog(Target target, TargetSession watched, Limits limits, BooleanSupplier stop) {
    this.target = target;
    this.watched = watched;
    this.limits = limits;
    this.stop = stop;
  }

  /**
   * Watches the session's statements until it is closed. Watches of one session do not nest.
   *
   * @param stop asked from another thread; must answer at once
   */
  public static Watchdog watch(
      Target target, TargetSession watched, Limits limits, BooleanSupplier stop) {
    Watchdog watchdog = new Watchdog(target, watched, limits, stop);
    if (limits.deadline() != null) {
      // Leaves a connection in the pool, as a queueing application may use up the server's.
      target.borrow().close();
    }
    // The server's own timeout is the backstop for when this node freezes.
    watched.change(
        "SET @lock_wait_before = @@lock_wait_timeout, lock_wait_timeout = %d, @watch_lock = GET_LOCK('%s', 0)"
            .formatted(serverTimeoutSeconds(limits.lockWait()), watchdog.userLock));
    watched.setTimeout(Duration.ZERO);
    Future<?> unused =
        TIMER.schedule(watchdog::startPolling, GRACE.toNanos(), TimeUnit.NANOSECONDS);
    return watchdog;
  }

  /** Returns why statements were cancelled: the first reason, unless a stop came later. */
  public Optional<Reason> cancelled() {
    return Optional.ofNullable(cancelled);
  }

  /** Ends the watch. Never fails: a session that cannot be reset is aborted. */
  @Override
  public void close() {
    // Waits for a KILL that is on its way, which could otherwise hit a later statement.
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    try {
      watched.setTimeout(TargetSession.TIMEOUT);
      if (cancelled != null) {
        absorbLateKill();
      }
      watched.execute(
          "SET lock_wait_timeout = @lock_wait_before, @watch_lock = RELEASE_LOCK('"
              + userLock
              + "')");
    } catch (MySqlException e) {
      abort();
    }
  }

  private static long serverTimeoutSeconds(@Nullable Duration lockWait) {
    return lockWait == null ? TargetSession.IDLE_SECONDS : lockWait.plusMillis(1250).toSeconds();
  }

  /** A KILL that arrives as one statement ends stays pending, and would fail the next one. */
  private void absorbLateKill() {
    try {
      watched.execute("DO 0");
    } catch (MySqlException e) {
      if (!e.isContention()) {
        throw e;
      }
    }
  }

  private void startPolling() {
    if (!closed) {
      POLLERS.execute(this::pollUntilClosed);
    }
  }

  private void pollUntilClosed() {
    try (SessionMonitor monitor = new SessionMonitor(target, userLock)) {
      Duration lastAnswer = Duration.ZERO;
      Duration lastUnblocked = Duration.ZERO;
      while (!closed) {
        Duration asked = clock.elapsed();
        Optional<SessionMonitor.State> state;
        try {
          state = monitor.poll();
        } catch (MySqlException e) {
          if (clock.elapsed().minus(lastAnswer).compareTo(MONITOR_TIMEOUT) > 0) {
            throw e;
          }
          Uninterruptibles.sleepUninterruptibly(SLOW_POLL);
          continue;
        }
        if (state.isEmpty()) {
          abandon("the server no longer has it");
          return;
        }
        lastAnswer = clock.elapsed();
        if (!state.get().waitsForLock()) {
          lastUnblocked = asked;
        }
        Reason reason = reasonToCancel(state.get(), lastUnblocked);
        if (reason != null) {
          cancel(monitor, state.get(), reason);
        }
        Uninterruptibles.sleepUninterruptibly(pause(state.get()));
      }
    } catch (RuntimeException e) {
      abandon(e.toString());
    }
  }

  /** A wait counts from the last poll that saw none, so that a slow poll cannot lengthen it. */
  private @Nullable Reason reasonToCancel(SessionMonitor.State state, Duration lastUnblocked) {
    Duration now = clock.elapsed();
    if (cancelled == Reason.STOPPED || stop.getAsBoolean()) {
      return Reason.STOPPED;
    }
    Duration lockWait = limits.lockWait();
    if (lockWait != null
        && state.waitsForLock()
        && now.minus(lastUnblocked).plus(KILL_TIME).compareTo(lockWait) >= 0) {
      return Reason.LOCK_WAIT;
    }
    Duration deadline = limits.deadline();
    return deadline != null && now.compareTo(deadline) >= 0 ? Reason.DEADLINE : null;
  }

  private Duration pause(SessionMonitor.State state) {
    Duration distance = clock.elapsed().minus(requireNonNullElse(limits.deadline(), Duration.ZERO));
    Duration lockWait = limits.lockWait();
    if ((lockWait != null && state.waitsForLock())
        || distance.abs().compareTo(FAST_POLL_WINDOW) < 0) {
      return FAST_POLL;
    }
    // A wait that begins during the pause must not be over its limit before we see it.
    return lockWait == null ? SLOW_POLL : Comparators.min(SLOW_POLL, lockWait.dividedBy(3));
  }

  private synchronized void cancel(
      SessionMonitor monitor, SessionMonitor.State state, Reason reason) {
    if (closed) {
      return;
    }
    if (cancelled == null || reason == Reason.STOPPED) {
      cancelled = reason;
    }
    try {
      monitor.cancel(state);
    } catch (MySqlException e) {
      // The KILL may still arrive, at any time, so the session must run nothing more.
      abandon(e.getMessage());
    }
  }

  /** Without a watchdog the session, whose timeout is lifted, could wait for ever. */
  private synchronized void abandon(String cause) {
    if (!closed) {
      closed = true;
      LOG.warn("Aborting a connection to {} that cannot be watched: {}", target.name(), cause);
      abort();
    }
  }

  private void abort() {
    try {
      watched.abort();
    } catch (MySqlException e) {
      LOG.debug("The watched connection was gone already", e);
    }
  }
}
