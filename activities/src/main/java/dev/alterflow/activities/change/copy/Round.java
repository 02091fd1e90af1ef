package dev.alterflow.activities.change.copy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * The time between two syncs of changed rows, in which several connections work through chunks. It
 * ends for all of them at once, so that none is idle for longer than a chunk.
 */
final class Round {
  /** Longer rounds would make progress stale, and a pause slow. */
  private static final Duration DURATION = Duration.ofMillis(700);

  private final long started = System.nanoTime();
  private final AtomicLong rows = new AtomicLong();
  private volatile boolean over;

  /** Runs one connection's chunks, at least one, until one returns false or the round is over. */
  void repeat(BooleanSupplier chunk) {
    try {
      boolean more;
      do {
        more = chunk.getAsBoolean();
      } while (more && !over && System.nanoTime() - started < DURATION.toNanos());
    } finally {
      over = true;
    }
  }

  void count(long moreRows) {
    rows.addAndGet(moreRows);
  }

  long rows() {
    return rows.get();
  }

  /** As {@link System#nanoTime} gave it. */
  long started() {
    return started;
  }
}
