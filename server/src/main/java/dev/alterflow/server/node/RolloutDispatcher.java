package dev.alterflow.server.node;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.workflows.RolloutRef;
import dev.alterflow.workflows.RolloutWorkflow;
import dev.alterflow.workflows.TaskQueues;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and signals the workflows of rollouts. What it loses, the reconciler sends again. */
final class RolloutDispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutDispatcher.class);

  private final TemporalLink temporal;
  private final Notifier notifier;

  /** Holds each rollout once, however many of its jobs end meanwhile. */
  private final Set<RolloutRef> pending = ConcurrentHashMap.newKeySet();

  private final ExecutorService sender =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("rollout-signal").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());

  RolloutDispatcher(TemporalLink temporal, Notifier notifier) {
    this.temporal = temporal;
    this.notifier = notifier;
  }

  /** Temporal is spared the signal while the rollout's activity runs on this node. */
  void wake(RolloutRef rollout) {
    if (!notifier.signal(rollout) && temporal.outage().isEmpty() && pending.add(rollout)) {
      sender.execute(
          () -> {
            pending.remove(rollout);
            try {
              deliver(rollout);
            } catch (RuntimeException e) {
              LOG.warn(
                  "Cannot reach the workflow of rollout {}, and will try again: {}",
                  rollout.id(),
                  Throwables.getRootCause(e).getMessage());
            }
          });
    }
  }

  /** Gives the rollout a new workflow, unless one is running. */
  void start(RolloutRef rollout) {
    WorkflowOptions options =
        WorkflowOptions.newBuilder()
            .setWorkflowId(rollout.workflowId())
            .setTaskQueue(TaskQueues.ROLLOUT)
            .setWorkflowTaskTimeout(Dispatcher.TASK_TIMEOUT)
            .setStaticSummary("Rollout " + rollout.id())
            .build();
    try {
      WorkflowClient.start(
          temporal.client().newWorkflowStub(RolloutWorkflow.class, options)::run, rollout);
    } catch (WorkflowExecutionAlreadyStarted e) {
      LOG.debug("Another node has started the workflow of rollout {}", rollout.id(), e);
    }
  }

  @Override
  public void close() {
    sender.shutdownNow();
  }

  private void deliver(RolloutRef rollout) {
    try {
      temporal.client().newWorkflowStub(RolloutWorkflow.class, rollout.workflowId()).wake();
    } catch (WorkflowNotFoundException e) {
      // A new workflow would hide from the reconciler that someone has stopped this one.
      if (temporal
          .describe(rollout.workflowId())
          .filter(found -> RolloutReconciler.wasStopped(found.getStatus()))
          .isEmpty()) {
        start(rollout);
      }
    }
  }
}
