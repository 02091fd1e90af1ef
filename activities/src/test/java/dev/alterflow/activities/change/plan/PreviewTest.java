package dev.alterflow.activities.change.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Plan;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PreviewTest {
  private final Workbench bench = new Workbench();

  @Test
  void listsTheParentsAndChildrenThatAStatementLocks() {
    bench.run(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE m (id INT PRIMARY KEY, n INT, FOREIGN KEY (id) REFERENCES p (id))");
    List<Statement> script =
        bench.read(
            "ALTER TABLE p FORCE; CREATE TABLE c (id INT, FOREIGN KEY (id) REFERENCES m (id));"
                + " ALTER TABLE m MODIFY n BIGINT");

    assertThat(Preview.plan(bench.target(), List.of(), script, Workbench.COPY))
        .extracting(plan -> plan.relatedTables().stream().map(NamedObject::name).toList())
        .containsExactly(List.of("m"), List.of("m"), List.of("c", "p"));
  }

  @AfterEach
  void leavesNoClone() {
    try (bench) {
      assertThat(Schemas.startingWith(bench.root(), "_af_0_")).isEmpty();
    }
  }

  @Test
  void plansEachStatementOnTheResultOfThoseBefore() {
    bench.run(
        "CREATE TABLE big (id INT PRIMARY KEY, a INT)",
        "INSERT INTO big SELECT n, n FROM util.seq WHERE n <= 6000");
    String before = bench.definition("big");
    List<Plan> plans =
        preview(
            """
            ALTER TABLE big ADD b INT;
            RENAME TABLE big TO moved;
            ALTER TABLE moved MODIFY b BIGINT;
            CREATE TABLE big LIKE moved;
            ALTER TABLE big MODIFY a BIGINT;
            TRUNCATE moved;
            ALTER TABLE moved MODIFY a BIGINT;
            DROP TABLE moved;
            """);
    assertThat(plans)
        .extracting(Plan::method)
        .containsExactly(
            "instant", "direct", "copy", "direct", "blocking", "direct", "blocking", "direct");
    assertThat(plans.get(0).before()).isEqualTo(before);
    assertThat(plans.get(2).rowsEstimated()).isGreaterThan(5000);
    assertThat(plans.get(3).after()).contains("CREATE TABLE `big`", "`b` bigint");
    assertThat(plans.get(7).revertible()).isTrue();
    assertThat(bench.definition("big")).isEqualTo(before);
    assertThat(bench.root().query("SHOW TABLES")).hasSize(1);
    assertThat(bench.root().one("SELECT COUNT(*) FROM big").number(0)).isEqualTo(6000);
  }

  @Test
  void followsSchemasViewsAndPrograms() {
    bench.run(
        "CREATE TABLE t (a INT)",
        "CREATE TRIGGER old BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1",
        "CREATE PROCEDURE p() SELECT 1");
    String script =
        """
        CREATE TRIGGER old BEFORE UPDATE ON t FOR EACH ROW SET NEW.a = 1;
        DROP TRIGGER old; DROP TRIGGER old; DROP TRIGGER IF EXISTS old;
        CREATE TRIGGER fresh BEFORE UPDATE ON missing FOR EACH ROW SET NEW.a = 1;
        CREATE PROCEDURE p() SELECT 2; DROP PROCEDURE p; DROP FUNCTION p;
        CREATE EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO SELECT 1;
        ALTER EVENT e RENAME TO f; DROP EVENT e; DROP EVENT f;
        CREATE VIEW v AS SELECT a FROM t; CREATE VIEW v AS SELECT 1;
        CREATE OR REPLACE VIEW v AS SELECT 2; CREATE VIEW w AS SELECT a FROM missing;
        CREATE TABLE v (a INT); DROP VIEW t; DROP VIEW v; DROP TABLE t, t;
        CREATE DATABASE %1$s; ALTER DATABASE COLLATE latin1_bin; CREATE TABLE latin (s TEXT);
        DROP DATABASE %1$s; ALTER TABLE t ADD b INT; CREATE DATABASE %1$s; DROP TABLE t
        """
            .formatted(bench.schema());
    assertAsMySql(script);
  }

  @Test
  void foreseesWhatMySqlDoesWithARandomScript() {
    long seed = Long.getLong("seed", 1);
    System.out.println("Seed " + seed);
    String other = MySqlServer.shared().newDatabase();
    RandomDdl random = new RandomDdl(seed, List.of(bench.schema(), other));
    // Some of the tables are real ones, and some come from the script.
    random.next(50).forEach(bench::errorOf);
    assertAsMySql(String.join(";\n", random.next(90)));
    WorkingSchemas.dropWithClones(bench.root(), other);
  }

  @Test
  void reachesNoRealRowThroughAMergeTable() {
    bench.run("CREATE TABLE t (a INT) ENGINE=MyISAM", "INSERT INTO t VALUES (1)");
    String script = "CREATE TABLE m (a INT) ENGINE=MERGE UNION=(%s.t); TRUNCATE m";
    assertThat(preview(script.formatted(bench.schema())))
        .extracting(Plan::error)
        .containsOnlyNulls();
    assertThat(bench.root().one("SELECT COUNT(*) FROM t").number(0)).isEqualTo(1);
  }

  @Test
  void sweepsOnlyWhatADeadPreviewLeft() {
    String dead = "_af_0_00000000000000aa_plan0_";
    String alive = "_af_0_00000000000000bb_plan0_";
    String filled = "_af_0_00000000000000cc_plan0_";
    String lookalike = "_af_0_mine";
    for (String schema : List.of(dead, alive, filled, lookalike)) {
      bench.run("CREATE DATABASE " + schema, "CREATE TABLE " + schema + ".t (a INT)");
    }
    bench.run(
        "INSERT INTO " + filled + ".t VALUES (1)", "DO GET_LOCK('_af_0_00000000000000bb', 0)");
    Preview.sweep(bench.session());
    List<String> left = Schemas.startingWith(bench.root(), "_af_0_");
    left.forEach(schema -> bench.run("DROP DATABASE " + schema));
    assertThat(left).containsExactlyInAnyOrder(alive, filled, lookalike);
  }

  private void assertAsMySql(String script) {
    List<Plan> plans = preview(script);
    List<Statement> statements = bench.read(script);
    for (int n = 0; n < plans.size(); n++) {
      Plan plan = plans.get(n);
      Integer errno = null;
      try {
        // With the schema gone there is no default database, but the statement fails all the same.
        bench.root().executeAs(Workbench.SETTINGS, statements.get(n).database(), plan.sql());
      } catch (MySqlException e) {
        errno = e.errno();
      }
      assertThat(plan.error() == null ? null : plan.error().mysqlErrno())
          .as("%s", plan)
          .isEqualTo(errno);
      assertThat(plan.error() == null).as("%s", plan).isEqualTo(errno == null);
      assertThat(plan.toString()).doesNotContain(Target.WORKING_PREFIX);
    }
  }

  private List<Plan> preview(String script) {
    return Preview.plan(bench.target(), List.of(), bench.read(script), JobOptions.NONE);
  }
}
