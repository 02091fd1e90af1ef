package dev.alterflow.activities.mysql.lock;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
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

  /** The {@code deadline} counts from the start of the watch. */
  public record Limits(boolean lockWaits, @Nullable Duration deadline) {
    public static final Limits LOCK_WAITS = new Limits(true, null);

    /** For a table that no application uses, so that nobody queues behind the statement. */
    public static final Limits NONE = new Limits(false, null);

    public static Limits within(Duration deadline) {
      return new Limits(true, deadline);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

  /** Most statements end within this, and then cost neither a thread nor a connection. */
  private static final Duration GRACE = Duration.ofMillis(30);

  /** Half of the longest wait that an application may see; the rest is for cancelling. */
  private static final Duration LOCK_WAIT = Duration.ofMillis(240);

  /** The pause between looks while something is going on. */
  private static final Duration ALERT_PAUSE = Duration.ofMillis(10);

  /** The pause during a long statement. It must stay well under the longest lock wait. */
  private static final Duration CALM_PAUSE = Duration.ofMillis(80);

  /** How near the deadline, or the start if there is none, the looks are frequent. */
  private static final Duration ALERT_TIME = Duration.ofMillis(500);

  /** Long enough to replace a lost connection once, so that this does not cost hours of work. */
  private static final Duration OUT_OF_REACH = Duration.ofSeconds(4);

  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("watchdog-%d").setDaemon(true).build();
  private static final ScheduledExecutorService ALARMS =
      Executors.newSingleThreadScheduledExecutor(THREADS);

  /** Holds a thread for each long statement, and the worker pools bound those. */
  private static final ExecutorService PATROLS = Executors.newCachedThreadPool(THREADS);

  private final Target target;
  private final TargetSession watched;
  private final Limits limits;
  private final BooleanSupplier stop;

  /** The name of a user lock that the watched session holds, by which it is recognised. */
  private final String badge = "alterflow.watch." + UUID.randomUUID();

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
        "SET @lock_wait_before = @@lock_wait_timeout, lock_wait_timeout = %d, @badge = GET_LOCK('%s', 0)"
            .formatted(limits.lockWaits() ? 1 : TargetSession.IDLE_SECONDS, watchdog.badge));
    watched.setTimeout(Duration.ZERO);
    Future<?> unused = ALARMS.schedule(watchdog::wake, GRACE.toNanos(), TimeUnit.NANOSECONDS);
    return watchdog;
  }

  /** Returns why statements were cancelled: the first reason, unless a stop came later. */
  public Optional<Reason> cancelled() {
    return Optional.ofNullable(cancelled);
  }

  /** Ends the watch. Never fails: a session that cannot be put right is cut. */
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
          "SET lock_wait_timeout = @lock_wait_before, @badge = RELEASE_LOCK('" + badge + "')");
    } catch (MySqlException e) {
      cut();
    }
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

  private void wake() {
    if (!closed) {
      PATROLS.execute(this::patrol);
    }
  }

  private void patrol() {
    try (SessionMonitor lookout = new SessionMonitor(target, badge)) {
      Duration lastAnswer = Duration.ZERO;
      Duration lastUnblocked = Duration.ZERO;
      while (!closed) {
        Duration asked = clock.elapsed();
        Optional<SessionMonitor.Sighting> sighting;
        try {
          sighting = lookout.look();
        } catch (MySqlException e) {
          if (clock.elapsed().minus(lastAnswer).compareTo(OUT_OF_REACH) > 0) {
            throw e;
          }
          Uninterruptibles.sleepUninterruptibly(CALM_PAUSE);
          continue;
        }
        if (sighting.isEmpty()) {
          abandon("the server no longer has it");
          return;
        }
        lastAnswer = clock.elapsed();
        if (!sighting.get().waitsForLock()) {
          lastUnblocked = asked;
        }
        Reason reason = reasonToCancel(sighting.get(), lastUnblocked);
        if (reason != null) {
          cancel(lookout, sighting.get(), reason);
        }
        Uninterruptibles.sleepUninterruptibly(pause(sighting.get()));
      }
    } catch (RuntimeException e) {
      abandon(e.toString());
    }
  }

  /** A wait counts from the last look that saw none, so that a slow look cannot lengthen it. */
  private @Nullable Reason reasonToCancel(
      SessionMonitor.Sighting sighting, Duration lastUnblocked) {
    Duration now = clock.elapsed();
    if (cancelled == Reason.STOPPED || stop.getAsBoolean()) {
      return Reason.STOPPED;
    }
    if (limits.lockWaits()
        && sighting.waitsForLock()
        && now.minus(lastUnblocked).compareTo(LOCK_WAIT) >= 0) {
      return Reason.LOCK_WAIT;
    }
    Duration deadline = limits.deadline();
    return deadline != null && now.compareTo(deadline) >= 0 ? Reason.DEADLINE : null;
  }

  private Duration pause(SessionMonitor.Sighting sighting) {
    Duration distance = clock.elapsed().minus(requireNonNullElse(limits.deadline(), Duration.ZERO));
    boolean alert =
        (limits.lockWaits() && sighting.waitsForLock()) || distance.abs().compareTo(ALERT_TIME) < 0;
    return alert ? ALERT_PAUSE : CALM_PAUSE;
  }

  private synchronized void cancel(
      SessionMonitor lookout, SessionMonitor.Sighting sighting, Reason reason) {
    if (closed) {
      return;
    }
    if (cancelled == null || reason == Reason.STOPPED) {
      cancelled = reason;
    }
    try {
      lookout.cancel(sighting);
    } catch (MySqlException e) {
      // The KILL may still arrive, at any time, so the session must run nothing more.
      abandon(e.getMessage());
    }
  }

  /** Without a watchdog the session, whose timeout is lifted, could wait for ever. */
  private synchronized void abandon(String cause) {
    if (!closed) {
      closed = true;
      LOG.warn("Cutting a connection to {} that cannot be watched: {}", target.name(), cause);
      cut();
    }
  }

  private void cut() {
    try {
      watched.abort();
    } catch (MySqlException e) {
      LOG.debug("The watched connection was gone already", e);
    }
  }
}
