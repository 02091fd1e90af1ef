package dev.alterflow.activities.jobs.submit;

import static dev.alterflow.api.ErrorCode.INVALID_REQUEST;
import static dev.alterflow.api.ErrorCode.SYNTAX_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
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

  @Test
  void acceptsStatementsThatDependOnEarlierOnes() {
    assertThat(
            read(
                """
                CREATE DATABASE fresh;
                USE fresh;
                CREATE TABLE t (a INT, b TEXT COMMENT 'it''s \\' \\\\ é?');
                CREATE TABLE fresh.u LIKE t;
                ALTER TABLE fresh.t DISCARD PARTITION p0 TABLESPACE;
                CREATE VIEW v AS (SELECT f(a) FROM t) INTERSECT (SELECT 1);
                CREATE TRIGGER fresh.g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1;
                SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES';
                ALTER TABLE "t" COMMENT 'c:\\';
                DROP DATABASE fresh
                """))
        .hasSize(8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t DISCARD PARTITION p0 TABLESPACES",
        "ALTER TABLE nowhere.t ADD a INTEGRAL",
        "ALTER DATABASE d READ ONLY 1 AND",
        "CREATE VIEW t AS (SELECT 1) INTERSECT (SELECT 1) AND",
        "CREATE VIEW t AS SELECT ?",
        "CREATE TABLE t (a INT,)",
        "CREATE TABLE t (a INT) \\c",
        "CREATE TABLE t (a INT) PARTITION BY HASH (a) PARTITIONS",
        "CREATE INDEX i ON t (a) HIDDEN",
        "CREATE PROCEDURE t() SELECT a FROM",
        "CREATE FUNCTION nowhere.f() RETURNS INT RETURN 1 1",
        "CREATE TRIGGER g BEFORE INSERT ON shop.t FOR EACH ROW SET NEW.a 1",
        "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DELETE t",
        "SET sql_mode = 'NO_BACKSLASH_ESCAPES'; ALTER TABLE t COMMENT '\\' FROM"
      })
  void refusesASyntaxErrorInAnyKindOfStatement(String sql) {
    assertRefused("DROP TABLE a;\n" + sql, SYNTAX_ERROR, "line 2");
  }

  @Test
  void pointsAtTheError() {
    String start = "\nCREATE TABLE t (\n`é` INT COMMENT 'x\ny',\nb INTEGRAL\n";
    assertRefused(start + ")", SYNTAX_ERROR, "line 5", "near 'INTEGRAL");
    assertRefused(start + ", c INT".repeat(30) + ")", SYNTAX_ERROR, "line 5", "near 'INTEGRAL");
    assertRefused("CREATE TABLE t (\na INT", SYNTAX_ERROR, "line 2", "ends too early");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE a ADD x INT\nALTER TABLE b ADD y INT",
        "ALTER TABLE a ADD x INT\nDROP VIEW v",
        "CREATE TABLE a (x INT)\nCREATE TABLE b (y INT)",
        "CREATE TABLE a (x INT)\nTRUNCATE TABLE b",
        "CREATE TABLE a (x INT)\nCREATE VIEW v AS SELECT 1",
        "CREATE TABLE a (x INT)\nINSERT INTO a SELECT 1",
        "CREATE INDEX i ON a (x)\nCREATE INDEX j ON a (y)",
        "CREATE VIEW v AS SELECT 1\nALTER TABLE b ADD y INT",
        "DROP TABLE a\nDROP TABLE b"
      })
  void namesAMissingSemicolon(String sql) {
    assertRefused(sql, SYNTAX_ERROR, "line 2", "semicolon");
  }

  @Test
  void letsTheServerSayWhereAProgramEnds() {
    assertThat(read("CREATE PROCEDURE p(begin INT) SELECT begin; DROP TABLE a")).hasSize(2);
    assertThat(read("CREATE PROCEDURE p() BEGIN DO 1; DO 2; END;")).hasSize(1);
    assertRefused(
        "CREATE PROCEDURE p() BEGIN DO 1; END;\nDROP TABLE a", SYNTAX_ERROR, "line 2", "DELIMITER");
  }

  @Test
  void refusesAModeThatTheServerLacks() {
    assertRefused(
        "SET sql_mode = 'NO_AUTO_CREATE_USER'; DROP TABLE a", INVALID_REQUEST, "NO_AUTO_CREATE");
  }

  @Test
  void refusesAStatementThatTheServerCannotReceive() {
    try (TargetSession root = mysql.root()) {
      long before = root.one("SELECT @@global.max_allowed_packet").number(0);
      root.execute("SET GLOBAL max_allowed_packet = 1048576");
      try {
        assertRefused(
            "ALTER TABLE t COMMENT '" + "x".repeat(1 << 20) + "'",
            ErrorCode.TOO_LARGE,
            "max_allowed_packet");
        assertThat(read("ALTER TABLE t COMMENT '" + "''".repeat(400_000) + "'")).hasSize(1);
      } finally {
        root.execute("SET GLOBAL max_allowed_packet = " + before);
      }
    }
  }

  @Test
  void runsNothingAndLeavesNothingPrepared() {
    String database = mysql.newDatabase();
    read(
        "CREATE TABLE $db.t (a INT); CREATE VIEW $db.v AS SELECT 1; DROP DATABASE $db"
            .replace("$db", database));
    try (TargetSession root = mysql.root()) {
      assertThat(root.query("SHOW TABLES FROM " + database)).isEmpty();
      assertThat(
              root.query(
                  "SELECT 1 FROM performance_schema.prepared_statements_instances WHERE INSTR(sql_text, ?)",
                  database))
          .isEmpty();
    }
  }

  private void assertRefused(String sql, ErrorCode code, String... messageParts) {
    assertThatExceptionOfType(AlterflowException.class)
        .isThrownBy(() -> read(sql))
        .withMessageContainingAll(messageParts)
        .matches(refusal -> refusal.is(code), code.name());
  }

  private List<Statement> read(String sql) {
    return ScriptRequest.read(targets, new Submission("main", "shop", sql, null), "alterflow")
        .statements();
  }
}
