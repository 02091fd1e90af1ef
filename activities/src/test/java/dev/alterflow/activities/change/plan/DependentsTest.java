package dev.alterflow.activities.change.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Plan;
import dev.alterflow.api.WarningCode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A plan names each view and trigger that the change breaks, and no other. */
class DependentsTest {
  private final Workbench bench = new Workbench();
  private final String other = MySqlServer.shared().newDatabase();

  @BeforeEach
  void createTables() {
    bench.run(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, day INT)",
        "CREATE TABLE u (id INT PRIMARY KEY, a INT)",
        "CREATE TABLE fired (id INT)");
  }

  @AfterEach
  void dropSchemas() {
    try (bench) {
      WorkingSchemas.dropWithClones(bench.root(), other);
    }
  }

  @Test
  void warnsOfExactlyTheViewsThatMySqlThenRefuses() {
    List<String> queries =
        List.of(
            "SELECT a FROM t",
            "SELECT * FROM t",
            "SELECT x.* FROM u JOIN t x USING (id)",
            "SELECT u.a FROM u JOIN t USING (id)",
            "SELECT t.a FROM u t, t u",
            "SELECT u.A FROM u t, t u",
            "SELECT id AS a, 'a' AS b, COUNT(*) AS n FROM t GROUP BY id",
            "SELECT id FROM t WHERE id IN (SELECT a FROM u)",
            "SELECT id FROM t WHERE EXISTS (SELECT 1 FROM fired WHERE id = a)",
            "SELECT a FROM u UNION SELECT id FROM t",
            "SELECT d.b FROM (SELECT a AS b FROM t) d",
            "WITH c AS (SELECT a FROM u) SELECT c.a FROM c JOIN t ON t.id = c.a",
            "WITH c AS (SELECT a FROM t) SELECT * FROM c",
            "SELECT u.id FROM (u LEFT JOIN fired ON u.id = fired.id), t WHERE t.a > 0");
    List<String> views =
        IntStream.range(0, queries.size())
            .mapToObj(n -> "CREATE VIEW v" + n + " AS " + queries.get(n))
            .toList();
    String change = "ALTER TABLE t RENAME COLUMN a TO z";

    List<String> fromScript = broken(String.join(";", views) + ";" + change);
    views.forEach(bench::run);
    List<String> fromCatalogue = broken(change);

    bench.run(change);
    List<String> refused =
        IntStream.range(0, queries.size())
            .mapToObj(n -> "v" + n)
            .filter(view -> bench.errorOf("DO (SELECT COUNT(*) FROM " + view + ")").isPresent())
            .toList();
    assertThat(refused).hasSize(8);
    assertThat(fromScript).containsExactlyInAnyOrderElementsOf(refused);
    assertThat(fromCatalogue).containsExactlyInAnyOrderElementsOf(refused);
  }

  @Test
  void warnsOfTheTriggersThatNameTheColumn() {
    bench.run(
        "CREATE TRIGGER own BEFORE INSERT ON t FOR EACH ROW SET @x = 'it''s', NEW.A = 1",
        "CREATE TRIGGER namesake BEFORE INSERT ON u FOR EACH ROW UPDATE t SET day = NEW.a");
    Map.of(
            "inserts", "INSERT INTO t (id, a) VALUES (NEW.id, 1)",
            "upserts", "INSERT INTO t (id) SELECT id FROM fired ON DUPLICATE KEY UPDATE a = 1",
            "deletes", "DELETE FROM t WHERE a = NEW.id",
            "assigns", "BEGIN DECLARE a INT; UPDATE t SET a = 1; END",
            "selects", "IF (SELECT MAX(x.a) FROM t AS x) > 0 THEN SET @x = 1; END IF",
            "variable", "BEGIN DECLARE b, a INT; SELECT id INTO a FROM t WHERE id = a; END",
            "elsewhere", "BEGIN DELETE FROM t; UPDATE u SET a = 1; END",
            "copies", "INSERT INTO u (id, a) SELECT id, NOW() + INTERVAL 1 DAY FROM t")
        .forEach(
            (name, body) ->
                bench.run(
                    "CREATE TRIGGER " + name + " AFTER INSERT ON fired FOR EACH ROW " + body));

    assertThat(broken("ALTER TABLE t DROP a"))
        .containsExactlyInAnyOrder("own", "inserts", "upserts", "deletes", "assigns", "selects");
    assertThat(broken("ALTER TABLE t CHANGE day night INT")).containsExactly("namesake");
    assertThat(broken("ALTER TABLE t CHANGE a A INT")).isEmpty();
  }

  @Test
  void warnsAcrossSchemasOfTablesAndViewsThatGo() {
    String here = bench.schema();
    bench.run(
        "CREATE VIEW near AS SELECT a FROM t",
        "CREATE VIEW %s.far AS SELECT a FROM %s.near".formatted(other, here),
        "CREATE TABLE %s.t (id INT)".formatted(other),
        "CREATE TRIGGER %1$s.remote AFTER INSERT ON %1$s.t FOR EACH ROW DELETE FROM %2$s.u"
            .formatted(other, here),
        "CREATE TRIGGER own BEFORE INSERT ON u FOR EACH ROW SET NEW.a = (SELECT MAX(a) FROM u)");

    assertThat(broken("DROP TABLE t")).containsExactly("near");
    assertThat(broken("DROP TABLE u")).containsExactly("remote");
    assertThat(broken("DROP TABLE " + other + ".t")).isEmpty();
    assertThat(broken("DROP VIEW near")).containsExactly("far");
    assertThat(broken("DROP VIEW near, " + other + ".far")).isEmpty();
    assertThat(broken("RENAME TABLE u TO w")).containsExactlyInAnyOrder("own", "remote");
    assertThat(broken("ALTER TABLE t RENAME TO w")).containsExactly("near");
    assertThat(broken("DROP DATABASE " + here)).containsExactlyInAnyOrder("far", "remote");
    assertThat(broken("CREATE TABLE w LIKE t; RENAME TABLE t TO old, w TO t")).isEmpty();
    assertThat(broken("RENAME TABLE t TO old, fired TO t")).containsExactly("near");
  }

  @Test
  void followsWhatTheScriptDidBefore() {
    bench.run(
        "CREATE VIEW v AS SELECT a FROM t",
        "CREATE TRIGGER own BEFORE INSERT ON u FOR EACH ROW SET NEW.a = 1");

    assertThat(broken("CREATE OR REPLACE VIEW v AS SELECT id FROM t; ALTER TABLE t DROP a"))
        .isEmpty();
    assertThat(broken("DROP VIEW v; DROP TABLE t")).isEmpty();
    assertThat(broken("RENAME TABLE v TO w; DROP TABLE t")).containsExactly("w");
    assertThat(broken("DROP TRIGGER own; ALTER TABLE u DROP a")).isEmpty();
    assertThat(broken("RENAME TABLE u TO w; ALTER TABLE w DROP a")).containsExactly("own");
    assertThat(
            broken(
                "CREATE TRIGGER fresh BEFORE UPDATE ON t FOR EACH ROW SET @x = OLD.day; ALTER TABLE t DROP day"))
        .containsExactly("fresh");
  }

  /** Returns the names of the views and triggers that the last statement is said to break. */
  private List<String> broken(String script) {
    List<Plan> plans = Preview.plan(bench.target(), List.of(), bench.read(script), JobOptions.NONE);
    assertThat(plans).extracting(Plan::error).containsOnlyNulls();
    return plans.get(plans.size() - 1).warnings().stream()
        .filter(warning -> warning.is(WarningCode.BREAKS_DEPENDENT))
        .map(warning -> warning.message().replaceFirst("\\w+ \\w+\\.(\\w+) .*", "$1"))
        .toList();
  }
}
