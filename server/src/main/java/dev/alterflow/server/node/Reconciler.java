package dev.alterflow.server.node;

import dev.alterflow.activities.jobs.Reconciliation;
import dev.alterflow.activities.jobs.Reconciliation.Unfinished;
import dev.alterflow.api.JobState;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.JobWorkflow;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowExecutionDescription;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repairs what a crash leaves between the job tables and Temporal: a job without a workflow, a
 * wake-up that got lost, a workflow that someone terminated. Every node runs one.
 */
final class Reconciler implements Runnable {
  static final Duration INTERVAL = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final int MAX_WAKE_UPS = 50;

  /** How many workflows of each kind it looks at each time, which bounds its load on Temporal. */
  private static final int MAX_DESCRIBED = 10;

  /** How a workflow ends once its job is done, failed or cancelled. */
  private static final Set<WorkflowExecutionStatus> ENDED_WITH_JOB =
      Set.of(
          WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_COMPLETED,
          WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_FAILED,
          WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED);

  private final Reconciliation jobs;
  private final Dispatcher dispatcher;
  private long lastQueued;
  private long lastStarted;

  Reconciler(Reconciliation jobs, Dispatcher dispatcher) {
    this.jobs = jobs;

    this.dispatcher = dispatcher;
  }

  @Override
  public void run() {

    wakeOverdue();
    lastStarted = checkWorkflows(false, lastStarted);
    lastQueued = checkWorkflows(true, lastQueued);
    jobs.grantSlots();
  }

  private void wakeOverdue() {
    for (Unfinished job : jobs.takeOverdue(!dispatcher.isBehind(), MAX_WAKE_UPS)) {
      // A workflow that has yet to ask for admission needs no signal to do so.
      if (dispatcher.justSent(job.request().id())
          || repair(job.request().ref())
          || !job.hasWorkflow()) {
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
  private long checkWorkflows(boolean queued, long after) {
    List<JobRef> page = jobs.withWorkflow(queued, after, MAX_DESCRIBED);
    page.forEach(this::repair);
    return page.size() < MAX_DESCRIBED ? 0 : page.get(page.size() - 1).id();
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
    Optional<Unfinished> job = jobs.find(ref);
    if (job.isPresent() && running) {
      LOG.info("Replacing the workflow of job {}, which an earlier version started", ref.id());
      dispatcher.replace(job.get().request());
    } else if (job.isPresent()) {
      if (status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TERMINATED
          && job.get().state() != JobState.ROLLING_BACK) {
        LOG.info("The workflow of job {} was terminated, so the job is cancelled", ref.id());
        jobs.workflowTerminated(ref);
      }
      if (status != null && ENDED_WITH_JOB.contains(status)) {
        jobs.workflowEnded(job.get().request());
      }
      dispatcher.restart(job.get().request());
    }
    return true;
  }
}
