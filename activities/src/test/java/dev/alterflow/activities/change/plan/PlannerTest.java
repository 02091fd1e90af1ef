package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.WorkingSchemas;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.catalog.Definitions;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Warning;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final JobOptions REPLICA_SAFE = JobOptions.builder().replicaSafe(true).build();
  private static final JobOptions FAST = JobOptions.builder().replicaSafe(false).build();
  private static final JobOptions NATIVE = JobOptions.builder().strategy(Strategy.NATIVE).build();
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR(9), KEY by_a (a)) STATS_AUTO_RECALC=0";
  private static final String FILL = "INSERT INTO t (id) SELECT n FROM util.seq WHERE n <= 5001";
  private static final String WIDEN = "ALTER TABLE t MODIFY a BIGINT";

  private final Workbench bench = new Workbench();

  @AfterEach
  void leavesNoClone() {
    try (bench) {
      assertThat(bench.workingSchemas()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DIRECT   | ALTER TABLE t RENAME u",
        "INSTANT  | ALTER TABLE t ADD b INT, RENAME TO u",
        "INSTANT  | ALTER TABLE t ADD b INT, LOCK=EXCLUSIVE",
        "METADATA | DROP INDEX by_a ON t",
        "METADATA | ALTER TABLE t MODIFY s VARCHAR(20), RENAME INDEX by_a TO x, RENAME u",
        "INPLACE  | CREATE INDEX by_s ON t (s)",
        "INPLACE  | ALTER TABLE t FORCE",
        "INPLACE  | ALTER TABLE t MODIFY a INT NOT NULL",
        "INPLACE  | ALTER TABLE t DROP INDEX by_a, ADD INDEX other (a)",
        "INPLACE  | ALTER TABLE t ADD b INT, ALGORITHM=INPLACE",
        "BLOCKING | ALTER TABLE t MODIFY a BIGINT, LOCK=NONE",
        "BLOCKING | ALTER TABLE t ENGINE=MyISAM",
        "BLOCKING | ALTER TABLE t ORDER BY s, a",
        "BLOCKING | ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES t (id)",
        "BLOCKING | ALTER TABLE t PARTITION BY HASH (id) PARTITIONS 2",
        "METADATA | SET foreign_key_checks = 0; ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES p (id)"
      })
  void takesTheCheapestMethodAndForeseesItsResult(Method method, String sql) {
    bench.run(TABLE);
    Plan plan = bench.plan(sql, REPLICA_SAFE);
    assertThat(plan.method()).isEqualTo(method);
    assertThat(((Plan.Native) plan).bounded()).isEqualTo(method == Method.BLOCKING);
    assertThat(requireNonNull(plan.before()).text()).isEqualTo(bench.definition("t"));
    bench.carryOut(sql, plan);
    TableDefinition after = requireNonNull(plan.after());
    assertThat(after.text()).isEqualTo(bench.definition(after.name().name()));
    assertThat(Json.read(Json.write(plan), Plan.class)).isEqualTo(plan);
  }

  @Test
  void seesARebuildInASharedTablespace() {
    bench.run(TABLE + " TABLESPACE innodb_system");
    assertThat(bench.plan("ALTER TABLE t FORCE").method()).isEqualTo(Method.INPLACE);
    assertThat(bench.plan("DROP INDEX by_a ON t").method()).isEqualTo(Method.METADATA);
  }

  @Test
  void countsATableThatItsStatisticsCallEmpty() {
    bench.run(TABLE, FILL);
    String index = "ALTER TABLE t ADD KEY (s)";
    assertThat(bench.plan(index, FAST).method()).isEqualTo(Method.INPLACE);
    assertThat(bench.plan(index, REPLICA_SAFE).method()).isEqualTo(Method.COPY);
    Plan copy = bench.plan(WIDEN);
    assertThat(copy.method()).isEqualTo(Method.COPY);
    assertThat(copy.revertible()).isTrue();
    assertThat(copy.summary().rowsEstimated()).isGreaterThan(5000);
    Plan blocking = bench.plan(WIDEN, NATIVE);
    assertThat(blocking.method()).isEqualTo(Method.BLOCKING);
    assertThat(((Plan.Native) blocking).bounded()).isFalse();
    assertThat(blocking.summary().warnings())
        .extracting(Warning::code)
        .containsExactly("BLOCKS_WRITES");
  }

  @Test
  void stepsPastMethodsThatGaveWay() {
    bench.run(TABLE);
    String add = "ALTER TABLE t ADD b INT";
    assertThat(bench.plan(add, FAST, Method.INSTANT).method()).isEqualTo(Method.INPLACE);
    assertThat(bench.plan(add, FAST, Method.INSTANT, Method.INPLACE).method())
        .isEqualTo(Method.BLOCKING);
    assertThat(bench.plan(WIDEN, FAST, Method.BLOCKING).method()).isEqualTo(Method.COPY);
    assertThat(refusal(add + ", ALGORITHM=INSTANT", FAST, Method.INSTANT).code())
        .isEqualTo("MYSQL_ERROR");
    bench.run("ALTER TABLE t DROP PRIMARY KEY");
    assertThat(bench.plan(WIDEN, FAST, Method.BLOCKING).method()).isEqualTo(Method.BLOCKING);
  }

  @Test
  void copiesWhatAsksForACopy() {
    bench.run(TABLE);
    for (JobOptions options :
        List.of(
            Workbench.COPY,
            JobOptions.builder().cutOver(CutOverMode.MANUAL).build(),
            JobOptions.builder().maxRowsPerSecond(10L).build())) {
      assertThat(bench.plan("ALTER TABLE t ADD b INT", options).method()).isEqualTo(Method.COPY);
      assertThat(bench.plan("CREATE TABLE u (a INT)", options).method()).isEqualTo(Method.DIRECT);
    }
    assertThat(bench.plan("ALTER TABLE t ADD b INT, ALGORITHM=COPY").method())
        .isEqualTo(Method.COPY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE missing ADD b INT",
        "ALTER TABLE no_such_schema.t ADD b INT",
        "ALTER TABLE v ADD b INT",
        "ALTER TABLE t ADD b INT, RENAME TO child",
        "ALTER TABLE t ADD b INT, RENAME TO no_such_schema.t",
        "ALTER TABLE t DROP nothing",
        "ALTER TABLE t MODIFY id BIGINT",
        "ALTER TABLE t MODIFY a BIGINT, ALGORITHM=INPLACE",
        "ALTER TABLE t ADD KEY (s), ALGORITHM=INSTANT",
        "ALTER TABLE t ADD CONSTRAINT taken CHECK (a > 0)",
        "ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES missing (id)",
        "ALTER TABLE t DROP PARTITION p0",
        "ALTER TABLE child DROP t_id",
        "DROP INDEX t_id ON child"
      })
  void failsWithTheErrorOfTheRealStatement(String sql) {
    bench.run(
        TABLE,
        "CREATE VIEW v AS SELECT id FROM t",
        "CREATE TABLE child (t_id INT, b INT, FOREIGN KEY (t_id) REFERENCES t (id))",
        "CREATE TABLE rival (a INT, CONSTRAINT taken CHECK (a > 0))");
    Problem problem = refusal(sql, JobOptions.NONE);
    MySqlException real = bench.errorOf(sql).orElseThrow();
    assertThat(problem.code()).isEqualTo("MYSQL_ERROR");
    assertThat(problem.mysqlErrno()).isEqualTo(real.errno());
    assertThat(problem.message().replaceFirst("(?s) Both ends of a foreign key.*", ""))
        .isEqualTo(real.getMessage());
  }

  @Test
  void refusesWithTheCauseAndTheWayOut() {
    bench.run(
        TABLE, FILL, "CREATE TABLE p (id INT NOT NULL, UNIQUE (id), n INT, UNIQUE (n) INVISIBLE)");
    assertThat(refusal("ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES p (n)", FAST).message())
        .contains(bench.schema() + ".p", "foreign key", "foreign_key_checks = 0");
    assertThat(refusal("ALTER TABLE t ENGINE=MyISAM", FAST).message()).contains("MyISAM", "native");
    assertThat(refusal("ALTER TABLE t DROP id", FAST).code()).isEqualTo("UNSUPPORTED_TABLE");
    bench.run("ALTER TABLE t DROP PRIMARY KEY");
    assertThat(refusal(WIDEN, FAST).message()).contains("unique key", "strategy native");
    assertThat(refusal("ALTER TABLE t ADD KEY (s)", REPLICA_SAFE).message())
        .contains("replicaSafe to false");
    assertThat(refusal("ALTER TABLE t ADD b INT", Workbench.COPY).message())
        .endsWith("Without strategy copy, method instant would do");
  }

  @Test
  void plansForAChildWhoseParentWasConvertedFirst() {
    bench.run(
        "CREATE TABLE p (code VARCHAR(9) PRIMARY KEY) CHARSET latin1",
        "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9) NOT NULL DEFAULT 'x' COMMENT 'of p',"
            + " FOREIGN KEY (code) REFERENCES p (code)) CHARSET latin1");
    String unchecked = "SET foreign_key_checks = 0; ";
    String convert = unchecked + "ALTER TABLE %s CONVERT TO CHARACTER SET utf8mb4";

    for (String sql :
        List.of(
            convert.formatted("p"),
            unchecked + "ALTER TABLE t ADD a INT",
            unchecked + "ALTER TABLE p ADD a INT",
            convert.formatted("t"))) {
      bench.plan(sql, NATIVE);
      Plan plan = bench.plan(sql);
      bench.carryOut(sql, plan);
      TableDefinition after = requireNonNull(plan.after());
      assertThat(Definitions.withoutImpliedCollations(after.text()))
          .as(sql)
          .isEqualTo(Definitions.withoutImpliedCollations(bench.definition(after.name().name())));
    }
  }

  @Test
  void doesNotCopyWhereThatWouldChangeTheStopwordsThatMySqlKeeps() {
    String create = "CREATE TABLE %s (id INT PRIMARY KEY, a INT, body TEXT, FULLTEXT (body) %s)";
    bench.run(
        create.formatted("plain", ""),
        create.formatted("grams", "WITH PARSER ngram"),
        "SET innodb_ft_enable_stopword = OFF",
        create.formatted("t", ""),
        create.formatted("u", "WITH PARSER ngram"));
    for (String table : List.of("plain", "grams", "t", "u")) {
      bench.run("INSERT INTO " + table + " VALUES (1, 1, 'all about an old harbour')");
    }
    String index = "ALTER TABLE %s ADD KEY (a)";

    assertThat(bench.plan(index.formatted("plain"), Workbench.COPY).method())
        .isEqualTo(Method.COPY);
    assertThat(bench.plan(index.formatted("grams"), Workbench.COPY).method())
        .isEqualTo(Method.COPY);
    assertThat(refusal(index.formatted("t"), Workbench.COPY).code()).isEqualTo("UNSUPPORTED_TABLE");
    assertThat(refusal(index.formatted("u"), Workbench.COPY).message()).contains("stopwords");
    // MySQL's own rebuild gives the index the server's stopwords too.
    assertThat(bench.plan(WIDEN, Workbench.COPY).method()).isEqualTo(Method.COPY);
    assertThat(bench.plan(index.formatted("t") + ", ALGORITHM=COPY").method())
        .isEqualTo(Method.COPY);

    bench.run("CREATE TABLE words (value VARCHAR(30))");
    assertThat(refusal(index.formatted("plain"), Workbench.COPY).message())
        .contains(bench.schema() + ".words");
  }

  @Test
  void waitsForNoTransactionOnAParent() {
    bench.run(TABLE, "CREATE TABLE p (id INT PRIMARY KEY)");
    bench.run("BEGIN", "INSERT INTO p VALUES (1)", "INSERT INTO t (id) VALUES (1)");
    String sql = "ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES `%s`.p (id)";
    Plan plan = bench.plan(sql.formatted(bench.schema()));
    bench.run("ROLLBACK");
    assertThat(requireNonNull(plan.after()).text()).contains("REFERENCES `p` (`id`)");
  }

  @Test
  void neverCopiesACommandThatChangesRows() {
    bench.run(
        "CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE (id)"
            + " (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN (9000))",
        FILL,
        "CREATE TABLE other (id INT PRIMARY KEY)",
        "INSERT INTO other VALUES (3)");
    for (String command :
        List.of(
            "DROP PARTITION p0",
            "TRUNCATE PARTITION p0",
            "EXCHANGE PARTITION p0 WITH TABLE other",
            "DISCARD TABLESPACE")) {
      String sql = "ALTER TABLE t " + command;
      Plan plan = bench.plan(sql, REPLICA_SAFE);
      assertThat(plan.method()).as(sql).isEqualTo(Method.METADATA);
      assertThat(plan.summary().warnings()).hasSize(command.startsWith("EXCHANGE") ? 0 : 1);
      assertThat(refusal(sql, Workbench.COPY).code()).isEqualTo("UNSUPPORTED_TABLE");
    }
    assertThat(bench.root().one("SELECT COUNT(*) FROM other").number(0)).isEqualTo(1);
    assertThat(
            bench
                .plan("ALTER TABLE t ADD PARTITION (PARTITION p2 VALUES LESS THAN MAXVALUE)")
                .method())
        .isEqualTo(Method.METADATA);
    assertThat(
            bench
                .plan(
                    "ALTER TABLE t REORGANIZE PARTITION p0, p1 INTO (PARTITION p VALUES LESS THAN (9000))")
                .method())
        .isEqualTo(Method.COPY);
    assertThat(bench.plan("ALTER TABLE t OPTIMIZE PARTITION p0").method()).isEqualTo(Method.COPY);
  }

  @Test
  void keepsTheInstantsOfTheRepeatedHour() {
    bench.run("CREATE TABLE t (id INT PRIMARY KEY, a INT, at TIMESTAMP NULL, local DATETIME)");
    bench
        .root()
        .execute(
            "INSERT INTO t (id, at) VALUES (1, '2023-10-29 00:30:00'), (2, '2023-10-29 01:30:00')");
    String inBerlin = "SET time_zone = 'Europe/Berlin'; ";
    for (JobOptions options : List.of(JobOptions.NONE, NATIVE)) {
      assertThat(((Plan.Native) bench.plan(inBerlin + WIDEN, options)).timeZone())
          .isEqualTo(SessionSettings.UTC);
    }
    bench.carryOut(WIDEN, bench.plan(inBerlin + WIDEN));
    assertThat(bench.root().one("SELECT COUNT(DISTINCT at) FROM t").number(0)).isEqualTo(2);
    for (String local :
        List.of(", MODIFY local TIMESTAMP NULL", ", ALTER at SET DEFAULT '2020-01-01 00:00:00'")) {
      assertThat(bench.plan(inBerlin + "ALTER TABLE t MODIFY a INT" + local).method())
          .isEqualTo(Method.COPY);
    }
  }

  @Test
  void doesNotCopyUnaskedWhereTheAlgorithmsPadDifferently() {
    bench.run("CREATE TABLE t (id INT PRIMARY KEY, c CHAR(4) CHARSET latin1)", FILL);
    String sql = "ALTER TABLE t MODIFY c BINARY(4), ADD KEY (id)";
    assertThat(bench.plan(sql, FAST).method()).isEqualTo(Method.INPLACE);
    assertThat(refusal(sql, REPLICA_SAFE).message()).contains("zero bytes");
    assertThat(bench.plan(sql + ", ALGORITHM=COPY", REPLICA_SAFE).method()).isEqualTo(Method.COPY);
  }

  @Test
  void leavesOtherEnginesToMySql() {
    bench.run(TABLE + " ENGINE=MyISAM", "CREATE TABLE m (id INT) ENGINE=MERGE");
    String convert = "ALTER TABLE t ENGINE=InnoDB";
    assertThat(bench.plan(convert).method()).isEqualTo(Method.BLOCKING);
    bench.run(FILL);
    assertThat(refusal(convert, FAST).message()).contains("MyISAM", "strategy native");
    assertThat(refusal("ALTER TABLE m ADD a INT", FAST).message()).contains("strategy native");
    assertThat(bench.plan("ALTER TABLE m ADD a INT", NATIVE).method()).isEqualTo(Method.BLOCKING);
  }

  @Test
  void readsNamesAsTheStatementsSqlModeDoes() {
    bench.run(TABLE, "CREATE TABLE `p``'.x` (id INT PRIMARY KEY)");
    String sql =
        """
        SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
        ALTER TABLE t COMMENT 'REFERENCES a.b \\', ADD FOREIGN KEY (a) REFERENCES "%s"."p`'.x" (id)
        """
            .formatted(bench.schema());
    Plan plan = bench.plan(sql);
    bench.carryOut(sql, plan);
    assertThat(requireNonNull(plan.after()).text()).isEqualTo(bench.definition("t"));
  }

  @Test
  void setsAsideOnlyWhatCanComeBack() {
    bench.run(
        TABLE,
        "CREATE TABLE numbered (a INT CHECK (a > 0))",
        "CREATE TABLE named (a INT, CONSTRAINT positive CHECK (a > 0))",
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE c (id INT, FOREIGN KEY (id) REFERENCES p (id))",
        "CREATE VIEW v AS SELECT 1");
    assertThat(((Plan.SetAside) bench.plan("DROP TABLE IF EXISTS t, missing, numbered")).tables())
        .containsExactly(bench.table("t"), bench.table("numbered"));
    assertThat(List.of("TRUNCATE numbered", "DROP TABLE named", "DROP TABLE p, c", "TRUNCATE c"))
        .allMatch(sql -> bench.plan(sql).revertible());
    for (String sql :
        List.of(
            "DROP TABLE t, missing", "DROP TABLE t, t", "DROP TABLE t, v", "TRUNCATE missing")) {
      Plan plan = bench.plan(sql);
      assertThat(plan).as(sql).isInstanceOf(Plan.Native.class);
      assertThat(plan.revertible()).isFalse();
    }
    assertThat(bench.plan("DROP TABLE t, v").summary().warnings())
        .extracting(Warning::code)
        .containsExactly("DESTROYS_DATA");
  }

  @Test
  void clearsAwayTheClonesOfAnEarlierAttempt() {
    String scratch = WorkingSchemas.clonePrefix(bench.mark()) + "0_";
    bench.run(TABLE, "CREATE DATABASE " + scratch, "CREATE TABLE " + scratch + ".t (a INT)");
    assertThat(bench.plan("ALTER TABLE t DROP s").summary().warnings())
        .extracting(Warning::code)
        .containsExactly("DESTROYS_DATA");
  }

  private Problem refusal(String sql, JobOptions options, Method... ruledOut) {
    AlterflowException refusal =
        catchThrowableOfType(AlterflowException.class, () -> bench.plan(sql, options, ruledOut));
    assertThat(refusal).as(sql).isNotNull();
    return refusal.problem();
  }
}
