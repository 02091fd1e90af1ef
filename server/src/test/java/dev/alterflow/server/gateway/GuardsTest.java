package dev.alterflow.server.gateway;

import static dev.alterflow.server.gateway.TestGateway.assertError;
import static dev.alterflow.server.gateway.TestGateway.execute;
import static dev.alterflow.server.gateway.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * A job has Alterflow's rights, so it must do and tell no more than its client's statement would.
 */
class GuardsTest {
  private final TestGateway gateway = new TestGateway();

  @AfterEach
  void stop() {
    gateway.close();
  }

  @Test
  void runsNoStringAsSql() throws SQLException {
    gateway.asRoot("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    try (Connection client = gateway.connect("")) {
      execute(
          client, "ALTER TABLE t ADD n INT DEFAULT (1--/**/1) COMMENT '\n), ADD hidden INT -- '");
      assertThat(rows(client, "SELECT * FROM t")).containsExactly("1 2");
    }
  }

  @Test
  void refusesACharacterSetInWhichSignsAreLetters() throws SQLException {
    try (Connection client = gateway.connect("")) {
      execute(client, "SET character_set_client = swe7");
      assertThat(
              assertError(1105, () -> execute(client, "CREATE TABLE `l|n` (id INT)")).getMessage())
          .contains("INVALID_REQUEST", "swe7");
    }
    assertThat(gateway.jobs()).isEmpty();
  }

  @Test
  void refusesAMisplacedHint() throws SQLException {
    gateway.asRoot("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 1)");
    try (Connection client = gateway.connect("allowMultiQueries=true")) {
      for (String sql :
          List.of(
              "/*+ BATCHED */ UPDATE t SET n = 2",
              "DO 1; /*+ BATCHED */ DELETE FROM t",
              "DELETE FROM /*+ BATCHED */ t",
              "UPDATE t SET n = 2 /*+ BATCHED */")) {
        assertThat(assertError(1105, () -> execute(client, sql)).getMessage())
            .contains("INVALID_REQUEST", "the hint must come right after");
      }
      assertThat(rows(client, "SELECT n FROM t")).containsExactly("1");
    }
  }

  @Test
  void namesNoKeyToAnAccountThatMayNotRead() throws SQLException {
    gateway.asRoot(
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, nothing INT, zero INT, KEY (zero))",
        "INSERT INTO t SELECT 7770000 + n, 300, NULL, 0 FROM util.seq WHERE n <= 1000",
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id))",
        "INSERT INTO child VALUES (1, 7771000)",
        "REVOKE SELECT ON " + gateway.database + ".* FROM " + gateway.user);
    try (Connection client = gateway.connect("")) {
      assertThat(
              assertError(
                      1138,
                      () ->
                          execute(
                              client,
                              "ALTER TABLE t MODIFY nothing INT NOT NULL, ALGORITHM = INPLACE"))
                  .getMessage())
          .doesNotContain("7770");
      execute(client, "SET @alterflow_options = '{\"strategy\": \"copy\"}'");
      Map<String, Integer> errors =
          Map.of(
              "ALTER TABLE t ADD UNIQUE (n)", 1062,
              "ALTER TABLE t MODIFY n TINYINT", 1264,
              "ALTER TABLE t MODIFY nothing INT NOT NULL", 1138,
              "ALTER TABLE t MODIFY zero INT AUTO_INCREMENT", 1105,
              "ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES p (id)", 1452);
      errors.forEach(
          (sql, errno) ->
              assertThat(assertError(errno, () -> execute(client, sql)).getMessage())
                  .doesNotContain("7770"));
      execute(client, "SET @alterflow_options = '{\"batchSize\": 100}'");
      assertThat(
              assertError(1451, () -> execute(client, "DELETE /*+ BATCHED */ FROM t")).getMessage())
          .contains("taken effect on some rows")
          .doesNotContain("7770");
      assertThat(rows(client, "ADMIN SHOW DDL JOBS"))
          .isNotEmpty()
          .noneMatch(job -> job.contains("7770"));
    }
  }

  @Test
  void leavesWorkingAndControlTablesAloneWhateverTheAccountMayDo() throws SQLException {
    gateway.asRoot(
        "CREATE TABLE t (id INT PRIMARY KEY)",
        "CREATE TABLE _af_999999_new (id INT PRIMARY KEY)",
        "GRANT ALL ON `\\_alterflow`.* TO " + gateway.user);
    try (Connection client = gateway.connect("")) {
      for (String sql :
          List.of(
              "TRUNCATE _af_999999_new",
              "DELETE /*+ BATCHED */ FROM _af_999999_new",
              "RENAME TABLE t TO _af_999999_old",
              "ALTER TABLE t RENAME TO _alterflow.t",
              "CREATE TABLE _alterflow.t (id INT)")) {
        assertThat(assertError(1105, () -> execute(client, sql)).getMessage())
            .contains("PROTECTED_OBJECT");
      }
    } finally {
      gateway.asRoot("DROP TABLE _af_999999_new");
    }
    assertThat(gateway.jobs()).isEmpty();
  }
}
