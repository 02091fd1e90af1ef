package dev.alterflow.workflows;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** How each kind of step is scheduled. The summary is what Temporal's web UI shows for it. */
final class StepStubs {
  /** A copy may take weeks; it is the heartbeat that shows that it lives. */
  private static final Duration UNLIMITED = Duration.ofDays(365);

  /** A frozen node can swallow the first retry too, and two of these still fit in 20 s. */
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(6);

  /**
   * Steps report outages and bugs as failures that Temporal does not retry. So a retry means a lost
   * node: be quick about it.
   */
  private static final RetryOptions RETRY =
      RetryOptions.newBuilder()
          .setInitialInterval(Duration.ofMillis(100))
          .setMaximumInterval(Duration.ofMillis(250))
          .build();

  private StepStubs() {}

  /** Only for one short transaction on the metadata, as a local activity has no heartbeat. */
  static GeneralSteps local(String summary) {
    return Workflow.newLocalActivityStub(
        GeneralSteps.class,
        LocalActivityOptions.newBuilder()
            .setSummary(summary)
            // Without this timeout in particular, the SDK would not retry at all.
            .setScheduleToCloseTimeout(UNLIMITED)
            .setRetryOptions(RETRY)
            .build());
  }

  static GeneralSteps general(String summary) {
    return Workflow.newActivityStub(GeneralSteps.class, heartbeating(TaskQueues.GENERAL, summary));
  }

  static ReorgSteps reorg(String summary) {
    return Workflow.newActivityStub(ReorgSteps.class, heartbeating(TaskQueues.REORG, summary));
  }

  private static ActivityOptions heartbeating(String queue, String summary) {
    return ActivityOptions.newBuilder()
        .setTaskQueue(queue)
        .setSummary(summary)
        .setStartToCloseTimeout(UNLIMITED)
        .setHeartbeatTimeout(HEARTBEAT_TIMEOUT)
        // A job is paused or rolled back only once its work has stopped.
        .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
        .setRetryOptions(RETRY)
        .build();
  }
}
