package dev.alterflow.activities.mysql.sql;

import static dev.alterflow.activities.mysql.sql.Scripts.SESSION;
import static dev.alterflow.activities.mysql.sql.Scripts.VERSION;
import static dev.alterflow.activities.mysql.sql.Scripts.assertRefused;
import static dev.alterflow.activities.mysql.sql.Scripts.one;
import static dev.alterflow.activities.mysql.sql.Scripts.read;
import static dev.alterflow.activities.mysql.sql.Scripts.texts;
import static dev.alterflow.api.ErrorCode.INVALID_REQUEST;
import static dev.alterflow.api.ErrorCode.NOT_DDL;
import static dev.alterflow.api.ErrorCode.SYNTAX_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.testing.Statements;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("unit")
class ScriptTest {

  @Test
  void dropsTheCommentsAroundAStatementAndKeepsThoseInside() {
    List<Statement> script =
        read(
            "\uFEFF-- one;\r\n# two;\r\n--three\r\n/* four; */ DROP /* ; */ TABLE\r\na -- x\r\n;;\r\n"
                + "CREATE TABLE `b;\\` (c INT COMMENT 'it''s;\\';') # last");
    assertThat(script)
        .extracting(Statement::sql)
        .containsExactly(
            "DROP /* ; */ TABLE\na", "CREATE TABLE `b;\\` (c INT COMMENT 'it''s;\\';')");
    assertThat(script).extracting(Statement::line).containsExactly(4, 7);
  }

  @Test
  void takesALoneReturnAsALineEndUnlessItIsAValue() {
    assertThat(read("-- a\rDROP TABLE a;\rDROP TABLE b"))
        .extracting(Statement::line)
        .containsExactly(2, 3);
    String value = "CREATE TABLE t (a CHAR DEFAULT '\r')";
    assertThat(texts(value)).containsExactly(value);
  }

  @Test
  void readsVersionCommentsAsTheServerWould() {
    assertThat(
            texts(
                "/*M!999999\\- sandbox */ /*!90000 DROP TABLE a */; /*!80402 DROP TABLE b */;"
                    + " /*! DROP */ /*!080000 TABLE c */ /*!100000 , d */"))
        .containsExactly("/*!80402 DROP TABLE b */", "/*! DROP */ /*!080000 TABLE c */");
    assertRefused("\n/*!50000 DROP TABLE a; */", SYNTAX_ERROR, "line 2", "version comment");
  }

  @Test
  void obeysDelimiter() {
    assertThat(
            texts(
                """
                delimiter $$
                DROP PROCEDURE IF EXISTS p;
                CREATE PROCEDURE p() BEGIN SELECT '$$'; SELECT 2; END$$
                DELIMITER '//' and a remark
                CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN DO 1; END; //
                DELIMITER ;
                DROP TABLE delimiter\\G
                """))
        .containsExactly(
            "DROP PROCEDURE IF EXISTS p",
            "CREATE PROCEDURE p() BEGIN SELECT '$$'; SELECT 2; END",
            "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN DO 1; END",
            "DROP TABLE delimiter");
    assertThat(read("DELIMITER $$\nTRUNCATE event; TRUNCATE t$$")).hasSize(2);
    assertRefused("DELIMITER\nDROP TABLE a", SYNTAX_ERROR, "line 1", "DELIMITER takes");
    assertRefused("DELIMITER $$\nDROP TABLE a;\nCALL b()$$", NOT_DDL, "line 3");
  }

  @Test
  void takesALastProgramWithoutDelimiter() {
    for (String body :
        List.of(
            "BEGIN DROP TABLE a; DROP TABLE b; END",
            "IF (1) THEN DROP TABLE a; END IF",
            "IF NOT EXISTS (SELECT 1) THEN DO 1; END IF",
            "a: LOOP LEAVE a; END LOOP",
            "REPEAT DO 1; UNTIL 1 END REPEAT")) {
      String program = "CREATE PROCEDURE p() " + body;
      assertThat(texts("DROP PROCEDURE p;" + program + ";\n"))
          .containsExactly("DROP PROCEDURE p", program);
    }
  }

  @Test
  void followsUse() {
    assertThat(read("DROP TABLE t; use my-blog\nDROP TABLE t; USE `a b`; DROP TABLE t"))
        .extracting(Statement::database)
        .containsExactly("shop", "my-blog", "a b");
  }

