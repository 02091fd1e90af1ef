package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** Which jobs to list, newest first. {@code before} is a job id; null matches everything. */
public record JobFilter(
    @Nullable String target,
    @Nullable String database,
    @Nullable String table,
    @Nullable JobState state,
    @Nullable String submissionId,
    @Nullable Long before,
    int limit) {
  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 1000;
  public static final JobFilter ALL =
      new JobFilter(null, null, null, null, null, null, DEFAULT_LIMIT);

  public JobFilter {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "The limit must be from 1 to " + MAX_LIMIT + ", not " + limit);
    }
  }
}
