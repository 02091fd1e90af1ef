package dev.alterflow.workflows;

/**
 * Names one rollout. As with a {@link JobRef}, an id alone may come round again.
 *
 * @param token drawn at random when the rollout is submitted
 */
public record RolloutRef(long id, String token) {
  public String workflowId() {
    return "rollout-" + id + "-" + token;
  }
}
