package dev.alterflow.activities.mysql.binlog;

import static dev.alterflow.activities.mysql.binlog.Watch.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutsideChangesTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY by_v (v))";
  private static final String NEIGHBOUR = "CREATE TABLE other (id INT PRIMARY KEY, t INT)";
  private static final String AS_STATEMENTS = "SET binlog_format = STATEMENT";

  private final MySqlServer server = MySqlServer.shared();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/* nightly */ truncate `t`",
        "USE util; -- it's late\n TRUNCATE # it's\n TABLE $db . /* x */ t",
        "/*!50000 TRUNCATE*/ /*!99999 other */ /*!t*/",
        "SET sql_mode = ANSI_QUOTES; aLtEr TaBlE \"$db\".\"t\" COMMENT 'x'",
        "RENAME TABLE other TO another, t TO other",
        "DROP TABLE IF EXISTS other, t",
        "USE util; DROP SCHEMA IF EXISTS $db",
        "CREATE UNIQUE INDEX i USING BTREE ON t (v)",
        "DROP INDEX by_v ON t",
        "USE util; CREATE TRIGGER $db.g BEFORE INSERT ON $db.t FOR EACH ROW SET @a = 1",
        "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @a = 1",
        "USE util; CREATE TABLE $db.child (p INT, FOREIGN KEY (p) REFERENCES t (id))",
        "SET sql_mode = NO_BACKSLASH_ESCAPES; ALTER TABLE other COMMENT '\\', ADD FOREIGN KEY (t) REFERENCES t (id)",
        "CREATE TABLE p LIKE t; ALTER TABLE p PARTITION BY HASH (id); ALTER TABLE p EXCHANGE PARTITION p0 WITH TABLE t"
      })
  void definitionsOfTheTableEndTheStream(String script) {
    try (Watch watch = new Watch(server, TABLE, NEIGHBOUR)) {
      watch.run(script.split("; ", -1));
      watch.assertFails(watch.open(), ErrorCode.OUTSIDE_CHANGE, "from outside Alterflow");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE _af_7_new",
        "DROP TABLE _af_7_new",
        "RENAME TABLE _af_7_new TO mine",
        "ALTER TABLE _af_7_new DROP v",
        "CREATE TRIGGER g BEFORE INSERT ON _af_7_new FOR EACH ROW SET NEW.v = 1",
        "INSERT INTO _af_7_new VALUES (1, 1)",
        "BEGIN; INSERT INTO t VALUES (1, 1); INSERT INTO _af_7_new VALUES (1, 1); COMMIT",
        "XA START 'x'; INSERT INTO _af_7_new VALUES (1, 1); XA END 'x'; XA COMMIT 'x' ONE PHASE",
        "SET binlog_transaction_compression = ON; INSERT INTO _af_7_new SELECT n, 1 FROM util.seq LIMIT 999",
        "SET binlog_format = STATEMENT, transaction_isolation = 'REPEATABLE-READ'; DELETE FROM _af_7_new"
      })
  void outsideChangesToAWorkingTableEndTheStream(String script) {
    try (Watch watch = new Watch(server, TABLE, "CREATE TABLE _af_7_new LIKE t")) {
      watch.run(script.split("; ", -1));
      watch.assertFails(
          watch.open(), ErrorCode.OUTSIDE_CHANGE, "working table " + watch.schema + "._af_7_new");
    }
  }

  @Test
  void markedSessionsAndTheJobsTriggersMayWriteAWorkingTable() {
    try (Watch watch = new Watch(server, TABLE, "CREATE TABLE _af_7_new LIKE t");
        TargetSession own = server.session()) {
      OwnWrites.markSession(own);
      own.execute("USE " + watch.schema);
      own.execute("INSERT INTO _af_7_new VALUES (1, 1)");
      own.execute("ALTER TABLE _af_7_new ADD KEY (id, v)");
      watch.run(
          "CREATE TRIGGER `$db`.`_af_7_ins` AFTER INSERT ON t FOR EACH ROW"
              + " INSERT INTO _af_7_new VALUES (NEW.id, NEW.v)",
          "INSERT INTO t VALUES (2, 2), (3, 3)",
          "DROP TRIGGER IF EXISTS `$db`.`_af_7_ins`");

      assertThat(watch.drain(watch.open()).keys()).containsExactlyElementsOf(ids(2, 3));
    }
  }

  @Test
  void namesAreReadInTheCharacterSetOfTheClient() {
    try (Watch watch = new Watch(server, TABLE, "CREATE TABLE `é` LIKE t")) {
      TableDefinition table =
          Catalog.table(watch.writer, new TableName(watch.schema, "é")).orElseThrow();
      // The driver sends UTF-8, so only a prepared statement can be in another character set.
      for (String verb : List.of("TRUNCATE", "DROP")) {
        LogPosition from = watch.end();
        watch.run(
            "SET NAMES latin1",
            "SET @text = CONCAT('" + verb + " TABLE ', _latin1 x'E9')",
            "PREPARE change_it FROM @text",
            "EXECUTE change_it",
            "SET NAMES utf8mb4");
        try (ChangeStream stream =
            ChangeStream.open(watch.target, table, RowKey.clustered(table), from, watch.own())) {
          watch.assertFails(stream, ErrorCode.OUTSIDE_CHANGE, verb);
        }
      }
    }
  }

  @Test
  void writesLoggedAsStatementsEndTheStream() {
    try (Watch watch =
        new Watch(
            server,
            TABLE,
            NEIGHBOUR,
            "CREATE VIEW pane AS SELECT * FROM t",
            "CREATE TABLE parts (id INT) PARTITION BY HASH (id)",
            "CREATE TABLE wired (id INT)",
            "CREATE TRIGGER g AFTER INSERT ON wired FOR EACH ROW DELETE FROM t",
            "CREATE FUNCTION wipe() RETURNS INT DETERMINISTIC BEGIN DELETE FROM t; RETURN 1; END",
            "CREATE PROCEDURE fill() INSERT INTO t VALUES (9, 9)",
            AS_STATEMENTS,
            "SET transaction_isolation = 'REPEATABLE-READ'")) {
      for (String script :
          List.of(
              "INSERT INTO t VALUES (1, 1)",
              "UPDATE parts PARTITION (p0) p, t x SET x.v = p.id",
              "WITH w AS (SELECT 1) UPDATE other, $db.t x SET x.v = 2",
              "REPLACE LOW_PRIORITY `$db`.t SELECT id, t FROM other",
              "UPDATE other JOIN t USING (id) SET v = 2",
              "UPDATE other o JOIN t AS other USING (id) SET o.t = 1, other.v = 2",
              "UPDATE (other, t) SET other.t = (SELECT 1), $db.t.v = 2",
              "DELETE QUICK FROM t WHERE id IN (SELECT id FROM other)",
              "DELETE o, x.* FROM other o JOIN t x USING (id)",
              "DELETE FROM x USING other JOIN $db.t AS x USING (id)",
              "UPDATE pane SET v = 3",
              "INSERT INTO wired VALUES (1)",
              "SELECT wipe()",
              "INSERT INTO other VALUES (WIPE(), 1)",
              "CALL fill()",
              "INSERT INTO wired VALUES (2); DROP TRIGGER g",
              "DELETE FROM pane; DROP VIEW pane")) {
        LogPosition from = watch.end();
        watch.run(script.split("; ", -1));
        watch.assertFails(watch.open(from, 9), ErrorCode.OUTSIDE_CHANGE, "logged as a statement");
      }
    }
  }

  @Test
  void statementsThatOnlyReadTheTableArePassedOver() {
    try (Watch watch =
        new Watch(
            server,
            TABLE,
            NEIGHBOUR,
            "CREATE TABLE wired (id INT, wipe INT)",
            "CREATE TRIGGER g AFTER INSERT ON wired FOR EACH ROW DELETE FROM t",
            "CREATE FUNCTION wipe() RETURNS INT DETERMINISTIC BEGIN DELETE FROM t; RETURN 1; END",
            "INSERT INTO t VALUES (1, 1)",
            AS_STATEMENTS,
            "SET transaction_isolation = 'REPEATABLE-READ'")) {
      watch.run(
          "REPLACE INTO `$db`.`other` (id, t) SELECT COUNT(*), BIT_XOR(CRC32(v)) % 9 FROM `$db`.`t` FORCE INDEX (`PRIMARY`) /*checksum chunk*/",
          "INSERT IGNORE other SELECT id, wipe FROM wired",
          "INSERT INTO other SELECT * FROM t ON DUPLICATE KEY UPDATE t = v",
          "UPDATE other SET t = (SELECT MAX(v) FROM t)",
          "UPDATE other o JOIN t USING (id) SET o.t = GREATEST(t.v, 2), o.id = 7",
          "WITH w AS (SELECT id FROM t) DELETE FROM other WHERE id IN (TABLE w)",
          "DELETE other FROM other JOIN t USING (id)",
          "DELETE FROM o USING t, other o WHERE o.id = t.id",
          "CREATE TABLE twin LIKE t",
          "CREATE TABLE copied SELECT * FROM t");

      Changes changes = watch.drain(watch.open());

      assertThat(changes.keys()).isEmpty();
      assertThat(changes.position()).isEqualTo(watch.end());
    }
  }

  @Test
  void allElseIsPassedOver() {
    String elsewhere = server.newDatabase();
    try (Watch watch = new Watch(server, TABLE, NEIGHBOUR)) {
      ChangeStream stream = watch.open();
      watch.run(
          "ANALYZE TABLE t",
          "OPTIMIZE TABLE t",
          "FLUSH TABLES t",
          "CREATE USER reader_$db ACCOUNT LOCK",
          "GRANT SELECT ON t TO reader_$db",
          "DROP USER reader_$db",
          "CREATE TABLE IF NOT EXISTS t (id INT)",
          "CREATE TABLE twin LIKE t",
          "CREATE TABLE copied SELECT * FROM t",
          "CREATE VIEW pane AS SELECT * FROM t",
          "CREATE PROCEDURE p() TRUNCATE TABLE t",
          "CREATE TRIGGER g AFTER INSERT ON twin FOR EACH ROW DELETE t FROM t JOIN other ON t",
          "CREATE INDEX t ON other (t)",
          "ALTER TABLE other MODIFY t BIGINT COMMENT 'it\\'s TABLE t' /* TABLE t */",
          "CREATE TABLE " + elsewhere + ".t (id INT PRIMARY KEY)",
          "USE " + elsewhere,
          "INSERT INTO t VALUES (5)",
          "ALTER TABLE t ADD v INT",
          "DROP DATABASE " + elsewhere,
          "USE $db",
          "INSERT INTO t VALUES (1, 1)",
          AS_STATEMENTS,
          "SET transaction_isolation = 'REPEATABLE-READ', @value = 2",
          "INSERT INTO other VALUES (RAND() + 1.5, LENGTH('t') + @value)");
      Changes changes = watch.drain(stream);
      assertThat(changes.keys()).containsExactlyElementsOf(ids(1));
      assertThat(changes.position()).isEqualTo(watch.end());
    }
  }
}
