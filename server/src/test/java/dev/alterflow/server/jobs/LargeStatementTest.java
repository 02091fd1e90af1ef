package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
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
}
