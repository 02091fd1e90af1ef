package dev.alterflow.activities.change.shadow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.plan.Workbench;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.Strategy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShadowTableTest {
  private static final JobOptions FAST_COPY =
      JobOptions.builder().strategy(Strategy.COPY).replicaSafe(false).build();

  private final Workbench bench = new Workbench();
  private final TargetSession session = bench.session();

  @AfterEach
  void close() {
    bench.close();
  }

  /** The last column holds the indexes that are built late. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "KEY z (a DESC), KEY y (s(3)) COMMENT 'it''s' INVISIBLE | ADD KEY x (b), ADD UNIQUE (s) | z y x",
        "KEY z (a), KEY f ((b + 1)), KEY y (s), FULLTEXT (s) | MODIFY a BIGINT | z y",
        "KEY z (a) | DROP PRIMARY KEY, ADD UNIQUE (b), ADD KEY old (id), ADD KEY y (s) | y",
        "KEY z (s), n INT AUTO_INCREMENT, KEY (n) | MODIFY a BIGINT |",
        "KEY z (a) | ADD f FLOAT DEFAULT 1.2345678 |",
        "g INT AS (a * 2), KEY (g) | MODIFY a BIGINT |",
        "CHECK (a > 0), CHECK (b > 0) | ADD CHECK (a < 9), RENAME TO u |",
        "CONSTRAINT t_chk_7 CHECK (a > 0) | ADD CHECK (a < 9) |",
        "CHECK (a > 0), CHECK (b > 0) | DROP CHECK t_chk_1 |",
        "CONSTRAINT m CHECK (a > 0) NOT ENFORCED, CHECK (b > 0), KEY z (a) | ADD CHECK (a < 9), RENAME TO a | z",
        "KEY z (a) | ADD CONSTRAINT named CHECK (a > 0) PARTITION BY HASH (id) PARTITIONS 2 | z",
        "c CHAR(2) COLLATE utf8mb4_bin, KEY z (c) | CONVERT TO CHARACTER SET latin1 | z"
      })
  void swapsInWhatMySqlsOwnAlterGivesAndBack(String items, String change, @Nullable String late) {
    String create =
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(9), " + items + ")";
    String sql = "ALTER TABLE t " + change;
    Statement statement = bench.statement(sql);
    TableName result = requireNonNull(statement.alteration()).result();
    bench.run(create, sql + (change.contains("PARTITION") ? "" : ", ALGORITHM=COPY"));
    String wanted = bench.definition(result.name());
    bench.run("DROP TABLE " + result.quoted(), create);
    String original = bench.definition("t");

    Plan.Copy plan = (Plan.Copy) bench.plan(sql, FAST_COPY);
    WorkingTables tables = new WorkingTables(bench.mark(), bench.table("t"), plan.sideSchemas());
    List<String> builds =
        ShadowTable.create(session, tables, statement, plan.before(), plan.after(), false);
    List<String> lacking = indexNames(plan.after());
    lacking.removeAll(indexNames(Catalog.table(session, tables.shadow()).orElseThrow()));
    assertThat(String.join(" ", lacking)).isEqualTo(requireNonNullElse(late, ""));
    assertThat(ShadowTable.remaining(session, tables, builds)).isEqualTo(builds);
    builds.forEach(build -> session.executeAs(statement.session(), null, build));
    assertThat(ShadowTable.remaining(session, tables, builds)).isEmpty();
    ShadowTable.requireAsPlanned(session, tables, plan.after());
    swap(tables, tables.shadow(), result);
    assertThat(bench.definition(result.name())).isEqualTo(wanted);

    WorkingTables revert = new WorkingTables(Workbench.newMark(), result, plan.sideSchemas());
    swap(revert, tables.kept(), tables.source());
    assertThat(bench.definition("t")).isEqualTo(original);
    revert.dropKept(session, 0);
    tables.dropIfEmpty(session);
    assertThat(bench.workingSchemas()).isEmpty();
    assertThat(bench.root().query("SHOW TABLES")).hasSize(1);
  }

  @Test
  void keepsWhatShowCreateTableLoses() {
    bench
        .root()
        .executeAs(
            new SessionSettings(
                "ALLOW_INVALID_DATES", Workbench.SETTINGS.timeZone(), true, null, null),
            bench.schema(),
            """
            CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, s VARCHAR(9), f FLOAT DEFAULT 1.2345678,
              b BINARY(2) DEFAULT 0xff00, d DATE DEFAULT '2020-02-31', z DATE DEFAULT '0000-00-00',
              CONSTRAINT t_chk_5 CHECK (s <> '😀é\\\\''x\\n')) AUTO_INCREMENT=50 ROW_FORMAT=COMPACT""");
    bench.run("INSERT INTO t (d, z) VALUES (NULL, NULL)");
    ShadowTable.createLike(session, bench.table("t"), bench.table("u"));
    assertThat(Catalog.showCreate(session, bench.table("u")))
        .isEqualTo(bench.definition("t").replace("`t`", "`u`").replace("t_chk", "u_chk"));
    assertThat(
            session.one("SELECT DEFAULT(f) + 0e0 FROM (SELECT 1) one LEFT JOIN u ON TRUE").text(0))
        .startsWith("1.234567");
    assertThat(bench.errorOf("INSERT INTO u (s, d, z) VALUES ('😀é\\\\''x\\n', NULL, NULL)"))
        .hasValueSatisfying(error -> assertThat(error).hasMessageContaining("u_chk_5"));
  }

  @Test
  void noticesAShadowThatIsNotAsPlanned() {
    bench.run("CREATE TABLE t (id INT PRIMARY KEY, a INT, KEY (a))");
    String sql = "ALTER TABLE t MODIFY a BIGINT";
    Plan.Copy plan = (Plan.Copy) bench.plan(sql, FAST_COPY);
    WorkingTables tables = new WorkingTables(bench.mark(), bench.table("t"), false);
    assertThat(
            ShadowTable.create(
                session, tables, bench.statement(sql), plan.before(), plan.after(), false))
        .hasSize(1);
    assertThatThrownBy(() -> ShadowTable.requireAsPlanned(session, tables, plan.after()))
        .hasMessageContaining("planned definition");
    bench.run("ALTER TABLE t ADD b INT");
    assertThatThrownBy(
            () ->
                ShadowTable.create(
                    session, tables, bench.statement(sql), plan.before(), plan.after(), false))
        .hasMessageContaining("changed after the job was planned");
  }

  @Test
  void dropsOnlyItsOwn() {
    WorkingTables tables = new WorkingTables(bench.mark(), bench.table("t"), true);
    assertThat(Json.read(Json.write(tables), WorkingTables.class)).isEqualTo(tables);
    tables.prepareKept(session);
    TableName stranger = new TableName(tables.kept().schema(), "stranger");
    for (TableName table : List.of(tables.kept(), tables.kept(1), tables.stash(), stranger)) {
      bench.run("CREATE TABLE " + table.quoted() + " (a INT)");
    }
    tables.dropScratch(session);
    assertThat(Catalog.exists(session, tables.kept())).isTrue();
    tables.dropKept(session, 2);
    assertThat(Catalog.exists(session, tables.kept())).isFalse();
    assertThat(bench.root().query("SHOW TABLES")).isEmpty();
    bench.run("DROP TABLE " + stranger.quoted());
    tables.dropKept(session, 2);
    assertThat(bench.workingSchemas()).isEmpty();
  }

  private void swap(WorkingTables tables, TableName incoming, TableName result) {
    tables.prepareKept(session);
    session.execute(
        "RENAME TABLE %s TO %s, %s TO %s"
            .formatted(
                tables.source().quoted(),
                tables.kept().quoted(),
                incoming.quoted(),
                result.quoted()));
    tables.dropScratch(session);
  }

  private static List<String> indexNames(TableDefinition table) {
    return new ArrayList<>(table.indexes().stream().map(Index::name).toList());
  }
}
