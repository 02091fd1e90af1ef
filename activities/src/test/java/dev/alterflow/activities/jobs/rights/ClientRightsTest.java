package dev.alterflow.activities.jobs.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison with MySQL does not show. The server folds names and has partial revokes. */
class ClientRightsTest {
  private static RightsServer server;

  @BeforeAll
  static void start() throws IOException {
    server = new RightsServer("--lower-case-table-names=1", "--partial-revokes=ON");
    server.run(
        "REVOKE SELECT ON mysql.* FROM " + server.mysql.login().user(),
        "CREATE FUNCTION peek() RETURNS INT READS SQL DATA SQL SECURITY INVOKER RETURN (SELECT MAX(a) FROM payroll.wage)",
        "CREATE VIEW queries AS SELECT info FROM information_schema.processlist",
        "CREATE VIEW counted AS SELECT COUNT(*) AS b FROM queries",
        "CREATE SQL SECURITY INVOKER VIEW peeking AS SELECT peek() AS b");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void makesTheClientTheDefiner() throws SQLException {
    try (TestClient client = migrator()) {
      for (String sql :
          List.of(
              "CREATE OR REPLACE ALGORITHM=MERGE SQL SECURITY DEFINER VIEW mine AS SELECT 1",
              "/*!50003 CREATE*/ /*!50017 DEFINER=CURRENT_USER*/ /*!50017 () */ /*!50003 TRIGGER mine BEFORE INSERT ON spare FOR EACH ROW DO 1 */",
              "/* first */ CREATE PROCEDURE mine() BEGIN DO 1; DO 2; END;",
              "CREATE EVENT mine ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1",
              "ALTER EVENT mine COMMENT 'changed'",
              "ALTER VIEW mine AS SELECT 2")) {
        server.run(authorize(client, sql));
      }
      assertThat(
              client.query(
                  """
              SELECT definer FROM information_schema.views WHERE table_name = 'mine'
              UNION ALL SELECT definer FROM information_schema.triggers WHERE trigger_name = 'mine'
              UNION ALL SELECT definer FROM information_schema.routines WHERE routine_name = 'mine'
              UNION ALL SELECT definer FROM information_schema.events WHERE event_name = 'mine'
              """))
          .hasSize(4)
          .containsOnly(client.query("SELECT CURRENT_USER()").get(0));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE /*+ BATCHED */ t SET a = PEEK()",
        "UPDATE /*+ BATCHED */ t, Peeking SET t.a = b",
        "UPDATE /*+ BATCHED */ t SET a = innodb_redo_log_archive_stop()",
        "CREATE EVENT e ON SCHEDULE AT LOAD_FILE('secret') DO DO 1",
        "CREATE EVENT e ON SCHEDULE AT {do LOAD_FILE('secret')} DO DO 1",
        "UPDATE /*+ BATCHED */ t SET a = (SELECT b FROM counted)",
        "UPDATE /*+ BATCHED */ t SET a = LENGTH(user())",
        "DELETE /*+ BATCHED */ FROM t WHERE a = LENGTH(CURRENT_USER)",
        "DELETE FROM t",
        // Alterflow's account may not read whether this view's definer has SYSTEM_USER.
        "DROP VIEW theirs"
      })
  void refusesWhatWouldRunWithAlterflowsRights(String sql) throws SQLException {
    try (TestClient client = migrator()) {
      assertRefused(client, sql, 1227);
    }
  }

  @Test
  void takesNoTemporaryTableForTheRealOne() throws SQLException {
    try (TestClient client = migrator("GRANT CREATE TEMPORARY TABLES ON payroll.* TO $")) {
      client.query("CREATE TEMPORARY TABLE payroll.wage (id INT, a INT)");
      client.query("CREATE TEMPORARY TABLE payroll.fresh (id INT)");
      assertRefused(
          client, "UPDATE /*+ BATCHED */ t SET a = (SELECT MAX(a) FROM payroll.wage)", 1227);
      assertRefused(client, "CREATE TABLE n LIKE payroll.wage", 1227);
      assertRefused(client, "CREATE TABLE payroll.fresh (id INT)", 1142);
      assertRefused(client, "DROP TABLE payroll.wage", 1142);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "USE payroll; DELETE /*+ BATCHED */ FROM wage",
        "OPTIMIZE TABLE t; DROP TABLE payroll.wage"
      })
  void takesOneStatementOnly(String sql) throws SQLException {
    try (TestClient client = migrator()) {
      assertThatThrownBy(() -> authorize(client, sql))
          .isInstanceOfSatisfying(
              AlterflowException.class, e -> assertThat(e.is(ErrorCode.SYNTAX_ERROR)).isTrue());
    }
  }

  @Test
  void takesNoNameForTheStartOfAnEventsBody() throws SQLException {
    try (TestClient client = migrator()) {
      client.query("CREATE EVENT moved ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1");
      String sql =
          "ALTER EVENT moved ON SCHEDULE AT {do NOW()} + INTERVAL 1 DAY RENAME TO payroll.moved";
      assertThatThrownBy(() -> client.query(sql)).hasMessageContaining("Access denied");
      assertRefused(client, sql, 1044);
    }
  }

  @Test
  void takesNoMinusSignsInAViewForAComment() throws SQLException {
    try (TestClient client = migrator()) {
      assertRefused(client, "CREATE VIEW n AS SELECT 1--/**/1 AS x, w.* FROM payroll.wage w", 1142);
    }
  }

  @Test
  void dropsNoLoadableFunction() throws SQLException {
    try (TestClient client = migrator()) {
      assertRefused(client, "DROP FUNCTION innodb_redo_log_archive_stop", 1044);
    }
  }

  @Test
  void seesAPartialRevokeInAnySessionAndLeavesTheSessionAsItWas() throws SQLException {
    String state =
        "SELECT @@character_set_client, @@collation_connection, @@character_set_results LIMIT 1";
    try (TestClient client =
        migrator(
            "GRANT ALTER, DROP ON *.* TO $",
            "REVOKE ALTER, DROP ON `склад`.* FROM $",
            "REVOKE ALTER ON payroll.* FROM $")) {
      client.query("SET NAMES latin1 COLLATE latin1_bin, sql_select_limit = 0");
      client.query("PREPARE mine FROM 'DO 1'");
      List<List<String>> before = client.query(state);

      assertRefused(client, "DROP DATABASE `СКЛАД`", 1044);
      assertRefused(client, "ALTER TABLE PAYROLL.wage FORCE", 1142);
      assertThat(authorize(client, "CREATE TABLE SHOP.N (a INT)"))
          .isEqualTo("CREATE TABLE SHOP.N (a INT)");
      assertThat(List.of("Shop", "other", "payroll", "склад"))
          .filteredOn(database -> mayChange(client, database))
          .containsExactly("Shop", "other");

      assertThat(client.query(state)).isEqualTo(before);
      assertThat(client.query("EXECUTE mine")).isEmpty();
    }
  }

  @Test
  void followsTheRolesAndTheAccessModeOfTheSession() throws SQLException {
    try (TestClient client =
        migrator(
            "CREATE ROLE $_role", "GRANT DROP ON payroll.WAGE TO $_role", "GRANT $_role TO $")) {
      assertRefused(client, "TRUNCATE payroll.Wage", 1142);
      client.query("SET ROLE ALL");
      assertThat(authorize(client, "TRUNCATE payroll.Wage")).isEqualTo("TRUNCATE payroll.Wage");
      client.query("SET SESSION TRANSACTION READ ONLY");
      assertRefused(client, "TRUNCATE payroll.Wage", 1792);
    }
  }

  @Test
  void takesNoNameInAGrantForSyntax() throws SQLException {
    server.run("CREATE TABLE payroll.odd (`a), DROP ON *.* TO ``x` INT)");
    try (TestClient client =
        migrator("GRANT SELECT (`a), DROP ON *.* TO ``x`) ON payroll.odd TO $")) {
      assertRefused(client, "DROP TABLE payroll.odd", 1142);
    }
  }

  private static TestClient migrator(String... more) throws SQLException {
    return server.client(Lists.asList("GRANT ALL ON shop.* TO $", more));
  }

  private static String authorize(TestClient client, String sql) throws SQLException {
    return server.rights().authorize(client, "main", "shop", sql);
  }

  private static boolean mayChange(TestClient client, String database) {
    try {
      return server.rights().mayChange(client, database);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static void assertRefused(TestClient client, String sql, int errno) {
    assertThatThrownBy(() -> authorize(client, sql))
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getErrorCode()).as(e.getMessage()).isEqualTo(errno));
  }
}
