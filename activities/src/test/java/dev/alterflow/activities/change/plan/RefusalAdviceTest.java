package dev.alterflow.activities.change.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.activities.change.Method;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refused copy names its cause, and a way out that the planner then accepts. */
class RefusalAdviceTest {
  private static final JobOptions REPLICA_SAFE = JobOptions.builder().replicaSafe(true).build();
  private static final JobOptions NATIVE = JobOptions.builder().strategy(Strategy.NATIVE).build();
  private static final String FILL = "INSERT INTO t (id) SELECT n FROM util.seq WHERE n <= 5001";

  private final Workbench bench = new Workbench();

  @AfterEach
  void close() {
    bench.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id INT, a INT | MODIFY a BIGINT | no NOT NULL unique key",
        "id BINARY(4) PRIMARY KEY | MODIFY id BINARY(8) | pads the values of its key column id",
        "id INT PRIMARY KEY | MODIFY id CHAR(9) | order of its key column id",
        "id INT PRIMARY KEY | ADD n SERIAL | new AUTO_INCREMENT column n",
        "FTS_DOC_ID BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, id INT, s TEXT, FULLTEXT (s)"
            + " | MODIFY id BIGINT | its own FTS_DOC_ID"
      })
  void namesStrategyNativeOnce(String columns, String change, String cause) {
    bench.run("CREATE TABLE t (" + columns + ")", FILL);
    String sql = "ALTER TABLE t " + change;

    assertThat(refusal(sql))
        .contains(cause)
        .containsOnlyOnce("strategy native")
        .doesNotContain("widen");
    assertThat(bench.plan(sql, NATIVE).method()).isEqualTo(Method.BLOCKING);
  }

  @Test
  void tellsAKeylessTableHowToGetItsKey() {
    bench.run("CREATE TABLE t (id INT NOT NULL)", FILL);
    String sql = "ALTER TABLE t ADD PRIMARY KEY (id)";

    assertThat(refusal(sql)).contains("Set replicaSafe to false").doesNotContain("Add a");
    assertThat(bench.plan(sql, JobOptions.builder().replicaSafe(false).build()).method())
        .isEqualTo(Method.INPLACE);
  }

  private String refusal(String sql) {
    AlterflowException refusal =
        catchThrowableOfType(AlterflowException.class, () -> bench.plan(sql, REPLICA_SAFE));
    assertThat(refusal.problem().code()).isEqualTo(ErrorCode.UNSUPPORTED_TABLE.name());
    return refusal.problem().message();
  }
}
