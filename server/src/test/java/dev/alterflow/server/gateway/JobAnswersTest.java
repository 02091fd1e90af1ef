package dev.alterflow.server.gateway;

import static dev.alterflow.server.gateway.TestGateway.assertError;
import static dev.alterflow.server.gateway.TestGateway.execute;
import static dev.alterflow.server.gateway.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A job's answer carries the error, the count and the notes that MySQL's own would. */
class JobAnswersTest {
  private final TestGateway gateway = new TestGateway();

  @AfterEach
  void stop() {
    gateway.close();
  }

  @Test
  void aRowThatDoesNotFitGivesTheErrorOfAlter() throws SQLException {
    gateway.asRoot(
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, nothing INT, v VARCHAR(9), c CHAR(9), KEY (n))",
        "INSERT INTO t VALUES (1, 300, NULL, 'long', 'long'), (2, 300, 1, '', '')",
        "CREATE TABLE p (id INT PRIMARY KEY)");

    try (Connection client = gateway.connect("");
        Connection direct =
            TestGateway.connect(gateway.stack.mysql().port(), gateway.user, gateway.database)) {
      for (String change :
          List.of(
              "ADD UNIQUE u (n)",
              "MODIFY nothing INT NOT NULL",
              "MODIFY nothing BIGINT NOT NULL",
              "MODIFY n TINYINT",
              "MODIFY v VARCHAR(2)",
              "MODIFY c CHAR(2)",
              "MODIFY v CHAR(2)",
              "ADD CONSTRAINT small CHECK (n < 9)",
              "ADD CONSTRAINT fk FOREIGN KEY (n) REFERENCES p (id)")) {
        String sql = "ALTER TABLE t " + change;
        assertThat(errorOf(client, sql))
            .as(change)
            .isEqualTo(
                errorOf(direct, sql)
                    .replaceFirst(" at row \\d+$", "")
                    .replaceFirst("#sql[\\w-]+", "t"));
      }
    }
  }

  @Test
  void countsRowsAndLeavesNotesUnderTheSessionsLimits() throws SQLException {
    gateway.asRoot(
        "CREATE TABLE t (id INT PRIMARY KEY, n TINYINT)",
        "INSERT INTO t SELECT n, n > 600 FROM util.seq WHERE n <= 1000");
    try (Connection client = gateway.connect("allowMultiQueries=true");
        Statement statement = client.createStatement()) {
      execute(client, "SET max_join_size = 1");
      statement.execute("UPDATE /*+ BATCHED */ t SET n = 1 WHERE n = 0; ANALYZE TABLE t");
      assertThat(statement.getUpdateCount()).isEqualTo(600);
      assertThat(statement.getMoreResults()).isTrue();
      assertThat(
              assertError(
                      1264,
                      () ->
                          execute(client, "UPDATE /*+ BATCHED */ t SET n = IF(id < 1000, 2, 999)"))
                  .getMessage())
          .contains("Out of range value for column 'n'", "The statement has taken effect on");
      assertThat(rows(client, "ADMIN SHOW DDL JOBS")).hasSize(3);

      execute(client, "DROP TABLE IF EXISTS gone, t");
      assertThat(rows(client, "SHOW WARNINGS"))
          .containsExactly("Note 1051 Unknown table '" + gateway.database + ".gone'");
    }
  }

  private static String errorOf(Connection connection, String sql) {
    SQLException error = catchThrowableOfType(SQLException.class, () -> execute(connection, sql));
    return error.getErrorCode() + " " + error.getSQLState() + " " + error.getMessage();
  }
}
