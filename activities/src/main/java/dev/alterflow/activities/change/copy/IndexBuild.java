package dev.alterflow.activities.change.copy;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.shadow.IndexBuilds;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.Capacity;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.lock.Watchdog;
import java.time.Duration;

/**
 * The step {@code build-indexes}. Nothing is synced during a build, but the log is read: a build
 * can take hours, and some servers purge each log file as soon as nobody reads it. What was read is
 * applied before the step ends.
 */
final class IndexBuild {
  /**
   * A build waits for others about twenty times as long as it will take itself, and a minute at
   * most. So builds of a size take turns, but a short one does not wait for one that takes hours.
   */
  private static final Duration WAIT_PER_ROW = Duration.ofNanos(100_000);

  private static final Duration MAX_WAIT = Duration.ofMinutes(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** A copy that has room for no more connections than this builds with as many threads. */
  private static final int FEW_THREADS = 2;

  private final Copy copy;
  private final Applier applier;
  private final Chunks chunks;
  private final Supervisor supervisor;

  IndexBuild(Copy copy, Applier applier, Chunks chunks) {
    this.copy = copy;
    this.applier = applier;
    this.chunks = chunks;
    supervisor = copy.supervisor();
  }

  void run() {
    supervisor.stopWaitingAfter(Duration.ofSeconds(2));
    if (chunks.connections() <= FEW_THREADS) {
      IndexBuilds.limitThreads(copy.fence().session(), FEW_THREADS);
    }
    Key verified;
    try (EarlyVerification verification = new EarlyVerification(copy, applier, chunks)) {
      addIndexesInTurn();
      verified = verification.finish();
    }
    applier.catchUpKeepingWorker();
    copy.enter(Phase.VERIFY);
    if (verified != null) {
      copy.verified(verified);
    }
  }

  private void addIndexesInTurn() {
    Capacity capacity = copy.target().capacity();
    Duration maxWait =
        Comparators.min(MAX_WAIT, WAIT_PER_ROW.multipliedBy(copy.checkpoint().rows()));
    Stopwatch waited = Stopwatch.createStarted();
    while (!capacity.startBuild(waited.elapsed().compareTo(maxWait) >= 0)) {
      supervisor.sleep(POLL_INTERVAL);
    }
    try {
      addIndexes();
    } finally {
      capacity.endBuild();
    }
  }

  private void addIndexes() {
    TargetSession session = copy.fence().session();
    WorkingTables working = copy.tables().working();
    ChangeContext context = copy.tables().context();
    IndexBuilds.widenSortBuffer(session, copy.checkpoint().rows());
    for (String build : ShadowTable.remaining(session, working, copy.checkpoint().builds())) {
      try (Watchdog watchdog =
          Watchdog.watch(copy.target(), session, Watchdog.Limits.NONE, supervisor::toldToStop)) {
        supervisor.between(
            "statement",
            () ->
                session.executeAs(context.statement().session(), working.shadow().schema(), build));
      } catch (MySqlException e) {
        supervisor.checkStop();
        throw e;
      }
    }
  }
}
