package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Stack;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs on a target whose settings are not MySQL's defaults. */
class ServerSettingsTest {
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";

  private static MySqlServer target;
  private static Stack stack;

  private final String database = target.newDatabase();

  @BeforeAll
  static void start() {
    target = MySqlServer.start("--log-slave-updates=OFF");
    stack = Stack.builder().mysql(target).metadata(MySqlServer.shared()).build();
  }

  @AfterAll
  static void stop() {
    stack.close();
    target.close();
  }

  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT, region INT)", "INSERT INTO t VALUES (1, 1, 7)");
  }

  @AfterEach
  void removeChannel() {
    stack.setFaultPoints(FaultPoints.NONE);
    asRoot("STOP REPLICA", "RESET REPLICA ALL");
  }

  @Test
  void aReadyCopyFailsWhenTheTargetStartsToReplicateWithoutLogging() {
    Job job =
        Checks.awaitState(stack, stack.submit(database, WIDEN, Options.MANUAL), JobState.READY);

    startChannel();

    assertThat(Checks.awaitFailure(stack, job, ErrorCode.UNSUPPORTED_SERVER))
        .contains("log_replica_updates");
  }

  @Test
  void theSwapNoticesAChannelThatCameAndWentJustBeforeItsLock() {
    stack.setFaultPoints(
        (id, point) -> {
          if (point.endsWith("before-lock")) {
            startChannel();
            asRoot("STOP REPLICA", "RESET REPLICA ALL");
          }
        });

    Job job = stack.submit(database, WIDEN, Options.COPY);

    assertThat(Checks.awaitFailure(stack, job, ErrorCode.UNSUPPORTED_SERVER))
        .contains("started or stopped");
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM t")).isEqualTo("1");
  }

  @Test
  void aRevertIsRefusedBesideAChannelAndHistogramsSurviveBothSwaps() {
    String histograms =
        "SELECT GROUP_CONCAT(column_name ORDER BY column_name) FROM information_schema.column_statistics"
            + " WHERE schema_name = DATABASE() AND table_name = 't'";
    run("ALTER TABLE t ADD z INT", "ANALYZE TABLE t UPDATE HISTOGRAM ON n, region");
    Job job = stack.finish(stack.submit(database, WIDEN, Options.COPY));
    assertThat(Checks.value(stack, database, histograms)).isEqualTo("region");
    run("ANALYZE TABLE t UPDATE HISTOGRAM ON z");

    startChannel();
    Checks.assertRefused(
        () -> stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR),
        ErrorCode.UNSUPPORTED_SERVER,
        "log_replica_updates");
    removeChannel();
    stack.finish(stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));

    assertThat(Checks.value(stack, database, histograms)).isEqualTo("n,region,z");
  }

  @Test
  void onlyACopyNeedsRowFormat() {
    asRoot("SET GLOBAL binlog_format = 'STATEMENT'");
    try {
      // Without a default database the job gets a new connection, which has the new format.
      stack.finish(stack.submit(null, "ALTER TABLE " + database + ".t ADD note TEXT"));
      Checks.awaitFailure(
          stack, stack.submit(database, WIDEN, Options.COPY), ErrorCode.UNSUPPORTED_SERVER);
    } finally {
      asRoot("SET GLOBAL binlog_format = 'ROW'");
    }
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }

  private static void startChannel() {
    asRoot(
        "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = "
            + MySqlServer.shared().port(),
        "START REPLICA SQL_THREAD");
  }

  private static void asRoot(String... statements) {
    try (TargetSession root = target.root()) {
      Stream.of(statements).forEach(root::execute);
    }
  }
}
