package dev.alterflow.activities.jobs;

import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.workflows.JobRef;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metadata's side of keeping unfinished jobs and their workflows in step. */
public final class Reconciliation {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciliation.class);

  private static final Problem ENDED_BEFORE =
      Problem.of(
          ErrorCode.OUTCOME_UNKNOWN,
          "The job has ended before, but the metadata server has lost that. Check the table: if the change did not take effect, resume the job; if it did, cancel it");

  private final MetadataStore store;
  private final TargetSet targets;
  private final Scheduler scheduler;
  private final Controls controls;
  private final TargetGuard guard;

  Reconciliation(
      MetadataStore store,
      TargetSet targets,
      Scheduler scheduler,
      Controls controls,
      TargetGuard guard) {
    this.store = store;
    this.targets = targets;
    this.scheduler = scheduler;
    this.controls = controls;
    this.guard = guard;
  }

  /** An unfinished job. {@code mustStop} says that it is being paused or rolled back. */
  public record Unfinished(
      JobRequest request, JobState state, boolean hasWorkflow, boolean mustStop) {
    private static Unfinished of(OpenJob job) {
      return new Unfinished(job.request(), job.state(), job.workflowStarted(), job.mustStop());
    }
  }

  /** Returns jobs whose workflow has not answered its wake-up in time, and gives each more time. */
  public List<Unfinished> takeOverdue(boolean evenWithoutWorkflow, int most) {
    List<Long> ids =
        store.read("list", session -> JobTable.overdue(session, evenWithoutWorkflow, most));
    if (ids.isEmpty()) {
      return List.of();
    }
    return store.transact("update", session -> JobTable.postponeWakeUps(session, ids)).stream()
        .map(Unfinished::of)
        .toList();
  }

  /** Pages through the jobs that have a workflow, either the queued ones or all the others. */
  public List<JobRef> withWorkflow(boolean queued, long after, int most) {
    return store.read("list", session -> JobTable.withWorkflow(session, queued, after, most));
  }

  public Optional<Unfinished> find(JobRef job) {
    return store.read("get", session -> JobTable.find(session, job)).map(Unfinished::of);
  }

  /** Cancels a job whose workflow someone has terminated. */
  public void workflowTerminated(JobRef job) {
    controls.act(job.id(), JobAction.CANCEL, "temporal", "Its workflow was terminated");
  }

  /**
   * Deals with a job whose workflow has seen it end, which the metadata has since lost. It must not
   * run again: it ends as its target remembers, or else is paused for an operator.
   */
  public void workflowEnded(JobRequest request) {
    try {
      guard.recoverEndedJobs(request.target());
    } catch (AlterflowException e) {
      LOG.warn("Cannot ask how job {} ended, so it is paused: {}", request.id(), e.getMessage());
    }
    store.write(
        "update",
        session ->
            JobTable.lock(session, request.ref())
                .ifPresent(
                    job -> {
                      job.pauseFor(ENDED_BEFORE);
                      JobTable.save(session, job);
                    }));
  }

  /** Slots pass from job to job, so this only matters once maxReorgJobs has been raised. */
  public void grantSlots() {
    List<String> names = targets.all().stream().map(Target::name).toList();
    for (String target :
        store.read("list", session -> JobTable.targetsWantingSlots(session, names))) {
      store.write(
          "admit",
          session -> {
            TargetTable.lock(session, target);
            scheduler.grantSlots(session, target);
          });
    }
  }
}