  @Test
  void followsSetAndRestore() {
    assertThat(
            read(
                """
                SET @old = @@SESSION.foreign_key_checks, FOREIGN_KEY_CHECKS = OFF, @m := @@sql_mode;
                SET NAMES latin1 COLLATE latin1_bin, LOCAL time_zone = '+02:00';
                SET @@sql_mode = 'STRICT_TRANS_TABLES,ANSI';
                DROP TABLE "a";
                SET foreign_key_checks = @OLD, sql_mode = @m, time_zone = DEFAULT, NAMES DEFAULT;
                BEGIN; LOCK TABLES a WRITE, b AS c READ LOCAL; DROP TABLE a; UNLOCK TABLES; COMMIT;
                SET character_set_client = utf8;
                SET @@GLOBAL.GTID_PURGED = /*!80000 '+'*/ 'abc:1-5', @@SESSION.SQL_LOG_BIN = 0;
                DROP TABLE a
                """))
        .extracting(Statement::session)
        .containsExactly(
            new SessionSettings(
                "STRICT_TRANS_TABLES,ANSI", "+02:00", false, "latin1", "latin1_bin"),
            SESSION,
            new SessionSettings(
                "STRICT_TRANS_TABLES", "SYSTEM", true, "utf8", "utf8mb4_0900_ai_ci"));
  }

  @Test
  void splitsByTheModeInForce() {
    assertThat(
            texts(
                "SET sql_mode = 'NO_BACKSLASH_ESCAPES'; ALTER TABLE `a` COMMENT '\\';"
                    + " SET sql_mode = ''; ALTER TABLE a COMMENT \"\\\";\""))
        .containsExactly("ALTER TABLE `a` COMMENT '\\'", "ALTER TABLE a COMMENT \"\\\";\"");
  }

  @Test
  void refusesOtherSettings() {
    assertRefused("\nSET GLOBAL sql_mode = ''", NOT_DDL, "line 2", "global.sql_mode");
    assertRefused("SET @@persist_only.sql_mode = ''", NOT_DDL, "whole server");
    assertRefused("SET insert_id = 5", NOT_DDL, "one statement");
    assertRefused("SET PASSWORD = 'secret'", NOT_DDL, "SET PASSWORD sets no variable");
    assertRefused("SET autocommit = 0\nDROP TABLE a", SYNTAX_ERROR, "line 2");
    assertRefused("SET @a = 5, autocommit = 0", NOT_DDL, "user variable");
    for (String expression :
        List.of(
            "(SELECT user FROM mysql.user LIMIT 1)",
            "(SELECT 1 FROM `t`)",
            "LOAD_FILE('notes.txt')",
            "(SELECT 1 INTO OUTFILE 'a')",
            "CONCAT('', /*!50000 SLEEP(9) */)",
            "shop.concat('writes')",
            "`replace`('writes')")) {
      assertRefused("SET sql_mode = " + expression, NOT_DDL, "Write the value");
    }

    assertRefused("SET sql_mode = @never", INVALID_REQUEST, "@never");
    assertRefused(
        "SET @m = @@sql_mode; SELECT m INTO @m FROM t; SET sql_mode = @m", INVALID_REQUEST, "@m");
    assertRefused("SET sql_mode = 4", SYNTAX_ERROR, "names");
    assertRefused("SET foreign_key_checks = 2", SYNTAX_ERROR, "0 or 1");
    assertRefused("SET NAMES klingon", SYNTAX_ERROR, "klingon");
    assertRefused("SET NAMES utf8\nDROP TABLE a", SYNTAX_ERROR, "line 2");
    assertRefused("LOCK TABLES a WRITE\nDROP TABLE a", SYNTAX_ERROR, "line 2");
  }

  @Test
  void refusesWhatIsNotSchema() {
    for (String statement :
        List.of(
            "PREPARE s FROM @text",
            "GRANT ALL ON *.* TO someone",
            "CREATE USER someone",
            "RENAME USER a TO b",
            "ROLLBACK",
            "source other.sql",
            "CREATE TEMPORARY TABLE t (a INT)",
            "DROP TEMPORARY TABLE t",
            "CREATE TABLESPACE s",
            "DROP SERVER s",
            "CREATE SPATIAL REFERENCE SYSTEM 1",
            "CREATE FUNCTION f RETURNS STRING SONAME 'f.so'",
            "CREATE TABLE t SELECT 1",
            "CREATE TABLE t (a INT) AS (SELECT 1)",
            "CREATE TABLE t TABLE u",
            "CREATE TABLE t VALUES ROW(1)",
            "CREATE TABLE t (a INT) /*!50000 SELECT 1 */",
            "CREATE TABLE t (a INT) START TRANSACTION")) {
      assertRefused("DROP TABLE a;\n" + statement, NOT_DDL, "line 2");
    }
  }

  @Test
  void readsOptimizeAsARebuildOfEachTable() {
    assertThat(texts("OPTIMIZE LOCAL TABLES a, `x y`.b; ANALYZE TABLE a, b"))
        .containsExactly(
            "ALTER TABLE `a` FORCE", "ALTER TABLE `x y`.`b` FORCE", "ANALYZE TABLE a, b");
    assertThat(one("ANALYZE TABLE a UPDATE HISTOGRAM ON b, c").changes()).hasSize(1);
    assertRefused("OPTIMIZE TABLE a\nDROP TABLE b", SYNTAX_ERROR, "line 2");
  }

