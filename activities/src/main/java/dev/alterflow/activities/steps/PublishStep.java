package dev.alterflow.activities.steps;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.api.JobState;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records that a change took effect, and in the step {@code publish} moves its job to history. */
final class PublishStep {
  private static final Logger LOG = LoggerFactory.getLogger(PublishStep.class);

  private final MetadataStore store;
  private final Scheduler scheduler;
  private final Notifier notifier;
  private final FaultPoints faults;

  PublishStep(MetadataStore store, Scheduler scheduler, Notifier notifier, FaultPoints faults) {
    this.store = store;
    this.scheduler = scheduler;
    this.notifier = notifier;
    this.faults = faults;
  }

  /**
   * Ends the change in one commit, which for DDL raises the schema version and records the kept
   * tables.
   */
  void record(StepRun run, Applied applied) {
    JobRequest request = run.job().request();
    faults.reach(request.id(), "publish:before-version");
    AtomicReference<@Nullable JobOutcome> outcome = new AtomicReference<>();
    run.update(
        (session, job) -> {
          if (job.isAt(Step.PUBLISH)) {
            return;
          }
          job.enter(Step.PUBLISH);
          if (requireNonNull(job.plan()).changesOnlyRows()) {
            job.markRowsCommitted();
            outcome.set(JobOutcome.done(job, null, null));
          } else {
            long version =
                TargetTable.raiseVersion(session, request, applied.before(), applied.after());
            KeptTable.Entry kept =
                keptEntry(job, applied.kept(), run.target().settings().retention());
            KeptTable.settle(session, request, true, kept);
            outcome.set(
                JobOutcome.done(
                    job, new JobOutcome.Change(version, applied.before(), applied.after()), kept));
          }
        });
    faults.reach(request.id(), "publish:after-version");
    Optional.ofNullable(outcome.get()).ifPresent(run::recordOnTarget);
    notifier.signal(request.target());
  }

  /** Frees the job's claims and wakes its successors. This needs nothing of the target. */
  JobState publish(JobRef ref) {
    faults.reach(ref.id(), "publish:before-history");
    JobState state = store.transact("finish", session -> finish(session, ref));
    faults.reach(ref.id(), "publish:after-history");
    LOG.info("Job {} is {}", ref.id(), state.wireName());
    return state;
  }

  private JobState finish(MetadataSession session, JobRef ref) {
    Optional<Switches> switches = TargetTable.lockFor(session, ref.id());
    OpenJob job = JobTable.lock(session, ref).orElse(null);
    if (job == null) {
      return HistoryTable.finalState(session, ref);
    }
    boolean neverRan = job.state() == JobState.ROLLING_BACK && job.startedAt() == null;
    if (!job.isAt(Step.PUBLISH) && !neverRan) {
      return job.state();
    }
    Long version = TargetTable.versionOf(session, ref.id()).orElse(null);
    if (version == null) {
      KeptTable.settle(session, job.request(), false, null);
    }
    JobState state =
        version != null || job.rowsCommitted()
            ? JobState.DONE
            : job.cancelRequested() ? JobState.CANCELLED : JobState.FAILED;
    scheduler.finish(session, switches.orElseThrow(), job, state, version);
    return state;
  }

  private static KeptTable.@Nullable Entry keptEntry(
      OpenJob job, @Nullable Kept kept, Duration retention) {
    if (kept == null) {
      return null;
    }
    boolean revertible = requireNonNull(job.plan()).revertible() && !retention.isZero();
    return new KeptTable.Entry(
        job.id(), job.request().target(), kept, revertible, Instant.now().plus(retention), null);
  }
}
