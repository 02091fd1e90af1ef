package dev.alterflow.activities.jobs.ledger;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.RolloutTable;
import dev.alterflow.activities.jobs.store.ServerTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.Step;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the metadata up to date from a target's ledger, after it was restored from a dump or has
 * lost its last commits. Without this, a job that was queued in the dump would run a second time,
 * and schema versions and job ids would be given out again.
 */
final class MetadataRecovery {
  private static final Logger LOG = LoggerFactory.getLogger(MetadataRecovery.class);

  private static final Problem HELD =
      Problem.of(
          ErrorCode.METADATA_RESTORED,
          "The metadata was restored or has lost commits, and the target has no record that this job ended."
              + " It may have been cancelled or replaced since. Resume it if you still want it, or cancel it");

  private static final Problem ROLLOUT_HELD =
      Problem.of(
          ErrorCode.METADATA_RESTORED,
          "The metadata was restored or has lost commits, and the rollout may have been cancelled or"
              + " reverted since. Resume it if you still want it, or cancel it. No member will run twice");

  private final MetadataStore store;
  private final Scheduler scheduler;

  MetadataRecovery(MetadataStore store, Scheduler scheduler) {
    this.store = store;
    this.scheduler = scheduler;
  }

  /**
   * Ends each unfinished job that the ledger has as ended, and pauses the others if the metadata
   * proves to be behind. If it is not, as when another node was faster, this changes nothing.
   *
   * @param version the highest schema version that the target remembers
   * @param highestJobId the highest job id that it remembers
   */
  void catchUp(String target, TargetSession on, long version, long highestJobId) {
    Map<JobRef, JobOutcome> outcomes =
        TargetLedger.outcomes(
            on, store.read("list", session -> JobTable.undecided(session, target)));
    store.write(
        "recover",
        session -> {
          Switches switches = TargetTable.lock(session, target);
          ServerTable.Known known = ServerTable.read(session, target);
          // A job at its last step has its outcome in the metadata already, and ends by itself.
          List<JobRef> unfinished = JobTable.undecided(session, target);
          List<JobRef> ended = unfinished.stream().filter(outcomes::containsKey).toList();
          if (!ended.isEmpty()
              || version > known.version()
              || highestJobId > known.highestJobId()) {
            ServerTable.skipPast(session, target, version, highestJobId);
            unfinished.stream()
                .filter(job -> !outcomes.containsKey(job))
                .forEach(job -> hold(session, job));
            RolloutTable.pauseAllOn(session, target, ROLLOUT_HELD);
            session.afterCommit(
                () ->
                    LOG.warn(
                        "The metadata was behind target {}, which remembers job {} and schema version {}."
                            + " Of its unfinished jobs, {} had ended and {} are now paused",
                        target,
                        highestJobId,
                        version,
                        ended.size(),
                        unfinished.size() - ended.size()));
          }
          ended.forEach(job -> finish(session, switches, job, requireNonNull(outcomes.get(job))));
        });
  }

  private void hold(MetadataSession session, JobRef ref) {
    OpenJob job = JobTable.lock(session, ref.id()).orElseThrow();
    if (job.state() != JobState.ROLLING_BACK && !job.isAt(Step.PUBLISH)) {
      job.pauseFor(HELD);
      scheduler.pause(session, job);
    }
  }

  private void finish(MetadataSession session, Switches switches, JobRef ref, JobOutcome outcome) {
    OpenJob job = JobTable.lock(session, ref.id()).orElse(null);
    if (job == null) {
      return; // It was cancelled together with an earlier job of its script.
    }
    job.note(
        OpenJob.SYSTEM,
        "recovered",
        "The target remembers that it ended at " + outcome.finishedAt());
    outcome.restoreInto(job);
    if (job.workflowStarted()) {
      scheduler.interrupt(session, job);
    }
    JobOutcome.Change change = outcome.change();
    Long version =
        change == null
            ? null
            : TargetTable.restoreChange(session, job.request(), change, outcome.finishedAt());
    KeptTable.settle(session, job.request(), change != null, outcome.kept());
    scheduler.finish(session, switches, job, outcome.state(), version);
    HistoryTable.setFinishedAt(session, ref.id(), outcome.finishedAt());
  }
}
