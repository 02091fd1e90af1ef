package dev.alterflow.server.jobs;

import static dev.alterflow.server.jobs.Checks.assertRefused;
import static dev.alterflow.server.jobs.Checks.awaitFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Files as teams write them, with settings, maintenance statements or nothing at all. */
class MigrationFileTest {
  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @Test
  void aFileWithoutStatementsMakesNoJobs() {
    Submission file = new Submission(Stack.TARGET, database, "-- later\nSET NAMES utf8;", null);
    assertThat(stack.jobs().plan(file)).isEmpty();
    assertThat(stack.jobs().submit(file, "empty", Stack.ACTOR).jobs()).isEmpty();
  }

  @Test
  void settingsReachTheStatementsAfterThemAndNoOthers() {
    run(
        """
        SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;
        SET sql_log_bin = 0, SESSION lock_wait_timeout = 60 * 60, binlog_format = STATEMENT;
        SET @engine = @@default_storage_engine, default_storage_engine = MyISAM;
        SET sql_mode = 'ONLY_FULL_GROUP_BY,ANSI_QUOTES', group_concat_max_len = 1024 * 1024;
        SET @mode = REPLACE(@@sql_mode, 'ONLY_FULL_GROUP_BY', '');
        SET sql_mode = (SELECT TRIM(BOTH ',' FROM @mode));
        CREATE TABLE "old" (id INT);
        CREATE PROCEDURE p() DO 1;
        SET default_storage_engine = @engine, explicit_defaults_for_timestamp = OFF;
        CREATE TABLE young (at TIMESTAMP);
        """);
    run("CREATE TABLE later (at TIMESTAMP)");

    assertThat(
            value(
                "SELECT GROUP_CONCAT(table_name, ' ', engine, ' ', is_nullable ORDER BY table_name)"
                    + " FROM information_schema.tables JOIN information_schema.columns"
                    + " USING (table_schema, table_name) WHERE table_schema = DATABASE()"))
        .isEqualTo("later InnoDB YES,old MyISAM YES,young InnoDB NO");
    assertThat(
            value(
                "SELECT sql_mode FROM information_schema.routines WHERE routine_schema = DATABASE()"))
        .isEqualTo("ANSI_QUOTES");
  }

  @Test
  void aSettingThatMySqlRefusesStopsTheWholeScript() {
    for (String setting :
        List.of("no_such_variable = 1", "max_connections = 5", "default_storage_engine = 'none'")) {
      assertRefused(
          () -> run("CREATE TABLE t (id INT);\nSET " + setting),
          ErrorCode.INVALID_REQUEST,
          "line 2: MySQL refuses the setting");
    }
  }

  @Test
  void aCopyIsRefusedUnderASettingThatItWouldNotApply() {
    Checks.run(stack, database, "CREATE TABLE t (id INT PRIMARY KEY)");
    String alter = "ALTER TABLE t ADD third DOUBLE AS (id / 3) STORED;";
    List<Plan> plans =
        stack
            .jobs()
            .plan(
                new Submission(
                    Stack.TARGET,
                    database,
                    "SET @old = @@div_precision_increment, div_precision_increment = 9;"
                        + alter
                        + "SET div_precision_increment = @old; ALTER TABLE t FORCE",
                    JobOptions.builder().strategy(Strategy.COPY).build()));
    assertThat(plans.get(0).error().code()).isEqualTo("UNSUPPORTED_TABLE");
    assertThat(plans.get(1).method()).isEqualTo("copy");
  }

  @Test
  void optimizeRebuildsAndAnalyzeLeavesARevertPossible() {
    Checks.run(
        stack,
        database,
        "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
        "INSERT INTO t VALUES (1, 1)");
    JobOptions copy = JobOptions.builder().strategy(Strategy.COPY).build();
    Job rebuild = stack.finish(stack.submit(database, "OPTIMIZE TABLE t", copy));
    run("ANALYZE TABLE t; ANALYZE TABLE t UPDATE HISTOGRAM ON n");

    assertThat(rebuild.method()).isEqualTo("copy");
    assertThat(stack.jobs().get(rebuild.id()).revertibleUntil()).isNotNull();
    assertThat(
            value(
                "SELECT column_name FROM information_schema.column_statistics"
                    + " WHERE schema_name = DATABASE() AND table_name = 't'"))
        .isEqualTo("n");
    assertThat(
            awaitFailure(
                stack, stack.submit(database, "ANALYZE TABLE gone"), ErrorCode.MYSQL_ERROR))
        .contains("doesn't exist");
  }

  private void run(String script) {
    stack.submitScript(database, script, JobOptions.NONE).forEach(stack::finish);
  }

  private String value(String query) {
    return Checks.value(stack, database, query);
  }
}
