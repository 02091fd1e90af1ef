package dev.alterflow.activities.mysql;

import com.google.common.math.IntMath;
import com.google.common.math.StatsAccumulator;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * How much a target can copy at once, shared among this node's copies on it. Eight copies with four
 * connections each would be no faster than the server's cores, and would starve every other query.
 * So their chunks take turns, an index build counts as one connection, and a new job goes first.
 */
public final class Capacity {
  private static final int MAX_PER_COPY = 4;
  private static final int MAX_PER_TARGET = 16;

  /** A limit is tried for this long, which is two rounds of a copy. */
  private static final Duration PERIOD = Duration.ofSeconds(1);

  /** Chunks that are stuck behind a lock must not stop all other copies. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  /** Time enough for a small job on a server whose cores were full. */
  static final Duration PAUSE = Duration.ofMillis(150);

  private final Permits permits = new Permits();

  // Guarded by this.
  private final ConnectionLimit limit = new ConnectionLimit();
  private final Set<Share> shares = new HashSet<>();
  private int builds;
  private long pausedUntil = System.nanoTime() - PAUSE.toNanos();
  private long periodStart = System.nanoTime();

  public Capacity() {
    resize();
  }

  /** Counts a copy in, until its share is closed. */
  public synchronized Share join() {
    Share share = new Share();
    shares.add(share);
    return share;
  }

  /**
   * Starts no chunk for a moment, so that a job which has just come finds the cores and the binary
   * log free. However many come, the copies keep half of the time.
   */
  public synchronized void giveWay() {
    long now = System.nanoTime();
    if (now - pausedUntil >= PAUSE.toNanos()) {
      pausedUntil = now + PAUSE.toNanos();
    }
  }

  /**
   * Counts an index build in, and says whether it did. Unless the build {@code insists}, the others
   * must leave it a connection, and one for chunks. Each of them has two threads at least.
   */
  public synchronized boolean startBuild(boolean insists) {
    if (!insists && 2 * builds + 2 > limit.value()) {
      return false;
    }
    builds++;
    resize();
    return true;
  }

  public synchronized void endBuild() {
    builds--;
    resize();
  }

  private synchronized Duration restOfPause() {
    return Duration.ofNanos(Math.max(0, pausedUntil - System.nanoTime()));
  }

  private void resize() {
    permits.resize(Math.max(1, limit.value() - builds));
  }

  /** Rows differ from table to table, so each copy's rate is compared only with its own. */
  private void endPeriod() {
    StatsAccumulator gains = new StatsAccumulator();
    for (Share share : shares) {
      double rate = share.nanos == 0 ? 0 : (double) share.rows / share.nanos;
      if (rate > 0 && share.earlierRate > 0) {
        gains.add(rate / share.earlierRate);
      }
      share.earlierRate = rate;
      share.rows = 0;
      share.nanos = 0;
    }
    limit.endPeriod(
        gains.count() == 0 ? 1 : gains.mean(),
        Math.min(MAX_PER_TARGET, MAX_PER_COPY * shares.size()));
    resize();
    periodStart = System.nanoTime();
  }

  /** One copy's part of the capacity. */
  public final class Share implements AutoCloseable {
    // What the copy did in this period, and its rate in the one before. Guarded by the capacity.
    private long rows;
    private long nanos;
    private double earlierRate;

    private Share() {}

    /** How many connections the copy should use in its next round. */
    public int connections() {
      synchronized (Capacity.this) {
        int each =
            IntMath.divide(
                limit.value() - builds, Math.max(1, shares.size()), RoundingMode.CEILING);
        return Ints.constrainToRange(each, 1, MAX_PER_COPY);
      }
    }

    /** Whether no other copy of this node works on the target. */
    public boolean isAlone() {
      synchronized (Capacity.this) {
        return shares.size() == 1;
      }
    }

    /** Runs a chunk, after those that have waited longer. */
    public <T> T inTurn(Supplier<T> chunk) {
      boolean acquired = Uninterruptibles.tryAcquireUninterruptibly(permits, MAX_WAIT);
      try {
        Uninterruptibles.sleepUninterruptibly(restOfPause());
        return chunk.get();
      } finally {
        if (acquired) {
          permits.release();
        }
      }
    }

    /**
     * Reports a round that ran as fast as it could, from that {@link System#nanoTime} until now.
     */
    public void report(long started, long roundRows) {
      synchronized (Capacity.this) {
        long now = System.nanoTime();
        // A round that began in the period before ran partly under another limit.
        if (started - periodStart >= 0) {
          rows += roundRows;
          nanos += now - started;
          if (nanos >= PERIOD.toNanos()) {
            endPeriod();
          }
        }
      }
    }

    @Override
    public void close() {
      synchronized (Capacity.this) {
        shares.remove(this);
      }
    }
  }

  /** A fair semaphore whose size can change while permits are out. */
  private static final class Permits extends Semaphore {
    private static final long serialVersionUID = 1;

    private int size;

    Permits() {
      super(0, true);
    }

    void resize(int newSize) {
      if (newSize > size) {
        release(newSize - size);
      } else {
        reducePermits(size - newSize);
      }
      size = newSize;
    }
  }
}
