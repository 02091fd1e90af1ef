package dev.alterflow.server.jobs;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LargeStatementTest {
  /** The euro sign makes Java store the whole text with two bytes for each character. */
  private final String sql =
      "ALTER TABLE t COMMENT '€', "
          + ("COMMENT '" + "x".repeat(1012) + "',\n").repeat(15 << 10)
          + "ADD a INT";

  @Test
  void plansAndCopiesWith15MiBInAHeapOf512Mb() {
    try (Stack stack = Stack.builder().build()) {
      String database = stack.mysql().newDatabase();
      NodeProcess node = stack.startProcess();
      AlterflowClient client = node.client();
      try (TargetSession session = stack.connect(database)) {
        session.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        Submission submission = new Submission(Stack.TARGET, database, sql, Options.COPY);

        assertThat(client.plan(submission).get(0).error()).isNull();
        long id = client.submit(submission).get(0).id();

        JobState state =
            await()
                .atMost(Stack.TIMEOUT)
                .until(() -> client.await(id, AlterflowClient.MAX_WAIT).state(), JobState::isFinal);

        assertThat(state).isEqualTo(JobState.DONE);
        assertThat(session.query("SELECT a FROM t")).isEmpty();

        assertThat(node.log()).doesNotContain("OutOfMemoryError");
      }
    }
  }

  @Test
  void aPageOfJobsOrChangesDoesNotGrowWithItsStatements() {
    Stack stack = Stack.shared();
    String database = stack.mysql().newDatabase();
    String create = "CREATE TABLE IF NOT EXISTS t /* " + "x".repeat(9 << 20) + " */ (id INT)";
    Job first = stack.finish(stack.submit(database, create));
    Job second = stack.finish(stack.submit(database, create));

    JobFilter filter = new JobFilter(null, database, null, null, null, null, 10);
    assertThat(stack.jobs().list(filter, Set.of(Stack.TARGET)))
        .extracting(job -> job.sql().equals(create.substring(0, 1000) + " …"))
        .containsExactly(true, true);
    assertThat(stack.jobs().get(first.id()).sql().length()).isEqualTo(create.length());

    long version = requireNonNull(first.schemaVersion());
    assertThat(changedJobs(stack, version - 1)).contains(first.id()).doesNotContain(second.id());
    assertThat(changedJobs(stack, version)).contains(second.id());
  }

  private static List<Long> changedJobs(Stack stack, long after) {
    return stack.targets().changes(Stack.TARGET, after, Duration.ZERO).stream()
        .map(SchemaChange::jobId)
        .toList();
  }
}
