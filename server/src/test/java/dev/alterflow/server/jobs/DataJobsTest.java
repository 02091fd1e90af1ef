package dev.alterflow.server.jobs;

import static dev.alterflow.server.jobs.Checks.awaitFailure;
import static dev.alterflow.server.jobs.Checks.awaitState;
import static dev.alterflow.server.jobs.Checks.awaitWaiting;
import static dev.alterflow.server.jobs.Checks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Submission;
import dev.alterflow.api.WarningCode;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.testing.Stack;
import io.temporal.client.WorkflowClient;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Runs of statements on rows. */
class DataJobsTest {
  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @AfterEach
  void reset() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  @Test
  void aRunSharesItsConnectionAndRaisesNoVersion() {
    List<Job> jobs =
        stack.submitScript(
            database,
            """
            CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY, n INT);
            CREATE TABLE c (p INT, note TEXT, FOREIGN KEY (p) REFERENCES p (id));
            LOCK TABLES p WRITE; INSERT INTO p (n) VALUES (1), (2); UNLOCK TABLES;
            SET @first = LAST_INSERT_ID();
            SELECT * FROM util.seq;
            UPDATE p SET n = 2; SELECT ROW_COUNT() INTO @changed;
            SET foreign_key_checks = 0;
            INSERT INTO c VALUES (9, CONCAT(@first, ' é ', @changed, ' ', LAST_INSERT_ID()));
            """,
            JobOptions.NONE);
    assertThat(jobs).extracting(Job::type).containsExactly("create_table", "create_table", "data");
    Job done = stack.finish(jobs.get(2));
    assertThat(value("SELECT note FROM c")).isEqualTo("1 é 1 1");
    assertThat(done.schemaVersion()).isNull();
    Checks.assertRefused(
        () -> stack.jobs().revert(done.id(), JobOptions.NONE, Stack.ACTOR),
        ErrorCode.NOT_REVERTIBLE,
        "revert");
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply:before-commit", "apply:after-commit", "publish:after-version"})
  void takesEffectOnceThroughACrash(String point) {
    run("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (0)");
    AtomicBoolean crashed = new AtomicBoolean();
    stack.setFaultPoints(
        (id, reached) -> {
          if (reached.equals(point) && !crashed.getAndSet(true)) {
            throw new FaultPoints.Crash(point);
          }
        });
    stack.finish(stack.submit(database, "UPDATE t SET n = n + 1; UPDATE t SET n = n + 10"));
    assertThat(crashed).isTrue();
    assertThat(value("SELECT n FROM t")).isEqualTo("11");
  }

  @Test
  void aCancelAfterTheCommitStillEndsAsDoneAndEntersTheLedger() {
    run("CREATE TABLE t (n INT)");
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals("apply:after-commit")) {
            stack.jobs().act(id, JobAction.CANCEL, Stack.ACTOR);
            throw new FaultPoints.Crash(point);
          }
        });
    Job job = stack.finish(stack.submit(database, "INSERT INTO t VALUES (1)"));
    assertThat(
            value(
                "SELECT outcome->>'$.state' FROM _alterflow.job_outcome WHERE job_id = "
                    + job.id()))
        .isEqualTo("done");
  }

  @Test
  void anErrorOrACancelUndoesTheWholeRun() {
    run("CREATE TABLE t (n INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
    Job duplicate = stack.submit(database, "INSERT INTO t VALUES (3); INSERT INTO t VALUES (2)");
    assertThat(awaitFailure(stack, duplicate, ErrorCode.MYSQL_ERROR))
        .startsWith("Line 2 of the job: Duplicate");
    Job lateRow =
        stack.submit(
            database,
            "DELETE FROM t; SELECT IF(n < 5000, n, (SELECT n FROM util.seq)) FROM util.seq");
    assertThat(awaitFailure(stack, lateRow, ErrorCode.MYSQL_ERROR)).contains("more than 1 row");

    Job sleeping = stack.submit(database, "DELETE FROM t; DO SLEEP(600)");
    String running =
        "SELECT COUNT(*) FROM information_schema.processlist WHERE info = 'DO SLEEP(600)'";
    eventually("the job sleeps", () -> value(running).equals("1"));
    stack.act(sleeping, JobAction.CANCEL);
    awaitState(stack, sleeping, JobState.CANCELLED);
    assertThat(value("SELECT GROUP_CONCAT(n) FROM t")).isEqualTo("1,2");
  }

  @Test
  void aQueuedJobWhoseChunksTheMetadataForgotIsNotRetried() {
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0)");
    Job done = stack.finish(stack.submit(database, "UPDATE t SET n = 1"));
    Job ahead = stack.submit(database, "DELETE FROM t; DO SLEEP(600)");
    Job queued = stack.submit(database, "UPDATE /*+ BATCHED */ t SET n = n + 1");
    String mark = queued.workflowId().replace("ddl-", "_af_").replace('-', '_');
    run(
        """
        INSERT INTO _alterflow.job_control SET mark = '%s', job_id = %d, epoch = 1, ticket = 0,
          checkpoint = '{"complete": true, "rows": 1}'
        """
            .formatted(mark, queued.id()));
    stack.act(queued, JobAction.CANCEL);
    awaitState(stack, queued, JobState.CANCELLED);
    stack.act(ahead, JobAction.CANCEL);
    awaitState(stack, ahead, JobState.CANCELLED);
    // A new node sweeps the control rows of finished jobs at once.
    try (Node sweeping = stack.startNode(stack.settings(0, 0))) {
      Checks.eventually(
          "the sweep",
          () ->
              value("SELECT COUNT(*) FROM _alterflow.job_control WHERE job_id = " + done.id())
                  .equals("0"));
    }
    Checks.assertRefused(
        () -> stack.jobs().retry(queued.id(), Retry.UNCHANGED, Stack.ACTOR),
        ErrorCode.ILLEGAL_STATE,
        "has committed rows");
  }

  @Test
  void anInsertIdFromBeforeASchemaChangeIsNotTakenForZero() {
    run("CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY)", "CREATE TABLE c (p INT)");
    List<Job> jobs =
        stack.submitScript(
            database,
            """
            INSERT INTO p VALUES (); ALTER TABLE c ADD n INT;
            INSERT INTO c VALUES (9, 9); INSERT INTO c VALUES (LAST_INSERT_ID(), 1);
            """,
            JobOptions.NONE);
    assertThat(awaitFailure(stack, jobs.get(2), ErrorCode.NOT_DDL)).contains("LAST_INSERT_ID()");
    assertThat(value("SELECT COUNT(*) FROM c")).isEqualTo("0");
  }

  @Test
  void startsOverWhenARowIsLocked() {
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0), (2, 0)");
    Job job;
    try (TargetSession application = stack.connect(database)) {
      application.execute("BEGIN");
      application.execute("UPDATE t SET n = 10 WHERE id = 2");
      job = stack.submit(database, "UPDATE t SET n = n + 1 WHERE id = 1; UPDATE t SET n = n + 1");
      awaitWaiting(stack, job, "METADATA_LOCK");
      application.execute("COMMIT");
    }
    stack.finish(job);
    assertThat(value("SELECT GROUP_CONCAT(n) FROM t")).isEqualTo("2,11");
  }

  @Test
  void refusesWhatAViewOrATriggerLeadsTo() {
    run(
        "CREATE TABLE t (n INT)",
        "CREATE TABLE log (n INT) ENGINE = MyISAM",
        "CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW INSERT INTO log VALUES (1)",
        "CREATE VIEW jobs AS SELECT job_id FROM " + stack.metadataSchema() + ".ddl_job",
        "CREATE FUNCTION f() RETURNS INT READS SQL DATA RETURN (SELECT COUNT(*) FROM jobs)");
    awaitFailure(stack, stack.submit(database, "DO f()"), ErrorCode.PROTECTED_OBJECT);
    awaitFailure(
        stack, stack.submit(database, "INSERT INTO t VALUES (1)"), ErrorCode.UNSUPPORTED_TABLE);
    assertThat(value("SELECT COUNT(*) FROM log")).isEqualTo("0");
  }

  @Test
  void refusesARoutineThatItMayNotRead() {
    try (MySqlServer server = MySqlServer.start()) {
      try (TargetSession root = server.root()) {
        root.execute(
            "CREATE FUNCTION util.peek() RETURNS INT READS SQL DATA RETURN (SELECT COUNT(*) FROM mysql.user)");
        root.execute("REVOKE SHOW_ROUTINE, SELECT ON *.* FROM " + server.login().user());
        root.execute("GRANT SELECT ON `%`.* TO " + server.login().user());
      }
      try (Stack own = Stack.builder().mysql(server).build()) {
        assertThat(awaitFailure(own, own.submit("util", "DO peek()"), ErrorCode.PROTECTED_OBJECT))
            .contains("SHOW_ROUTINE");
      }
    }
  }

  @Test
  void keepsLiteralsAndRowValuesOutOfTheLogAndTheHistory() {
    run(
        "CREATE TABLE t (id VARCHAR(20) PRIMARY KEY, n VARCHAR(20) UNIQUE)",
        "INSERT INTO t VALUES ('private-1', 'a'), ('private-2', 'b')",
        "CREATE TRIGGER g BEFORE DELETE ON t FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1040, MESSAGE_TEXT = 'private-3'");
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    root.addAppender(log);
    List<Job> jobs;
    try {
      jobs =
          Stream.of(
                  "INSERT INTO t TABLE t",
                  "UPDATE /*+ BATCHED */ t SET n = 'private-4'",
                  "DELETE FROM t")
              .map(sql -> stack.submit(database, sql))
              .toList();
      assertThat(awaitFailure(stack, jobs.get(0), ErrorCode.MYSQL_ERROR)).contains("private-1");
      assertThat(awaitFailure(stack, jobs.get(1), ErrorCode.DUPLICATE_ROWS)).contains("private-4");
      Checks.awaitWaiting(stack, jobs.get(2), "TARGET_UNAVAILABLE");
      stack.await(stack.act(jobs.get(2), JobAction.CANCEL), JobState.CANCELLED);
    } finally {
      root.detachAppender(log);
    }
    // The appender adds to its list under this lock.
    synchronized (log) {
      assertThat(log.list)
          .map(ILoggingEvent::getFormattedMessage)
          .anyMatch(line -> line.contains("MySQL error 1040"))
          .noneMatch(line -> line.contains("private-"));
    }
    WorkflowClient temporal = Recording.client(stack);
    for (Job job : jobs) {
      assertThat(temporal.fetchHistory(job.workflowId()).getHistory().toString())
          .doesNotContain("private-");
    }
  }

  @Test
  void refusesAVariableThatATriggerWouldMissInALaterJob() {
    String trigger = "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.n = IFNULL(@n, 9)";
    String batched = "SET @N = 1; UPDATE /*+ BATCHED */ t SET n = 0";
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0)");
    Checks.assertRefused(
        () -> stack.submitScript(database, trigger + "; " + batched, JobOptions.NONE),
        ErrorCode.NOT_DDL,
        "@n");
    run(trigger);
    Checks.assertRefused(
        () -> stack.submitScript(database, batched, JobOptions.NONE), ErrorCode.NOT_DDL, "@n");
    String resetAfter = "SET @n = 1; DROP TABLE IF EXISTS u; UPDATE t SET n = 0; SET @n = NULL";
    Checks.assertRefused(
        () -> stack.submitScript(database, resetAfter, JobOptions.NONE), ErrorCode.NOT_DDL, "@n");

    String setAgain = "SET @n = 1; DROP TABLE IF EXISTS u; SET @n = 2; UPDATE t SET n = 0";
    stack.finish(stack.submitScript(database, setAgain, JobOptions.NONE).get(2));
    assertThat(value("SELECT n FROM t")).isEqualTo("2");
  }

  @Test
  void thePlanWarnsOfManyLockedRowsAndRunsNothing() {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
        "INSERT INTO t SELECT n, 0 FROM util.seq WHERE n <= 30000",
        "ANALYZE TABLE t");
    List<Plan> plans =
        stack
            .jobs()
            .plan(
                new Submission(
                    Stack.TARGET,
                    database,
                    """
                ALTER TABLE t ADD m INT; UPDATE t SET m = 1 WHERE id = 5; DELETE FROM t LIMIT 9;
                UPDATE /*+ BATCHED */ t SET m = n; UPDATE t SET m = 0 WHERE m IS NULL;
                TRUNCATE t; INSERT INTO t (id) VALUES (1); DROP TABLE IF EXISTS u; DELETE FROM u
                """,
                    null));
    assertThat(plans.get(1).warnings()).isEmpty();
    assertThat(plans.get(1).reason()).contains("cannot be reverted");
    assertThat(plans.get(2).method()).isEqualTo("batched");
    assertThat(plans.get(3).warnings())
        .singleElement()
        .matches(
            warning ->
                warning.is(WarningCode.LOCKS_MANY_ROWS) && warning.message().contains("BATCHED"));
    assertThat(plans.get(4).revertible()).isFalse();
    assertThat(plans.get(7).error().mysqlErrno()).isEqualTo(MySqlException.NO_SUCH_TABLE);
    assertThat(value("SELECT COUNT(*) FROM t")).isEqualTo("30000");
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }

  private String value(String query) {
    return Checks.value(stack, database, query);
  }
}
