package dev.alterflow.activities.change.control;

import static dev.alterflow.activities.change.control.Fingerprint.Verdict.APPLIED;
import static dev.alterflow.activities.change.control.Fingerprint.Verdict.NOT_APPLIED;
import static dev.alterflow.activities.change.control.Fingerprint.Verdict.UNKNOWN;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.InnoDbTable;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Statements;
import dev.alterflow.api.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
  private static final List<String> EVERY_KIND =
      List.of(
          "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a INT, b INT)",
          "CREATE TABLE u LIKE t",
          "CREATE INDEX i ON t (a)",
          "ALTER TABLE t ADD INDEX (a)",
          "ALTER TABLE t DROP INDEX a",
          "DROP INDEX i ON t",
          "ALTER TABLE t FORCE",
          "ALTER TABLE t DROP b, ADD b INT",
          "ALTER TABLE t CHANGE a b INT AFTER a, CHANGE b a INT AFTER id",
          "TRUNCATE t",
          "RENAME TABLE t TO x, u TO t, x TO u",
          "ALTER TABLE u PARTITION BY HASH (id) PARTITIONS 2",
          "ALTER TABLE u DROP b, ADD b INT",
          "ALTER TABLE u TRUNCATE PARTITION p1",
          "ALTER TABLE u FORCE",
          "ALTER TABLE u EXCHANGE PARTITION p0 WITH TABLE t",
          "ALTER TABLE u COALESCE PARTITION 1",
          "ALTER TABLE u RENAME TO w",
          "RENAME TABLE w TO u",
          "CREATE VIEW v AS SELECT id FROM t",
          "ALTER ALGORITHM = TEMPTABLE VIEW v AS SELECT id FROM t",
          "CREATE OR REPLACE VIEW v AS SELECT a FROM t",
          "DROP VIEW v",
          "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1",
          "DROP TRIGGER g",
          "CREATE PROCEDURE p() SELECT 1",
          "ALTER PROCEDURE p COMMENT 'new'",
          "DROP PROCEDURE p",
          "CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 1",
          "ALTER FUNCTION f SQL SECURITY INVOKER",
          "DROP FUNCTION f",
          "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO SET @a = 1",
          "ALTER EVENT e DISABLE",
          "ALTER EVENT e RENAME TO d",
          "DROP EVENT d",
          "DROP TABLE t, u");

  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final TargetSession session = server.session();

  @BeforeEach
  void use() {
    session.execute("USE " + schema);
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void tellsForEveryKindOfStatementWhetherItRan() {
    EVERY_KIND.forEach(this::assertTold);
    assertTold("ALTER DATABASE " + schema + " CHARACTER SET latin1");
    assertTold("CREATE DATABASE " + schema + "_b");
    assertTold("DROP DATABASE " + schema + "_b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a-b c", "x#p#p0", "aux", "Ünï/ç`%\\", "表", "Ωя@0p", "$1.'"})
  void findsTheIdsOfOddNames(String name) {
    String odd = Quote.identifier(schema + name);
    String table = odd + "." + Quote.identifier(name);
    session.execute("CREATE DATABASE " + odd);
    session.execute("CREATE TABLE " + table + " (id INT)");
    assertTold("TRUNCATE " + table);
    session.execute("ALTER TABLE " + table + " PARTITION BY HASH (id) PARTITIONS 2");
    assertTold("TRUNCATE " + table);
  }

  @Test
  void isNotMisledByTablesWithSimilarNames() {
    List<String> others = List.of("cafè", "Café", "café2", "caf");
    session.execute("CREATE TABLE `café` (id INT)");
    others.forEach(name -> session.execute("CREATE TABLE `" + name + "` (id INT)"));
    Fingerprint before = take("TRUNCATE `café`");
    others.forEach(name -> session.execute("TRUNCATE `" + name + "`"));
    assertThat(before.compare(take("TRUNCATE `café`"))).isEqualTo(NOT_APPLIED);
  }

  @Test
  void ignoresWhatChangesWithoutDdl() {
    session.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
    session.execute("CREATE VIEW v AS SELECT id FROM t");
    session.execute(
        "CREATE EVENT e ON SCHEDULE AT NOW() + INTERVAL 1 SECOND ON COMPLETION PRESERVE DO DO 1");
    List<String> statements = List.of("TRUNCATE t", "DROP VIEW v", "DROP EVENT e");
    Map<String, Fingerprint> before = statements.stream().collect(toMap(sql -> sql, this::take));
    session.execute("INSERT INTO t SELECT n FROM util.seq WHERE n < 100");
    session.query("ANALYZE TABLE t");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> session.one("SHOW EVENTS").text("status").equals("DISABLED"));
    session.execute("USE util");
    before.forEach((sql, was) -> assertThat(was.compare(take(sql))).as(sql).isEqualTo(NOT_APPLIED));
  }

  @Test
  void isInDoubtWhereNothingCanTell() {
    session.execute("CREATE TABLE m (id INT) ENGINE = MyISAM");
    assertThat(unrun("TRUNCATE m")).isEqualTo(UNKNOWN);
    assertThat(unrun("ALTER TABLE m FORCE")).isEqualTo(NOT_APPLIED);
    assertThat(unrun("TRUNCATE missing")).isEqualTo(NOT_APPLIED);
    assertThat(unrun("CREATE EVENT e ON SCHEDULE AT NOW() DO DO 1")).isEqualTo(UNKNOWN);
  }

  @Test
  void givesDefinitionsAndTableIds() {
    TableName table = new TableName(schema, "t");
    assertThat(take("DROP TABLE t").definitions()).isNull();
    assertThat(tableId(session, table)).isEmpty();
    session.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 7");
    assertThat(take("DROP TABLE t, gone").definitions())
        .startsWith("CREATE TABLE `t`")
        .doesNotContain("AUTO_INCREMENT=");
    long id = tableId(session, table).orElseThrow();
    session.execute("ALTER TABLE t COMMENT 'no rebuild'");
    assertThat(tableId(session, table)).hasValue(id);
    session.execute("ALTER TABLE t FORCE");
    assertThat(tableId(session, table).orElseThrow()).isGreaterThan(id);
  }

  @Test
  void holdsAcrossARestartAndTrustsOnlyDefinitionsOnAReplica() {
    Map<String, Fingerprint.Verdict> onReplica =
        Map.of(
            "TRUNCATE t", UNKNOWN,
            "RENAME TABLE t TO x, u TO t, x TO u", UNKNOWN,
            "ALTER TABLE t DROP b, ADD b INT", UNKNOWN,
            "ALTER TABLE t DROP b, ADD c INT", NOT_APPLIED,
            "ALTER TABLE t FORCE", NOT_APPLIED,
            "RENAME TABLE t TO x, u TO t", NOT_APPLIED,
            "ALTER EVENT e DISABLE", NOT_APPLIED,
            "CREATE TABLE late (id INT)", APPLIED);
    Map<String, Fingerprint> before = new HashMap<>();
    try (MySqlServer primary = MySqlServer.start();
        MySqlServer replica = primary.replica();
        TargetSession promoted = replica.session()) {
      try (TargetSession first = primary.session()) {
        first.execute("CREATE DATABASE " + schema);
        first.execute("USE " + schema);
        first.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        first.execute("ALTER TABLE t ADD b INT");
        first.execute("CREATE TABLE u LIKE t");
        first.execute("CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DO 1");
        onReplica.keySet().forEach(sql -> before.put(sql, take(first, sql)));
        first.execute("CREATE TABLE late (id INT)");
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Catalog.exists(promoted, new TableName(schema, "late")));
      primary.restart();
      try (TargetSession again = primary.session()) {
        before.forEach(
            (sql, was) -> {
              assertThat(was.compare(take(promoted, sql))).as(sql).isEqualTo(onReplica.get(sql));
              assertThat(was.compare(take(again, sql)))
                  .as(sql)
                  .isEqualTo(sql.startsWith("CREATE") ? APPLIED : NOT_APPLIED);
            });
      }
    }
  }

  @Test
  void anotherServersWordingIsNoProofOfAChange() {
    session.execute("CREATE TABLE t (s VARCHAR(9)) COLLATE utf8mb4_bin");
    String sql = "ALTER TABLE t ADD c INT";
    Fingerprint before = take(sql);
    String dumped = Catalog.showCreate(session, new TableName(schema, "t"));
    session.execute("DROP TABLE t");
    session.execute(dumped);
    Fingerprint loaded = take(sql);
    assertThat(loaded.definitions()).isNotEqualTo(before.definitions());

    assertThat(
            before.compare(
                new Fingerprint("other", loaded.serverVersion(), false, loaded.objects())))
        .isEqualTo(NOT_APPLIED);
    session.execute(sql);
    assertThat(before.compare(new Fingerprint("other", "99.0.0", false, take(sql).objects())))
        .isEqualTo(UNKNOWN);
  }

  private void assertTold(String sql) {
    Fingerprint before = Json.read(Json.write(take(sql)), Fingerprint.class);
    assertThat(before.compare(take(sql))).as("before %s", sql).isEqualTo(NOT_APPLIED);
    session.execute(sql);
    assertThat(before.compare(take(sql))).as("after %s", sql).isEqualTo(APPLIED);
  }

  private Fingerprint.Verdict unrun(String sql) {
    return take(sql).compare(take(sql));
  }

  private Fingerprint take(String sql) {
    return take(session, sql);
  }

  private Fingerprint take(TargetSession through, String sql) {
    return Fingerprint.take(through, Statements.parse(schema, sql));
  }

  private static OptionalLong tableId(TargetSession session, TableName table) {
    return InnoDbTable.find(session, table).stream().mapToLong(InnoDbTable::id).max();
  }
}
