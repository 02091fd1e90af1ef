package dev.alterflow.server.gateway;

import static dev.alterflow.server.gateway.TestGateway.assertError;
import static dev.alterflow.server.gateway.TestGateway.execute;
import static dev.alterflow.server.gateway.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.Programs;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Schema changes become jobs however they are sent, and the client sees what MySQL would show. */
class SchemaChangesTest {
  private final TestGateway gateway = new TestGateway();

  @AfterEach
  void stop() {
    gateway.close();
  }

  @Test
  void findsChangesBehindCommentsAndAmongSeveralStatements() throws SQLException {
    try (Connection client = gateway.connect("allowMultiQueries=true");
        Statement statement = client.createStatement()) {
      statement.execute(
          """
          -- A comment; with a semicolon.
          /*!50000 CREATE TABLE t (id INT PRIMARY KEY, end INT, note TEXT) */;
          INSERT INTO t VALUES (1, 2, 'it\\'s; DROP TABLE t'); /*!99999 DROP TABLE t; */
          CREATE PROCEDURE p() BEGIN IF 1 THEN SELECT end FROM t; END IF; SELECT 2; END;
          CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.note = ';';
          SELECT note FROM t;
          """);
      for (int result = 1; result < 5; result++) {
        statement.getMoreResults();
      }
      assertThat(rows(statement.getResultSet())).containsExactly("it's; DROP TABLE t");
      assertError(1050, () -> execute(client, "DO 1; CREATE TABLE t (id INT); DELETE FROM t"));
      assertThat(rows(client, "CALL p()")).containsExactly("2");
    }
    assertThat(gateway.jobTypes())
        .containsExactly("create_table", "create_procedure", "create_trigger", "create_table");
    assertThat(gateway.jobs())
        .allMatch(job -> job.submittedBy().equals("gateway:" + gateway.user + "@%"));
  }

  @Test
  void readsQuotesAsTheSessionDoes() throws Exception {
    try (Connection client =
        gateway.connect("allowMultiQueries=true&sslMode=DISABLED&allowPublicKeyRetrieval=true")) {
      RawClient raw = new RawClient(client);
      raw.query(3, "SET sql_mode = 'NO_BACKSLASH_ESCAPES'; DO '\\'; CREATE TABLE a (n INT) -- '");
      raw.query(
          3, "SET sql_mode = 'ANSI_QUOTES'; SELECT 1 \"\\\"; CREATE TABLE \"b\" (n INT) -- \"");
      // In GBK, the bytes BF 5C are one character, U+7E17.
      raw.query(3, "SET NAMES gbk; DO '\u00BF\\'; CREATE TABLE c (n INT COMMENT '\u00BF\\') -- '");
      raw.query(2, "SET NAMES latin1; CREATE TABLE d (n INT COMMENT '\u00E9\u0080\r\n')");
      assertThat(assertError(1091, () -> raw.query(1, "ALTER TABLE d DROP \u00E9")).getMessage())
          .as("a message in latin1, read as UTF-8")
          .contains("'\uFFFD'");
      assertError(1064, () -> raw.query(1, "\u00A0DROP TABLE d"));
      assertError(
          1300, () -> raw.query(1, "ALTER TABLE d ADD b BINARY(1) DEFAULT _binary '\u00E9'"));
      raw.query(1, "SET NAMES utf8mb4");
      assertThat(
              rows(
                  client,
                  "SELECT column_comment FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY table_name"))
          .containsExactly("", "", "\u7E17", "\u00E9\u20AC\r\n");
    }
    assertThat(gateway.jobs()).hasSize(5);
  }

  @Test
  void findsPreparedChanges() throws SQLException {
    try (Connection client =
            gateway.connect("useServerPrepStmts=true&emulateUnsupportedPstmts=false");
        PreparedStatement analyze = client.prepareStatement("ANALYZE TABLE t")) {
      execute(
          client,
          "SET @change = 'CREATE TABLE t (id INT PRIMARY KEY)'",
          "PREPARE s FROM @change",
          "SET @change = 'DO 1'");
      assertThat(gateway.jobs()).isEmpty();
      execute(
          client,
          "EXECUTE S",
          "PREPARE s FROM 'ALTER TABLE t ADD n INT COMMENT \\'x\\''",
          "EXECUTE s");
      assertThat(rows(analyze.executeQuery()))
          .containsExactly(gateway.database + ".t analyze status OK");

      execute(client, "PREPARE s FROM 'DROP TABLE t'", "USE util");
      assertError(1615, () -> execute(client, "EXECUTE s"));
      execute(client, "PREPARE s FROM 'SELECT 5'");
      assertThat(rows(client, "EXECUTE s")).containsExactly("5");
      execute(client, "USE " + gateway.database);
      assertError(
          1105,
          () -> execute(client, "PREPARE s FROM 'DELETE /*+ BATCHED */ FROM t WHERE id = ?'"));
      assertError(1243, () -> execute(client, "EXECUTE s"));
    }
    assertThat(gateway.jobTypes()).containsExactly("create_table", "alter_table", "analyze_table");
  }

