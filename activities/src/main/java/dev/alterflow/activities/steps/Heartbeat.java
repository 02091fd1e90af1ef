package dev.alterflow.activities.steps;

import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityCompletionFailureException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells Temporal that an attempt lives, and learns when Temporal has called it off. */
final class Heartbeat implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);

  private final ActivityExecutionContext context;
  private volatile boolean calledOff;

  Heartbeat(ActivityExecutionContext context) {
    this.context = context;
  }

  /** Whether the activity was cancelled or timed out, or its workflow has ended. */
  boolean calledOff() {
    return calledOff;
  }

  @Override
  public void run() {
    try {
      context.heartbeat(null);
    } catch (ActivityCompletionFailureException e) {
      // The fence makes it safe to go on. Once Temporal is back, it says if the step timed out.
      LOG.debug("A heartbeat did not reach Temporal", e);
    } catch (ActivityCompletionException e) {
      calledOff = true;
    }
  }
}
