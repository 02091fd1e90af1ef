package dev.alterflow.server.node;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.workflows.RolloutRef;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repairs what a crash leaves between the rollout tables and Temporal: a rollout without a
 * workflow, a wake-up that got lost, a workflow that someone terminated. Every node runs one.
 */
final class RolloutReconciler implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutReconciler.class);

  /** Bounds its load on Temporal. */
  private static final int MAX_DESCRIBED = 5;

  private final Rollouts rollouts;
  private final TemporalLink temporal;
  private final RolloutDispatcher dispatcher;
  private Map<RolloutRef, Long> oldestEntries = Map.of();
  private long lastDescribed;

  RolloutReconciler(Rollouts rollouts, TemporalLink temporal, RolloutDispatcher dispatcher) {
    this.rollouts = rollouts;
    this.temporal = temporal;
    this.dispatcher = dispatcher;
  }

  /** A workflow that is cancelled while its activity runs may end as failed, and no other does. */
  static boolean wasStopped(WorkflowExecutionStatus status) {
    return status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TERMINATED
        || status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED
        || status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_FAILED;
  }

  @Override
  public void run() {
    Map<RolloutRef, Long> before = oldestEntries;
    oldestEntries = rollouts.oldestInboxEntries();
    oldestEntries.forEach(
        (rollout, entry) -> {
          if (entry.equals(before.get(rollout))) {
            repair(rollout);
            dispatcher.wake(rollout);
          }
        });
    List<RolloutRef> page = rollouts.unfinished(lastDescribed, MAX_DESCRIBED);
    lastDescribed = page.size() < MAX_DESCRIBED ? 0 : page.get(page.size() - 1).id();
    page.forEach(this::repair);
  }

  private void repair(RolloutRef rollout) {
    WorkflowExecutionStatus status =
        temporal.describe(rollout.workflowId()).map(found -> found.getStatus()).orElse(null);
    if (status == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING) {
      return;
    }
    if (status != null && wasStopped(status) && rollouts.isUnfinished(rollout)) {
      LOG.info("The workflow of rollout {} was stopped, so the rollout is cancelled", rollout.id());
      rollouts.act(rollout.id(), RolloutAction.CANCEL, "temporal");
    }
    dispatcher.start(rollout);
  }
}
