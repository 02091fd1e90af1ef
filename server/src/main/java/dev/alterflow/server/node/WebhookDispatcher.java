package dev.alterflow.server.node;

import dev.alterflow.activities.jobs.webhook.Deliveries;
import dev.alterflow.activities.steps.WebhookSender;
import dev.alterflow.workflows.TaskQueues;
import dev.alterflow.workflows.WebhookWorkflow;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.List;

/**
 * Starts the workflow of each webhook that has events to send. Every webhook has a task queue and a
 * worker of its own, so a slow receiver takes nothing from jobs or from other receivers.
 */
final class WebhookDispatcher implements Runnable {
  static final Duration INTERVAL = Duration.ofSeconds(1);
  static final Duration PRUNE_INTERVAL = Duration.ofHours(1);

  /** Ends a workflow whose webhook no node has any more. It is longer than a workflow's rounds. */
  private static final Duration WORKFLOW_TIMEOUT = Duration.ofMinutes(20);

  private final TemporalLink temporal;
  private final List<Deliveries> webhooks;

  WebhookDispatcher(TemporalLink temporal, List<Deliveries> webhooks) {
    this.temporal = temporal;
    this.webhooks = webhooks;
  }

  void addWorkers(WorkerFactory factory) {
    WorkerOptions options =
        WorkerOptions.newBuilder()
            .setMaxConcurrentActivityExecutionSize(1)
            .setMaxConcurrentActivityTaskPollers(1)
            .setMaxConcurrentWorkflowTaskPollers(2)
            .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(1))
            .setDefaultDeadlockDetectionTimeout(4000)
            .build();
    for (Deliveries webhook : webhooks) {
      Worker worker = factory.newWorker(TaskQueues.webhook(webhook.receiver()), options);
      worker.registerWorkflowImplementationTypes(WebhookWorkflow.Rounds.class);
      worker.registerActivitiesImplementations(new WebhookSender(webhook));
    }
  }

  @Override
  public void run() {
    for (Deliveries webhook : webhooks) {
      if (temporal.outage().isEmpty() && webhook.anyDue()) {
        start(TaskQueues.webhook(webhook.receiver()));
      }
    }
  }

  private void start(String queue) {
    WorkflowOptions options =
        WorkflowOptions.newBuilder()
            .setWorkflowId(queue)
            .setTaskQueue(queue)
            .setWorkflowExecutionTimeout(WORKFLOW_TIMEOUT)
            .setWorkflowIdConflictPolicy(
                WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
            .build();
    WorkflowClient.start(temporal.client().newWorkflowStub(WebhookWorkflow.class, options)::run);
  }
}
