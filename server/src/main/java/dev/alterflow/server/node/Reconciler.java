package dev.alterflow.server.node;

import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.JobWorkflow;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowExecutionDescription;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repairs what a crash leaves between the job tables and Temporal: a job without a workflow, a
 * wake-up that got lost, a workflow that someone terminated. Every node runs one.
 */
final class Reconciler implements Runnable {
  static final Duration INTERVAL = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final int MOST_WAKE_UPS = 50;

  /** How many workflows of each kind it looks at each time, which bounds its load on Temporal. */
  private static final int MOST_LOOKS = 10;

  private final MetadataStore store;
  private final TargetSet targets;
  private final Scheduler scheduler;
  private final Controls controls;

  private final Dispatcher dispatcher;
  private long lastQueued;
  private long lastStarted;

  Reconciler(
      MetadataStore store,
      TargetSet targets,
      Scheduler scheduler,
      Controls controls,
      Dispatcher dispatcher) {
    this.store = store;
    this.targets = targets;
    this.scheduler = scheduler;
    this.controls = controls;

    this.dispatcher = dispatcher;
  }

  @Override
  public void run() {

    wakeOverdue();
    lastStarted = lookAtWorkflows(false, lastStarted);
    lastQueued = lookAtWorkflows(true, lastQueued);
    grantSlots();
  }

  private void wakeOverdue() {
    List<Long> ids =
        store.read(
            "list", session -> JobTable.overdue(session, !dispatcher.isBehind(), MOST_WAKE_UPS));
    if (ids.isEmpty()) {
      return;
    }
    List<OpenJob> overdue =
        store.transact("update", session -> JobTable.postponeWakeUps(session, ids));
    for (OpenJob job : overdue) {
      // A workflow that has yet to ask for admission needs no signal to do so.
      if (dispatcher.justSent(job.id()) || repair(job.request().ref()) || !job.workflowStarted()) {
        continue;
      }
      if (job.mustStop()) {
        dispatcher.interrupt(job.request(), true);
      } else {
        dispatcher.wake(job.request(), true);
      }
    }
  }

  /** Returns where to go on next time. */
  private long lookAtWorkflows(boolean queued, long after) {
    List<JobRef> jobs =
        store.read("list", session -> JobTable.withWorkflow(session, queued, after, MOST_LOOKS));
    jobs.forEach(this::repair);
    return jobs.size() < MOST_LOOKS ? 0 : jobs.get(jobs.size() - 1).id();
  }

  /** Gives the job a new workflow if it has no running one of today's type. Returns whether so. */
  private boolean repair(JobRef ref) {
    Optional<WorkflowExecutionDescription> workflow = dispatcher.describe(ref);
    WorkflowExecutionStatus status = workflow.map(found -> found.getStatus()).orElse(null);
    boolean running =
        status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING
            || status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW;
    if (running && workflow.orElseThrow().getWorkflowType().equals(JobWorkflow.TYPE)) {
      return false;
    }
    // Read after the status: a workflow ends by itself only once its job is in history.
    Optional<OpenJob> job = store.read("get", session -> JobTable.find(session, ref));
    if (job.isPresent() && running) {
      LOG.info("Replacing the workflow of job {}, which an earlier version started", ref.id());
      dispatcher.replace(job.get().request());
    } else if (job.isPresent()) {
      if (status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TERMINATED
          && job.get().state() != JobState.ROLLING_BACK) {
        LOG.info("The workflow of job {} was terminated, so the job is cancelled", ref.id());
        controls.act(ref.id(), JobAction.CANCEL, "temporal", "Its workflow was terminated");
      }
      if (status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_COMPLETED) {
        controls.doubt(ref.id());
      }
      dispatcher.restart(job.get().request());
    }
    return true;
  }

  /** Slots pass from job to job, so this only matters once maxReorgJobs has been raised. */
  private void grantSlots() {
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
