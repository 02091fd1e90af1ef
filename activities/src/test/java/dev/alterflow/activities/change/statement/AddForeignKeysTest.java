package dev.alterflow.activities.change.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.copy.Family;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Foreign keys that are checked and added in place. */
class AddForeignKeysTest {
  private static final String ADD =
      "ALTER TABLE c ADD CONSTRAINT c_p FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE";

  private final Family family =
      new Family(
          MySqlServer.shared(),
          "CREATE TABLE g (id INT PRIMARY KEY)",
          "CREATE TABLE p (id INT PRIMARY KEY, g INT, code VARCHAR(9) UNIQUE, CONSTRAINT old FOREIGN KEY (g) REFERENCES g (id) ON DELETE CASCADE)",
          "CREATE TABLE c (id INT PRIMARY KEY, p INT, code VARCHAR(9), up INT)",
          "INSERT INTO g VALUES (1), (2)",
          "INSERT INTO p SELECT n, IF(n = 7, 2, 1), CONCAT('a', n) FROM util.seq WHERE n <= 1200",
          "INSERT INTO c SELECT id, NULLIF(id, 9), UPPER(code), NULLIF(id - 1, 0) FROM p");

  @AfterEach
  void close() {
    family.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ADD,
        "ALTER TABLE c ADD INDEX by_code (code, id), ADD FOREIGN KEY (code) REFERENCES p (code) ON DELETE RESTRICT, ADD FOREIGN KEY (up) REFERENCES c (id) ON DELETE SET NULL",
        "ALTER TABLE p DROP FOREIGN KEY old, ADD CONSTRAINT p_g FOREIGN KEY (g) REFERENCES g (id)"
      })
  void endsAsMySqlsOwnAlter(String sql) {
    OneJob job = OneJob.of(family, sql);
    job.supervisor.actions.put(
        "before-lock",
        () -> family.run("DELETE FROM c WHERE id = 1200", "DELETE FROM p WHERE id = 1200"));

    job.apply();
    job.apply();

    family.alterTwin(sql);
    family.run(
        "DELETE FROM p WHERE id = 3",
        "DELETE FROM g WHERE id = 2",
        "INSERT INTO c VALUES (0, 0, 'x', NULL)");
    family.assertLikeTwin();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      before-statement | DELETE FROM p WHERE id = 1100     | (id = 1100)
      before-lock      | DELETE FROM p WHERE id = 5        | (id = 5)
      before-lock      | UPDATE p SET id = -5 WHERE id = 5 | (id = 5)
      before-lock      | DELETE FROM g WHERE id = 2        | (id = 7)
      before-lock      | UPDATE c SET p = -1 WHERE id = 8  | (id = 8)
      """)
  void orphanFailsTheJobAndLeavesTheTableAsItWas(String point, String write, String key) {
    OneJob job = OneJob.of(family, ADD);
    job.supervisor.actions.put(point, () -> family.run("SET binlog_row_image = MINIMAL", write));

    job.assertFails(ErrorCode.DATA_DOES_NOT_FIT, key, "c_p");

    family.assertLikeTwin();
  }

  @Test
  void tableWithoutAKeyIsCheckedToo() {
    family.run("ALTER TABLE c DROP PRIMARY KEY");
    OneJob job = OneJob.of(family, ADD);
    job.supervisor.actions.put(
        "before-lock", () -> family.run("INSERT INTO c (id, p) VALUES (0, -1)"));

    job.assertFails(ErrorCode.DATA_DOES_NOT_FIT, "(p = -1)");
  }

  @Test
  void parentWhoseChangesTheLogLeavesOutIsRefused() {
    try (MySqlServer server = MySqlServer.start("--binlog-ignore-db=quiet");
        Family filtered =
            new Family(
                server,
                "CREATE DATABASE IF NOT EXISTS quiet",
                "CREATE TABLE IF NOT EXISTS quiet.p (id INT PRIMARY KEY)",
                "CREATE TABLE c (id INT PRIMARY KEY, p INT)",
                "INSERT INTO c (id) SELECT n FROM util.seq WHERE n <= 6000")) {
      assertThatThrownBy(
              () ->
                  OneJob.of(filtered, "ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES quiet.p (id)"))
          .hasMessageContaining("without binlog-ignore-db=quiet")
          .matches(
              e -> e instanceof AlterflowException known && known.is(ErrorCode.UNSUPPORTED_SERVER));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {", FORCE", ", MODIFY up BIGINT", ", ADD CONSTRAINT UNIQUE (code)"})
  void otherClausesNeedACopy(String clause) {
    assertThat(OneJob.of(family, ADD + clause).plan.method()).isEqualTo(Method.COPY);
  }
}
