package dev.alterflow.workflows;

/** The two task queues, each with a worker pool of its own. */
public final class TaskQueues {
  /** Workflow tasks and short steps. */
  public static final String GENERAL = "ddl-general";

  /** Steps whose time grows with a table. */
  public static final String REORG = "ddl-reorg";

  private TaskQueues() {}
}
