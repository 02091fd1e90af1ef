package dev.alterflow.workflows;

/** The task queues, each with a worker pool of its own. */
public final class TaskQueues {
  /** Workflow tasks and short steps. */
  public static final String GENERAL = "ddl-general";

  /** Steps whose time grows with a table. */
  public static final String REORG = "ddl-reorg";

  /** The workflows of rollouts and their activity, which must not take their members' workers. */
  public static final String ROLLOUT = "ddl-rollout";

  private TaskQueues() {}

  /** The queue of one webhook, which is named by a digest of its URL. */
  public static String webhook(String receiver) {
    return "ddl-webhook-" + receiver;
  }
}
