package dev.alterflow.activities.change.copy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.change.copy.ChunkCursor.Chunk;
import dev.alterflow.activities.change.copy.Workers.Worker;
import dev.alterflow.activities.change.rows.Differences;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.ChangeStream;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.throttle.Throttle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares rows while MySQL builds the shadow's indexes, which leaves cores idle. Nothing is synced
 * during a build, so a row may differ if its key waits in the log reader: it is copied afterwards.
 *
 * <p>The build has the job's own session, so this can neither store a checkpoint nor repair a row.
 * It stops at the first chunk with any other difference, and leaves the rest to {@link
 * Verification}. That also gets the last chunk, so that only one class ends the phase.
 */
final class EarlyVerification implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EarlyVerification.class);

  /** The indexes of a smaller table are built before a connection is open. */
  private static final long MIN_ROWS = 20_000;

  private static final Duration THROTTLE_INTERVAL = Duration.ofMillis(250);

  /** Generous, as a reader that is late once ends this for the rest of a build. */
  private static final Duration READER_TIMEOUT = Duration.ofSeconds(10);

  private final Copy copy;
  private final Applier applier;
  private final Chunks chunks;
  private final ChunkCursor cursor;
  private final Throttle throttle;

  /**
   * Not the applier's, which write rows after the build. An error that is ignored here may have
   * broken a session, or left it in the comparison's lax SQL mode.
   */
  private final Workers workers;

  private final List<Future<Worker>> running = new ArrayList<>();

  private volatile boolean stopped;
  private volatile long nextThrottleCheck = System.nanoTime();

  /** The earliest chunk that was begun and not found right. Guarded by this. */
  private @Nullable Chunk unverified;

  /** Starts at once. The applier's workers must stay unopened until this is closed. */
  EarlyVerification(Copy copy, Applier applier, Chunks chunks) {
    this.copy = copy;
    this.applier = applier;
    this.chunks = chunks;
    cursor = new ChunkCursor(Verification.firstKey(applier.mapping()), null);
    throttle = new Throttle(copy.target());
    workers = new Workers(copy, applier.mapping());
    if (copy.checkpoint().rows() >= MIN_ROWS) {
      int connections = Math.max(1, chunks.connections() - 1);
      for (int i = 0; i < connections; i++) {
        running.add(workers.start(i, this::compareUntilStopped));
      }
    }
  }

  /** Stops, and returns the key up to which all rows are verified; null if none are. */
  @Nullable Key finish() {
    stopped = true;
    running.forEach(workers::await);
    synchronized (this) {
      return unverified != null ? unverified.range().after() : cursor.frontier();
    }
  }

  @Override
  public void close() {
    stopped = true;
    try (throttle) {
      workers.close();
    }
  }

  private Worker compareUntilStopped(Worker worker) {
    while (!stopped) {
      if (throttled()) {
        Uninterruptibles.sleepUninterruptibly(THROTTLE_INTERVAL);
      } else {
        int size = chunks.rows();
        chunks.run(size, () -> compareNext(worker, size));
      }
    }
    copy.supervisor().reach("after-early-compare");
    // If a firewall dropped it during the rest of the build, the server would keep its lock.
    worker.session().close();
    return worker;
  }

  private boolean throttled() {
    if (System.nanoTime() - nextThrottleCheck < 0) {
      return false;
    }
    boolean held = throttle.check().isPresent();
    if (!held) {
      nextThrottleCheck = System.nanoTime() + THROTTLE_INTERVAL.toNanos();
    }
    return held;
  }

  private boolean compareNext(Worker worker, int size) {
    Chunk chunk = null;
    boolean verified = false;
    try {
      chunk = cursor.next(worker.session(), size).orElse(null);
      verified = chunk != null && !chunk.isLast() && agrees(worker, chunk);
    } catch (MySqlException e) {
      // Such as a wait for the build's lock that has timed out. A lasting fault will come again.
      LOG.debug("The rest is verified after the build", e);
    } finally {
      if (!verified) {
        stopAt(chunk);
      }
    }
    return verified;
  }

  private boolean agrees(Worker worker, Chunk chunk) {
    Differences found =
        worker.comparison().differences(chunk.range(), Verification.MAX_DIFFERENCES);
    ChangeStream stream = applier.stream();
    // A write that the comparison saw is in the log by now.
    return found.keys().isEmpty()
        || (found.complete()
            && stream.awaitPosition(BinaryLog.end(worker.session()), READER_TIMEOUT)
            && found.keys().stream().allMatch(stream::isPending));
  }

  private synchronized void stopAt(@Nullable Chunk chunk) {
    stopped = true;
    if (chunk != null && (unverified == null || chunk.number() < unverified.number())) {
      unverified = chunk;
    }
  }
}
