package dev.alterflow.activities.jobs.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Submission;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerSyntaxTest {
  private final MySqlServer mysql = MySqlServer.shared();
  private final TargetSet targets =
      new TargetSet(List.of(TargetSettings.withDefaults("main", mysql.login())));

  @AfterEach
  void close() {
    targets.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t DISCARD PARTITION p0 TABLESPACE",
        "ALTER TABLE nowhere.t DISCARD PARTITION p0 TABLESPACE",
        "CREATE VIEW t AS (SELECT 1) INTERSECT (SELECT 1)",
        "CREATE VIEW t AS SELECT CAST(a AT TIME ZONE '+00:00' AS DATETIME) FROM u",
        "CREATE PROCEDURE t() SELECT CAST(a AT TIME ZONE '+00:00' AS DATETIME) FROM u"
      })
  void takesWhatOnlyTheServerKnows(String sql) {
    assertThat(read("shop", sql).get(0).changes()).map(ObjectName::name).containsExactly("t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t DISCARD PARTITION p0 TABLESPACES",
        "CREATE VIEW t AS (SELECT 1) INTERSECT (SELECT 1) AND",
        "CREATE TABLE t (a INT,)",
        "CREATE PROCEDURE t() SELECT undeclared INTO nowhere FROM"
      })
  void refusesWhatNeitherKnows(String sql) {
    assertThatThrownBy(() -> read("shop", "DROP TABLE a;\n" + sql))
        .hasMessageContaining("Check the statement against MySQL's manual");
  }

  @Test
  void runsNothing() {
    String database = mysql.newDatabase();

    read(database, "CREATE VIEW " + database + ".v AS (SELECT 1) INTERSECT (SELECT 1)");

    assertThat(targets.<List<?>>ask("main", on -> on.query("SHOW TABLES FROM " + database)))
        .isEmpty();
  }

  private List<Statement> read(String database, String sql) {
    return ScriptRequest.read(targets, new Submission("main", database, sql, null), "alterflow")
        .statements();
  }
}
