package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** A script to run or to plan. The target may be null where there is only one. */
public record Submission(
    @Nullable String target, @Nullable String database, String sql, @Nullable JobOptions options) {
  public Submission {
    if (sql == null) {
      throw new AlterflowException(ErrorCode.INVALID_REQUEST, "The request has no 'sql'");
    }
  }
}
