package dev.alterflow.activities.change;

import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The finished job that a revert undoes.
 *
 * @param later for a copy, the jobs that have since worked on its table and ended, oldest first
 */
public record Original(
    long jobId,
    Statement statement,
    Plan plan,
    Instant startedAt,
    Kept kept,
    List<LaterJob> later) {
  /**
   * A later job that was reverted, the revert of one, or a job that failed or was cancelled.
   *
   * @param alteration set for an ALTER
   */
  public record LaterJob(
      long id,
      String mark,
      boolean done,
      @Nullable Long revertOf,
      @Nullable Plan plan,
      @Nullable Alteration alteration) {}
}
