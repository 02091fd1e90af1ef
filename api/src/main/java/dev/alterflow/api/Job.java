package dev.alterflow.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement on its way through Alterflow. */
public record Job(
    long id,
    String submissionId,
    String target,
    @Nullable String database,
    String sql,
    JobOptions options,
    String submittedBy,
    String type,
    List<NamedObject> objects,
    JobState state,
    @Nullable String step,
    String schemaState,
    @Nullable String queue,
    @Nullable String method,
    List<Long> blockedBy,
    @Nullable WaitingFor waitingFor,
    @Nullable Progress progress,
    List<Warning> warnings,
    @Nullable Problem error,
    @Nullable Long schemaVersion,
    @Nullable Instant revertibleUntil,
    @Nullable Long revertOf,
    @Nullable Long revertedBy,
    @Nullable Long retryOf,
    @Nullable Long retriedBy,
    @Nullable Long rolloutId,
    String workflowId,
    @Nullable String workflowUrl,
    Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt) {
  /**
   * Whether it is ready and stays so until a person acts. One that waits for its window does not.
   */
  public boolean awaitsCutOver() {
    return state == JobState.READY && (waitingFor == null || waitingFor.until() == null);
  }
}
