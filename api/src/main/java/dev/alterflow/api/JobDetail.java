package dev.alterflow.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is too large for the list of jobs: why its method was chosen, the definitions, and its copy
 * rate.
 */
public record JobDetail(
    @Nullable String reason,
    @Nullable String before,
    @Nullable String after,
    List<RateSample> rates) {
  /** The copy rate over the time since the sample before. */
  public record RateSample(Instant at, double rowsPerSecond) {}
}