  @ParameterizedTest
  @CsvSource({
    "-- +goose Up, -- +goose Down",
    "--+goose up, --  +goose down",
    "-- migrate:up transaction:false, -- migrate:down",
    "-- +migrate Up, -- +migrate Down notransaction",
    "# --- !Ups, # --- !Downs"
  })
  void readsOnlyTheUpHalf(String up, String down) {
    String file =
        String.join(
            "\r\n",
            up,
            "TRUNCATE a",
            down,
            "DROP TABLE a; it's",
            up,
            "TRUNCATE b;",
            down,
            "DROP TABLE b");
    assertThat(texts(file)).containsExactly("TRUNCATE a", "TRUNCATE b");
    assertThat(read(file)).extracting(Statement::line).containsExactly(2, 6);
    assertRefused("TRUNCATE a;\n" + down + "\nDROP TABLE a", INVALID_REQUEST, "line 2", "half");
  }

  @Test
  void takesABlockOfGooseAsOneProgram() {
    String program = "CREATE PROCEDURE p() BEGIN DO 1; DO 2; END";
    String block = "-- +goose StatementBegin\n" + program + ";\n-- +goose StatementEnd\n";
    assertThat(texts("-- +goose Up\n" + block + "TRUNCATE a;\n-- +goose Down\n" + block))
        .containsExactly(program, "TRUNCATE a");
  }

  @Test
  void givesTheLineOfASyntaxError() {
    assertRefused("DROP TABLE a;\nALTER TABEL t ADD x INT", SYNTAX_ERROR, "line 2", "'TABEL t");

    assertRefused("\nALTER TABLE t COMMENT 'a;\n\n", SYNTAX_ERROR, "line 2", "never closed");
    assertRefused("DROP TABLE t;\n/* a", SYNTAX_ERROR, "line 2", "never closed");
    assertRefused("ALTER TABLE t ALGORITHM=FAST", SYNTAX_ERROR, "INSTANT");
  }

  @Test
  void refusesBadNamesAndCharacters() {
    assertThat(one("DROP TABLE " + "é".repeat(64)).changes()).hasSize(1);
    assertRefused("DROP TABLE " + "é".repeat(65), SYNTAX_ERROR, "64 characters");
    assertRefused("DROP TABLE ``", SYNTAX_ERROR, "empty");
    assertRefused("DROP TABLE `\uD83D\uDE00`", SYNTAX_ERROR, "emoji");
    assertRefused("\nD\0R\0", INVALID_REQUEST, "line 2", "NUL");
    assertRefused("ALTER TABLE t COMMENT '\uD83D'", INVALID_REQUEST, "surrogate");
  }

  @ParameterizedTest
  @CsvSource({"'', cannot be empty", "'shop ', ends with a space"})
  void refusesABadDefaultDatabase(String database, String cause) {
    assertThatThrownBy(() -> Statements.script("DROP TABLE t", database, SESSION, VERSION))
        .isInstanceOfSatisfying(
            AlterflowException.class, refusal -> assertThat(refusal.is(INVALID_REQUEST)).isTrue())
        .hasMessageContaining(cause);
  }

  @Test
  void namesSpacesThatCannotBeSeen() {
    assertRefused("USE `shop `;\nDROP TABLE t", SYNTAX_ERROR, "'shop ' ends with a space");
    assertRefused("CREATE DATABASE `shop `", SYNTAX_ERROR, "'shop ' ends with a space");
    assertRefused("\nALTER\u00A0TABLE t FORCE", SYNTAX_ERROR, "line 2", "no-break space (U+00A0)");
    assertRefused("ALTER TABLE t ADD \u200Bx INT", SYNTAX_ERROR, "zero width space (U+200B)");
    assertThat(read("ALTER TABLE `a\u00A0b` COMMENT '\u00A0' /* \u00A0 */ FORCE")).hasSize(1);
  }

  @Test
  void readsABodyInDollarQuotes() {
    String function = "CREATE FUNCTION f() RETURNS INT LANGUAGE JAVASCRIPT AS $$ return \"'\"; $$";
    assertThat(Statements.script(function + "; DROP TABLE shop.2024", "shop", SESSION, 90600))
        .extracting(Statement::sql)
        .containsExactly(function, "DROP TABLE shop.2024");
  }

  @Test
  void needsADatabaseButNoStatement() {
    assertThat(read(" -- nothing\nSET NAMES utf8;")).isEmpty();
    assertThatThrownBy(() -> Statements.script("\nDROP TABLE a.t, u", null, SESSION, VERSION))
        .isInstanceOfSatisfying(
            AlterflowException.class, refusal -> assertThat(refusal.is(INVALID_REQUEST)).isTrue())
        .hasMessageContainingAll("line 2", "no database is selected for u");
  }
}
