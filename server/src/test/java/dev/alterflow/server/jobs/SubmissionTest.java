package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.node.NodeSettings;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What a submission holds while it works, and what its jobs start with. */
class SubmissionTest {
  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  /** Pause and cancel need the scheduling lock, and would wait for these queries. */
  @Test
  void theTargetIsQueriedWithoutTheSchedulingLock() {
    stack.finish(stack.submit(database, "CREATE TABLE t (id INT)"));
    String foreignKeyQueries =
        "SELECT SUM(count_star) FROM performance_schema.events_statements_summary_by_digest"
            + " WHERE digest_text LIKE '%referential_constraints%' AND digest_text NOT LIKE '%summary%'";
    AtomicReference<Job> job = new AtomicReference<>();
    Future<?> submission;
    try (TargetSession scheduler = stack.mysql().root();
        TargetSession root = stack.mysql().root()) {
      root.execute("TRUNCATE performance_schema.events_statements_summary_by_digest");
      scheduler.execute("BEGIN");
      scheduler.query("SELECT 1 FROM " + stack.metadataSchema() + ".ddl_target FOR UPDATE");
      submission =
          Background.run(
              "submit", () -> job.set(stack.submit(database, "ALTER TABLE t ADD n INT")));
      Checks.eventually(
          "the claims to be read",
          () -> submission.isDone() || root.one(foreignKeyQueries).number(0) > 0);
      assertThat(submission).isNotDone();
    }
    Background.join(submission, Stack.TIMEOUT);
    stack.finish(job.get());
  }

  @Test
  void aJobThatNeverHadAWorkflowLinksToNone() {
    NodeSettings base = stack.settings();
    NodeSettings.Temporal withUi =
        new NodeSettings.Temporal(
            base.temporal().address(),
            base.temporal().namespace(),
            "http://127.0.0.1:8233",
            null,
            null,
            null);
    try (Node viewer =
        stack.startNode(
            new NodeSettings(withUi, base.metadata(), base.targets(), 0, 0, List.of()))) {
      // The workflows of waiting jobs start one by one, so the last is nearly a minute away.
      List<Job> jobs =
          stack.submitScript(database, "DROP TABLE missing;".repeat(1000), JobOptions.NONE);
      Job last = Checks.awaitState(stack, jobs.get(jobs.size() - 1), JobState.CANCELLED);

      assertThat(viewer.jobs().get(jobs.get(0).id()).workflowUrl())
          .contains(jobs.get(0).workflowId());
      assertThat(viewer.jobs().get(last.id()).workflowUrl()).isNull();
    }
  }
}
