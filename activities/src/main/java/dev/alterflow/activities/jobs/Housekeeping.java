package dev.alterflow.activities.jobs;

import com.google.common.collect.Sets;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.plan.Preview;
import dev.alterflow.activities.jobs.ledger.LedgerUpkeep;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * Looks after one target: its ledger, and what finished jobs and crashed previews have left there.
 */
final class Housekeeping implements Runnable {

  /** Kept tables go on time; the rest is in nobody's way and can wait for every 30th run. */
  private static final int SWEEP_EVERY = 30;

  /** Waiting for a target that is away holds a thread, which the other targets need too. */
  private static final int RUNS_SKIPPED_IN_OUTAGE = 3;

  private static final int MOST_ROWS = 5000;

  private final MetadataStore store;
  private final KeptTables kept;
  private final Target target;
  private final LedgerUpkeep ledger;
  private long runs;
  private int runsToSkip;
  private long lastJob;

  Housekeeping(MetadataStore store, KeptTables kept, TargetGuard guard, Target target) {
    this.store = store;
    this.kept = kept;
    this.target = target;
    ledger = new LedgerUpkeep(store, guard, target);
  }

  @Override
  public void run() {
    if (runsToSkip > 0) {
      runsToSkip--;
      return;
    }

    try (TargetSession session = target.borrow()) {
      // This comes first, because it throws if the session leads to another server.
      ledger.run(session, false);
      if (runs++ % SWEEP_EVERY == 0) {
        sweep(session);
      }
      kept.discardDropped(target, session);
    } catch (MySqlException e) {
      runsToSkip = e.isConnectionLoss() ? RUNS_SKIPPED_IN_OUTAGE : 0;
      throw TargetSet.refusal(target.name(), e);
    }
    kept.purgeExpired(target);
  }

  private void sweep(TargetSession session) {
    Map<String, Long> marks = ControlRow.marks(session, lastJob, MOST_ROWS);
    lastJob = marks.size() < MOST_ROWS ? 0 : Collections.max(marks.values());
    Set<String> finished =
        store.read("list", metadata -> HistoryTable.marks(metadata, marks.values()));
    // A control row is the evidence by which a missing entry of the ledger is added.
    ledger.run(session, true);
    ControlRow.delete(session, Sets.intersection(finished, marks.keySet()));
    Preview.sweep(session);
  }
}
