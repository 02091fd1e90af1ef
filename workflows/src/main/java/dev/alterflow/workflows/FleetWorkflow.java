package dev.alterflow.workflows;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/**
 * The life of one rollout. It holds nothing but the rollout's name, so a new workflow goes on where
 * a lost one was. One activity starts many members, which keeps the history independent of their
 * number; each member's jobs have workflows of their own.
 */
public final class FleetWorkflow implements RolloutWorkflow {
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(5);

  private final RolloutSteps steps =
      Workflow.newActivityStub(
          RolloutSteps.class,
          ActivityOptions.newBuilder()
              .setSummary("Start members as others end")
              .setStartToCloseTimeout(Duration.ofMinutes(5))
              .setHeartbeatTimeout(Duration.ofSeconds(6))
              // It fails only while the metadata is away, or from a bug. Neither may end a rollout.
              .setRetryOptions(
                  RetryOptions.newBuilder()
                      .setInitialInterval(Duration.ofMillis(250))
                      .setMaximumInterval(Duration.ofSeconds(10))
                      .build())
              .build());

  private boolean woken;

  @Override
  public void run(RolloutRef rollout) {
    while (Workflow.getInfo().getHistoryLength() <= AdmittedSteps.MAX_HISTORY_EVENTS) {
      // The activity reads all that the signals so far were sent for.
      woken = false;
      RolloutSteps.Next next = steps.advance(rollout);
      if (next == RolloutSteps.Next.END && !woken) {
        return;
      }
      if (next == RolloutSteps.Next.LOOK_LATER) {
        Workflow.await(LOOK_INTERVAL, () -> woken);
      } else if (next == RolloutSteps.Next.WAIT) {
        Workflow.await(() -> woken);
      }
    }
    Workflow.continueAsNew(rollout);
  }

  @Override
  public void wake() {
    woken = true;
  }
}
