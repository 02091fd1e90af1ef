package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Stack;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A NULL under a new NOT NULL is named also where no copy runs. */
class NotNullTest {
  private final Stack stack = Stack.shared();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NATIVE | PRIMARY KEY (id) | MODIFY a INT NOT NULL, CHANGE b c INT NOT NULL | the row (id = 2)",
        "NATIVE | PRIMARY KEY (id) | MODIFY b BIGINT NOT NULL | the row (id = 2)",
        "AUTO | PRIMARY KEY (id) | MODIFY b INT NOT NULL, ADD z INT AUTO_INCREMENT UNIQUE | the row (id = 2)",
        "AUTO | KEY (id) | ADD PRIMARY KEY (b) | a row"
      })
  void namesTheRowAndTheColumn(Strategy strategy, String keys, String change, String row) {
    String database = stack.mysql().newDatabase();
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE TABLE t (id INT NOT NULL, a INT, b INT, " + keys + ")");
      session.execute("INSERT INTO t VALUES (1, 1, 1), (2, 1, NULL)");
    }
    JobOptions options = JobOptions.builder().strategy(strategy).build();

    Job job = stack.await(stack.submit(database, "ALTER TABLE t " + change, options));

    assertThat(job.state()).isEqualTo(JobState.FAILED);
    assertThat(job.error().code()).isEqualTo(ErrorCode.DATA_DOES_NOT_FIT.name());
    assertThat(job.error().message()).contains(row + " has NULL in column b,");
  }
}
