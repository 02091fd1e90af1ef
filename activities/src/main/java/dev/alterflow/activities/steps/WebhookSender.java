package dev.alterflow.activities.steps;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.jobs.webhook.Deliveries;
import dev.alterflow.workflows.WebhookWorkflow;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;

/** The activity that sends one webhook's events. */
public final class WebhookSender implements WebhookWorkflow.Sender {
  private static final Duration ROUND = Duration.ofSeconds(2);
  private final Deliveries deliveries;

  public WebhookSender(Deliveries deliveries) {
    this.deliveries = deliveries;
  }

  @Override
  public boolean sendDueEvents() {
    Stopwatch round = Stopwatch.createStarted();
    try {
      while (round.elapsed().compareTo(ROUND) < 0) {
        if (!deliveries.sendNext()) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ApplicationFailure.newFailure("The node is stopping", "HandedOver");
    } catch (RuntimeException e) {
      // The message of an unforeseen error could quote the URL, and would go into the history.
      throw ApplicationFailure.newFailureWithCause(
          "Cannot send webhook events now", e.getClass().getName(), Failures.withoutMessages(e));
    }
  }
}
