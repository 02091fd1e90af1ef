package dev.alterflow.workflows;

import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.Optional;

/**
 * How a step says "not now", for example when its table is locked or its job was paused. Temporal
 * does not retry this failure: the workflow waits, and asks for admission again.
 */
public final class Postponement {
  private static final String TYPE = "Postponed";

  private Postponement() {}

  /** The reason goes into the workflow's history, so it must hold no user's data. */
  public static ApplicationFailure failure(String reason, Duration delay) {
    ApplicationFailure failure =
        ApplicationFailure.newBuilder()
            .setType(TYPE)
            .setMessage(reason)
            .setDetails(delay.toMillis())
            .setNonRetryable(true)
            .setCategory(ApplicationErrorCategory.BENIGN)
            .build();
    failure.setStackTrace(new StackTraceElement[0]);
    return failure;
  }

  /** Returns how long to wait, or nothing if the step failed in another way. */
  static Optional<Duration> delay(ApplicationFailure failure) {
    return failure.getType().equals(TYPE)
        ? Optional.of(Duration.ofMillis(failure.getDetails().get(0, Long.class)))
        : Optional.empty();
  }
}
