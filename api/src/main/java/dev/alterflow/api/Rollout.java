package dev.alterflow.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One script on its way through many databases.
 *
 * @param targets the targets that have members
 * @param databases the names and patterns that were submitted
 * @param counts how many members are in each state, zeros included
 * @param members in the order in which they start; only those that the request asked for
 * @param reverting whether a revert was asked for. Its state is then that of the revert
 * @param awaitsCutOver whether it is ready, and a member goes on only after a cut-over
 * @param waitingFor the window that it waits for while it is ready
 * @param heldTargets the targets on which no member can go on for now, with the reason
 * @param error why it has paused by itself
 */
public record Rollout(
    long id,
    RolloutState state,
    List<String> targets,
    List<String> databases,
    String sql,
    JobOptions options,
    int canaries,
    int concurrency,
    int maxFailures,
    Map<MemberState, Integer> counts,
    List<Member> members,
    boolean reverting,
    boolean awaitsCutOver,
    @Nullable WaitingFor waitingFor,
    Map<String, WaitingFor> heldTargets,
    @Nullable Problem error,
    String submittedBy,
    String workflowId,
    @Nullable String workflowUrl,
    Instant createdAt,
    @Nullable Instant finishedAt) {

  /**
   * One database on one target.
   *
   * @param submissionId that of its jobs, once it has any
   * @param jobId the job that has failed, is paused or is ready; or else its first or its last
   */
  public record Member(
      String target,
      String database,
      MemberState state,
      @Nullable String submissionId,
      @Nullable Long jobId,
      @Nullable Problem error) {}

  public int count(MemberState state) {
    return counts.getOrDefault(state, 0);
  }

  /** Returns the number of all members. */
  public int size() {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }
}
