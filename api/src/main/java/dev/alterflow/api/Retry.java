package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/**
 * What changes for a job that is retried. The rest of its script runs as it was submitted.
 *
 * @param sql one or more statements to run in its place; null for the same again
 * @param options these override the job's own
 */
public record Retry(@Nullable String sql, @Nullable JobOptions options) {
  public static final Retry UNCHANGED = new Retry(null, null);
}
