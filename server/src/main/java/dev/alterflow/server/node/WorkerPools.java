package dev.alterflow.server.node;

import dev.alterflow.activities.jobs.JobSystem;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.steps.JobActivities;
import dev.alterflow.activities.steps.RolloutActivities;
import dev.alterflow.activities.steps.StepRunner;
import dev.alterflow.workflows.FleetWorkflow;
import dev.alterflow.workflows.SchemaChangeWorkflow;
import dev.alterflow.workflows.TaskQueues;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The two bounded worker pools. Reorg work has its own, so it can never use up the general one. */
final class WorkerPools implements AutoCloseable {
  /** A waiting workflow that is evicted costs a short replay, not a thread. */
  private static final int CACHED_WORKFLOWS = 300;

  /** Steps stop at their next checkpoint, which is about a second away. */
  private static final Duration HAND_OVER_TIMEOUT = Duration.ofSeconds(5);

  /** More rollouts than this take turns, as each gives its worker up after some seconds. */
  private static final int ROLLOUT_WORKERS = 8;

  private final WorkerFactory factory;
  private final RolloutActivities rollouts;
  private final StepRunner runner;
  private boolean closed;

  WorkerPools(
      NodeSettings settings,
      JobSystem system,
      FaultPoints faults,
      TemporalLink temporal,
      WebhookDispatcher webhooks) {
    runner = new StepRunner(system, faults, settings.generalWorkers(), settings.reorgWorkers());
    rollouts = new RolloutActivities(system.rollouts());
    JobActivities steps = new JobActivities(runner, system, faults);
    factory =
        WorkerFactory.newInstance(
            temporal.client(),
            WorkerFactoryOptions.newBuilder()
                .setWorkflowCacheSize(CACHED_WORKFLOWS)
                .setShutdownCheckInterval(Duration.ofMillis(25))
                .build());
    if (settings.generalWorkers() > 0) {
      Worker general = factory.newWorker(TaskQueues.GENERAL, options(settings.generalWorkers()));
      general.registerWorkflowImplementationTypes(SchemaChangeWorkflow.class);
      general.registerActivitiesImplementations(steps);
      webhooks.addWorkers(factory);
      Worker fleet = factory.newWorker(TaskQueues.ROLLOUT, options(ROLLOUT_WORKERS));
      fleet.registerWorkflowImplementationTypes(FleetWorkflow.class);
      fleet.registerActivitiesImplementations(rollouts);
    }
    if (settings.reorgWorkers() > 0) {
      factory
          .newWorker(TaskQueues.REORG, options(settings.reorgWorkers()))
          .registerActivitiesImplementations(steps);
    }
  }

  /** Needs Temporal to answer. Does nothing if the pools run already. */
  synchronized void start() {
    if (!closed) {
      factory.start();
    }
  }

  /** Takes no more work, and hands over what it has. */
  @Override
  public synchronized void close() {
    closed = true;
    // A factory that has never reached Temporal would try to now, and throw.
    if (factory.isStarted()) {
      factory.shutdown();
      rollouts.handOver();
      runner.handOver();
      factory.awaitTermination(HAND_OVER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      factory.shutdownNow();
    }
    runner.close();
  }

  private static WorkerOptions options(int size) {
    return WorkerOptions.newBuilder()
        .setMaxConcurrentActivityExecutionSize(size)
        .setMaxConcurrentLocalActivityExecutionSize(size)
        // One slot each goes to the polls of the shared queue and of this node's own.
        .setMaxConcurrentWorkflowTaskExecutionSize(size + 2)
        // Each open poll of a frozen node can swallow a task until it times out, so keep them few.
        .setMaxConcurrentActivityTaskPollers(1)
        .setMaxConcurrentWorkflowTaskPollers(2)
        .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(1))
        // A cancellation arrives only with the answer to a heartbeat.
        .setMaxHeartbeatThrottleInterval(Duration.ofSeconds(1))
        // The workflow never blocks, but a busy machine can hold its first run up for a second.
        .setDefaultDeadlockDetectionTimeout(4000)
        .build();
  }
}
