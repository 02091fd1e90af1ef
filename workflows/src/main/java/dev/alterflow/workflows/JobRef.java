package dev.alterflow.workflows;

/**
 * Names one job. An id alone does not: ids come round again when the metadata loses its last
 * commits, and two installations may share a Temporal namespace or a target.
 *
 * @param token drawn at random when the job is submitted
 */
public record JobRef(long id, String token) {
  public String workflowId() {
    return "ddl-" + id + "-" + token;
  }
}
