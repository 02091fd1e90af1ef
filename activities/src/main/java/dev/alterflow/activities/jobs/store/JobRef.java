package dev.alterflow.activities.jobs.store;

import dev.alterflow.activities.mysql.Target;

/** A job's id with its random token, which keeps its names apart from another installation's. */
public record JobRef(long id, String token) {
  public String workflowId() {
    return "ddl-" + id + "-" + token;
  }

  /** Part of the name of all that the job makes on its target. */
  public String mark() {
    return Target.WORKING_PREFIX + id + "_" + token;
  }
}