  @Test
  void leavesToTheTargetWhatNeedsTheClientsConnection() throws SQLException {
    gateway.asRoot("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE u (id INT PRIMARY KEY)");
    try (Connection client = gateway.connect("")) {
      execute(
          client,
          "CREATE TEMPORARY TABLE t (id INT)",
          "ALTER TABLE t ADD n INT",
          "CREATE TABLE alike LIKE t");
      assertThat(assertError(1105, () -> execute(client, "DROP TABLE t, u")).getMessage())
          .contains("temporary");
      execute(client, "DROP TABLE t", "CREATE TABLE filled SELECT * FROM t");
      execute(
          client,
          "SET @n = 1",
          "PREPARE s FROM 'CREATE TABLE chosen SELECT ? n'",
          "EXECUTE s USING @n");
      execute(client, "LOCK TABLES t WRITE", "ALTER TABLE t ADD locked INT");
      assertThat(gateway.jobs()).isEmpty();

      // Beginning a transaction ends LOCK TABLES.
      execute(client, "BEGIN", "ALTER TABLE t DROP locked");
    }
    assertThat(gateway.jobTypes()).containsExactly("alter_table");
  }

  @Test
  void commitsAndTakesOverTheSession() throws SQLException {
    gateway.asRoot("CREATE TABLE t (id INT PRIMARY KEY, n INT)");
    try (Connection client = gateway.connect("")) {
      execute(
          client,
          "SET explicit_defaults_for_timestamp = OFF, autocommit = 0, completion_type = 'CHAIN'",
          "INSERT INTO t VALUES (1, 1)");
      execute(client, "SET foreign_key_checks = 0, time_zone = '+05:00', sql_mode = ''");
      execute(
          client,
          "ALTER TABLE t ADD at TIMESTAMP DEFAULT '2020-01-01 05:00:00', ADD FOREIGN KEY (n) REFERENCES not_yet (id)",
          "ROLLBACK");
      String batched = "UPDATE /*+ BATCHED */ t SET n = n + 1";
      // MySQL takes that variable only outside a transaction, and each chunk is one.
      assertError(1766, () -> execute(client, batched));
      execute(
          client,
          "SET explicit_defaults_for_timestamp = DEFAULT",
          batched,
          "SET time_zone = '+00:00'");
      assertThat(rows(client, "SELECT * FROM t")).containsExactly("1 2 2020-01-01 00:00:00");
      assertThat(rows(client, "SHOW COLUMNS FROM t LIKE 'at'").get(0))
          .startsWith("at timestamp NO");
      assertThat(rows(client, "OPTIMIZE TABLE t"))
          .hasSize(2)
          .endsWith(gateway.database + ".t optimize status OK");
    }
    assertThat(gateway.jobTypes())
        .containsExactly("alter_table", "batched_data", "batched_data", "alter_table");
  }

  @Test
  void changesTheDefaultDatabaseItself() throws SQLException {
    try (Connection client = gateway.connect("")) {
      execute(client, "ALTER DATABASE CHARACTER SET latin1");
      assertThat(rows(client, "SELECT @@character_set_database")).containsExactly("latin1");
      execute(client, "DROP DATABASE " + gateway.database, "CREATE DATABASE " + gateway.database);
    }
    assertThat(gateway.jobTypes())
        .containsExactly("alter_database", "drop_database", "create_database");
  }

  @Test
  void givesMySqlsOwnErrors() throws SQLException {
    gateway.asRoot("CREATE TABLE t (id INT PRIMARY KEY)");
    try (Connection client = gateway.connect("");
        Connection direct =
            TestGateway.connect(gateway.stack.mysql().port(), gateway.user, gateway.database)) {
      for (String sql :
          List.of(
              "ALTER TABLE t DROP nothing",
              "ALTER TABLE t ADD id INT",
              "ALTER TABLE t ADD",
              "DROP TABLE nothing")) {
        SQLException expected =
            org.assertj.core.api.Assertions.catchThrowableOfType(
                SQLException.class, () -> execute(direct, sql));
        SQLException error = assertError(expected.getErrorCode(), () -> execute(client, sql));
        assertThat(error.getSQLState() + error.getMessage())
            .isEqualTo(expected.getSQLState() + expected.getMessage());
        assertThat(rows(client, "SHOW ERRORS").get(0))
            .startsWith("Error " + expected.getErrorCode());
      }
    }
  }

  @Test
  void refusesWithItsOwnMessages() throws SQLException {
    gateway.asRoot("CREATE TABLE keyless (n INT)", "INSERT INTO keyless VALUES (1)");
    try (Connection client = gateway.connect("");
        Connection reader = TestGateway.connect(gateway.port(), gateway.reader, gateway.database)) {
      assertError(1142, () -> execute(reader, "TRUNCATE keyless"));
      execute(client, "SET @alterflow_options = '{\"strategi\": \"copy\"}'");
      assertThat(assertError(1105, () -> execute(client, "TRUNCATE keyless")).getMessage())
          .contains("'strategi' is unknown");
      assertThat(gateway.jobs()).isEmpty();

      execute(client, "SET @alterflow_options = '{\"strategy\": \"copy\"}'");
      SQLException error =
          assertError(1105, () -> execute(client, "ALTER TABLE keyless MODIFY n BIGINT"));
      assertThat(error.getMessage())
          .startsWith(
              "Alterflow job " + gateway.jobs().get(0).id() + " failed (UNSUPPORTED_TABLE)");
    }
  }

  @Test
  void servesTheMysqlClient() {
    String output =
        Programs.run(
            List.of(
                Programs.find("mysql"),
                "--no-defaults",
                "-h127.0.0.1",
                "-P" + gateway.port(),
                "-u" + gateway.user,
                "-p" + TestGateway.PASSWORD,
                "-N",
                gateway.database,
                "-e",
                """
                DELIMITER $$
                CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN DECLARE n INT DEFAULT 7; RETURN n; END$$
                DELIMITER ;
                SELECT f(), definer FROM information_schema.routines WHERE routine_schema = DATABASE();
                """));
    assertThat(output).isEqualTo("7\t" + gateway.user + "@%\n");
    assertThat(gateway.jobTypes()).containsExactly("create_function");
  }
}
