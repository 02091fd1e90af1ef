package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * How far a copy or a batched statement has come.
 *
 * @param rowsAffected how many rows a batched statement has changed or deleted; null for a copy
 */
public record Progress(
    long rowsCopied,
    long rowsEstimated,
    double percent,
    double rowsPerSecond,
    @Nullable Long etaSeconds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long rowsAffected) {
  public Progress(
      long rowsCopied,
      long rowsEstimated,
      double percent,
      double rowsPerSecond,
      @Nullable Long etaSeconds) {
    this(rowsCopied, rowsEstimated, percent, rowsPerSecond, etaSeconds, null);
  }

  public Progress withRowsAffected(long rows) {
    return new Progress(rowsCopied, rowsEstimated, percent, rowsPerSecond, etaSeconds, rows);
  }
}
