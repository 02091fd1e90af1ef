package dev.alterflow.server.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a zone with summer time, MySQL's own copy moves these instants by an hour. */
class RepeatedHourTest {
  private final Stack stack = Stack.shared();

  @ParameterizedTest
  @CsvSource({"5000, COPY", "10, AUTO"})
  void everyInstantIsKept(int rows, Strategy strategy) {
    String database = stack.mysql().newDatabase();
    try (TargetSession session = stack.connect(database)) {
      session.execute("SET time_zone = '+00:00'");
      session.execute("CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NOT NULL, n INT)");
      session.execute(
          "INSERT INTO t SELECT n, TIMESTAMP'2023-10-29 00:00:00' + INTERVAL n * 7200 DIV ? SECOND,"
              + " n FROM util.seq WHERE n <= ?",
          rows,
          rows);
    }
    Snapshot before = stack.snapshot(database);

    JobOptions options = JobOptions.builder().strategy(strategy).build();
    stack.finish(stack.submit(database, "ALTER TABLE t MODIFY n BIGINT", options));

    Snapshot after = stack.snapshot(database);
    assertThat(after.definitions().get("t")).contains("bigint");
    assertThat(after.rows()).isEqualTo(before.rows());
  }
}
