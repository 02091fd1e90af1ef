package dev.alterflow.activities.jobs;

import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.plan.Preview;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobRef;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import java.util.List;

/** Clears one target of what finished jobs and crashed previews have left there. */
public final class Housekeeping implements Runnable {
  public static final Duration INTERVAL = Duration.ofSeconds(2);

  /** Kept tables go on time; the rest is in nobody's way and can wait for every 30th run. */
  private static final int SWEEP_EVERY = 30;

  private static final int MOST_ROWS = 5000;

  private final MetadataStore store;
  private final KeptTables kept;
  private final Target target;
  private long runs;
  private long lastJob;

  public Housekeeping(MetadataStore store, KeptTables kept, Target target) {
    this.store = store;
    this.kept = kept;
    this.target = target;
  }

  @Override
  public void run() {
    kept.purgeExpired(target);
    if (runs++ % SWEEP_EVERY == 0) {
      sweep();
    }
  }

  private void sweep() {
    try (TargetSession session = target.borrow()) {
      List<JobRef> jobs = ControlRow.jobs(session, lastJob, MOST_ROWS);
      lastJob = jobs.size() < MOST_ROWS ? 0 : jobs.get(jobs.size() - 1).id();
      ControlRow.delete(
          session, store.read("list", metadata -> HistoryTable.finished(metadata, jobs)));
      Preview.sweep(session);
    }
  }
}
