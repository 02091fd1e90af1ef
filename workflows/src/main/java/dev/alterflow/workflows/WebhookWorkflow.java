package dev.alterflow.workflows;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/**
 * Sends the events that are due for one webhook, and ends. Its task queue tells which webhook that
 * is, so its history holds neither an address nor an event.
 */
@WorkflowInterface
public interface WebhookWorkflow {
  @WorkflowMethod(name = "SendWebhooks")
  void run();

  /** The activity that sends. */
  @ActivityInterface
  interface Sender {
    /** Sends events for a few seconds, and returns whether more may be due. */
    boolean sendDueEvents();
  }

  /** The workflow's code. Any node starts it again while events are due. */
  final class Rounds implements WebhookWorkflow {
    /** Keeps the history short. */
    private static final int MAX_ROUNDS = 50;

    private final Sender sender =
        Workflow.newActivityStub(
            Sender.class,
            ActivityOptions.newBuilder()
                // A round starts requests for 2 s, and the last one may take 10 s.
                .setStartToCloseTimeout(Duration.ofSeconds(20))
                .setRetryOptions(RetryOptions.newBuilder().setMaximumAttempts(5).build())
                .build());

    @Override
    public void run() {
      boolean more = true;
      for (int round = 0; more && round < MAX_ROUNDS; round++) {
        more = sender.sendDueEvents();
      }
    }
  }
}
