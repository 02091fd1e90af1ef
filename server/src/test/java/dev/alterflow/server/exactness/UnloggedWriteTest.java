package dev.alterflow.server.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Warning;
import dev.alterflow.server.testing.Stack;
import org.junit.jupiter.api.Test;

class UnloggedWriteTest {
  private final Stack stack = Stack.shared();

  @Test
  void writeThatBypassedTheLogWhileTheJobWasReadyIsNotLost() {
    String database = stack.mysql().newDatabase();
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE TABLE t (id INT PRIMARY KEY, n INT)");
      JobOptions held = JobOptions.builder().cutOver(CutOverMode.MANUAL).build();
      Job job = stack.submit(database, "ALTER TABLE t MODIFY n BIGINT", held);
      stack.await(job, JobState.READY);
      session.execute("SET sql_log_bin = 0");
      session.execute("INSERT INTO t VALUES (1, 1)");

      Job ended = stack.await(stack.act(job, JobAction.CUT_OVER), JobState.DONE);

      assertThat(ended.warnings()).extracting(Warning::code).containsExactly("REPAIRED");
      assertThat(session.one("SELECT COUNT(*) FROM t").number(0)).isOne();
    }
  }

  @Test
  void verificationRepairsAndReportsAWriteThatBypassedTheLog() {
    String database = stack.mysql().newDatabase();
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE TABLE clock (id INT PRIMARY KEY, at DATETIME(6), n INT)");
      session.execute("INSERT INTO clock SELECT n, '2024-01-01', n FROM util.seq WHERE n <= 20000");
      JobOptions slowly =
          JobOptions.builder().strategy(Strategy.COPY).threads(1).maxRowsPerSecond(100L).build();
      Job job = stack.submit(database, "ALTER TABLE clock MODIFY n BIGINT", slowly);
      stack.awaitCopied(job, 50);

      session.execute("SET sql_log_bin = 0");
      session.execute("UPDATE clock SET at = '2024-01-01 00:00:00.000001' WHERE id = 5");
      stack.jobs().tune(job.id(), new JobPatch(null, null, 0L, null), Stack.ACTOR);
      Job ended = stack.await(job);

      assertThat(ended.state())
          .as("job %d, with error %s", ended.id(), ended.error())
          .isEqualTo(JobState.DONE);
      assertThat(ended.warnings()).extracting(Warning::code).containsExactly("REPAIRED");
      assertThat(session.one("SELECT MICROSECOND(at) FROM clock WHERE id = 5").number(0)).isOne();
    }
  }
}
