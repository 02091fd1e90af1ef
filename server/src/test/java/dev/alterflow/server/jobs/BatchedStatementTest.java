package dev.alterflow.server.jobs;

import static dev.alterflow.server.jobs.Checks.awaitFailure;
import static dev.alterflow.server.jobs.Checks.awaitState;
import static dev.alterflow.server.jobs.Checks.awaitWaiting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.OnError;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Progress;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Submission;
import dev.alterflow.api.Warning;
import dev.alterflow.server.testing.Stack;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** UPDATE and DELETE with the hint BATCHED. */
class BatchedStatementTest {
  private static final String COUNT_UP = "UPDATE /*+ BATCHED */ t SET n = n + 1";
  private static final JobOptions SMALL_CHUNKS = JobOptions.builder().batchSize(100).build();

  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @AfterEach
  void reset() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  @Test
  void eachRowGetsItOnceThroughCrashesOnBothSidesOfACommit() {
    fill();
    AtomicInteger commits = new AtomicInteger();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.matches("rebuild:.*-commit")
              && Set.of(3, 7, 12).contains(commits.incrementAndGet())) {
            throw new FaultPoints.Crash(point);
          }
        });
    Job job = stack.finish(stack.submit(database, COUNT_UP, SMALL_CHUNKS));
    assertThat(value("SELECT COUNT(*) FROM t WHERE n = 1")).isEqualTo("1000");
    assertThat(job.type()).isEqualTo("batched_data");
    assertThat(job.schemaVersion()).isNull();
    assertThat(job.progress()).isEqualTo(new Progress(1000, 1000, 100, 0, null, 1000L));
  }

  @Test
  void givesWhatTheSingleStatementsGive() {
    String twin = stack.mysql().newDatabase();
    String[] tables = {
      "CREATE TABLE t (a VARCHAR(9), b INT, n INT, KEY (n), PRIMARY KEY (a, b DESC)) PARTITION BY KEY (b) PARTITIONS 2",
      "INSERT INTO t SELECT n % 7, n, n % 5 FROM util.seq WHERE n <= 500",
      "CREATE TABLE u (b INT PRIMARY KEY, m INT)",
      "INSERT INTO u SELECT n * 2, n FROM util.seq WHERE n <= 200"
    };
    String[] statements = {
      "UPDATE /*+ BATCHED */ t SET n = n + 1 WHERE n = 1 OR b < 40 -- last\n OR b > 490",
      "UPDATE /*+ NO_ICP(x) batched */ IGNORE t AS x JOIN u USING (b) SET x.n = n + m, n = n * 2",
      "DELETE /*+ BATCHED */ x FROM t x LEFT JOIN u ON u.b = x.b WHERE m IS NULL AND x.b % 3 = 0",
      "DELETE /*+ BATCHED */ FROM t.* USING t, u WHERE t.b = u.b AND m % 9 = 0",
      "DELETE /*+ BATCHED */ FROM t y PARTITION (p0) /*!80000 WHERE y.b IN (SELECT m FROM u) */"
    };
    run(tables);
    Checks.run(stack, twin, tables);
    Checks.run(stack, twin, statements);
    stack.submitScript(database, String.join(";", statements), SMALL_CHUNKS).forEach(stack::finish);
    assertThat(value("SELECT GROUP_CONCAT(n ORDER BY b) FROM t"))
        .isEqualTo(Checks.value(stack, twin, "SELECT GROUP_CONCAT(n ORDER BY b) FROM t"));
  }

  @Test
  void walksATimestampKeyThroughTheHourThatRepeats() {
    run(
        "CREATE TABLE t (at TIMESTAMP(1), i INT, n INT DEFAULT 0, local TEXT, PRIMARY KEY (at, i))",
        "SET time_zone = '+00:00'",
        "INSERT INTO t (at, i) SELECT '2024-10-26 23:00:00.5' + INTERVAL n DIV 2 * 10 MINUTE, n FROM util.seq WHERE n <= 60");
    JobOptions options = JobOptions.builder().batchSize(3).timeZone("Europe/Berlin").build();
    stack.finish(stack.submit(database, COUNT_UP + ", local = at", options));
    assertThat(value("SELECT COUNT(*) FROM t WHERE n = 1")).isEqualTo("60");
    assertThat(value("SELECT local FROM t WHERE i = 1")).isEqualTo("2024-10-27 01:00:00.5");
  }

  @Test
  void holdsNoRowWhileItWaitsForOne() {
    fill();
    Job job;
    try (TargetSession application = stack.connect(database)) {
      application.execute("BEGIN");
      application.execute("UPDATE t SET n = n + 10 WHERE id = 150");
      job = stack.submit(database, COUNT_UP);
      awaitWaiting(stack, job, "LOCK_WAIT");
      application.execute("UPDATE t SET n = n + 10 WHERE id = 140");
      application.execute("COMMIT");
    }
    stack.finish(job);
    assertThat(value("SELECT COUNT(*) FROM t WHERE n = IF(id IN (140, 150), 11, 1)"))
        .isEqualTo("1000");
  }

  @Test
  void pausesForARowThatDoesNotFitAndSaysHowFarACancelledJobCame() {
    fill();
    run("UPDATE t SET n = 127 WHERE id IN (250, 550)");
    Job job =
        stack.submit(
            database, COUNT_UP, JobOptions.builder().batchSize(100).onError(OnError.PAUSE).build());
    assertThat(awaitState(stack, job, JobState.PAUSED).error().code())
        .isEqualTo("DATA_DOES_NOT_FIT");
    run("UPDATE t SET n = 0 WHERE id = 250");
    stack.act(job, JobAction.RESUME);
    awaitState(stack, job, JobState.PAUSED);
    stack.act(job, JobAction.CANCEL);
    Warning warning = awaitState(stack, job, JobState.CANCELLED).warnings().get(0);
    String changed = value("SELECT COUNT(*) FROM t WHERE n = 1");
    assertThat(Integer.parseInt(changed)).isBetween(450, 549);
    assertThat(warning.code()).isEqualTo("PARTLY_APPLIED");
    assertThat(warning.message()).contains("id = " + changed + ",");
    Checks.assertRefused(
        () -> stack.jobs().retry(job.id(), Retry.UNCHANGED, Stack.ACTOR),
        ErrorCode.ILLEGAL_STATE,
        "twice");
  }

  @Test
  void obeysARateLimitThatChanges() {
    fill();
    Job job = stack.submit(database, COUNT_UP, Options.slowly(2));
    stack.awaitCopied(job, 2);
    stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
    stack.finish(job);
    assertThat(value("SELECT COUNT(*) FROM t WHERE n = 1")).isEqualTo("1000");
  }

  @Test
  void refusesWhatCouldMoveARowOrSeeAnEarlierChunk() {
    fill();
    run(
        "CREATE TABLE keyless (n INT)",
        "CREATE TABLE made (n INT, a INT AS (n + 1) STORED, b INT AS (a + 1) STORED PRIMARY KEY)",
        "CREATE TABLE stamped (n INT, at TIMESTAMP ON UPDATE CURRENT_TIMESTAMP PRIMARY KEY)",
        "CREATE VIEW v AS SELECT * FROM t",
        "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.n = 1, NEW.id = OLD.id + 5000");
    String script =
        """
        UPDATE /*+ BATCHED */ t SET ID = id + 1; UPDATE /*+ BATCHED */ keyless SET n = 1;
        UPDATE /*+ BATCHED */ made SET n = 1; UPDATE /*+ BATCHED */ stamped SET n = 1;
        UPDATE /*+ BATCHED */ v SET n = 1; UPDATE /*+ BATCHED */ t, made SET a = DEFAULT
        """;
    assertThat(stack.jobs().plan(new Submission(Stack.TARGET, database, script, null)))
        .extracting(Plan::error)
        .hasSize(6)
        .allMatch(error -> error.is(ErrorCode.UNSUPPORTED_TABLE));
    Job throughView =
        stack.submit(
            database, "DELETE /*+ BATCHED */ FROM t WHERE id - 1 IN (SELECT MAX(id) FROM v)");
    assertThat(awaitFailure(stack, throughView, ErrorCode.UNSUPPORTED_TABLE)).contains("view");
    assertThat(awaitFailure(stack, stack.submit(database, COUNT_UP), ErrorCode.UNSUPPORTED_TABLE))
        .contains("trigger");
  }

  @Test
  void refusesATriggerThatSetsWhatTheKeyIsMadeFrom() {
    run(
        "CREATE TABLE t (n INT, a INT, id INT AS (a + 1) STORED PRIMARY KEY)",
        "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.a = OLD.a + 500");
    Job job = stack.submit(database, "UPDATE /*+ BATCHED */ t SET n = n + 1");
    assertThat(awaitFailure(stack, job, ErrorCode.UNSUPPORTED_TABLE)).contains("trigger");
  }

  @Test
  void undoesAChunkWhoseFunctionWasGivenTheInvokersRights() {
    fill();
    run("CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 1");
    AtomicInteger chunks = new AtomicInteger();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.endsWith("before-chunks")
              && !value("SELECT MAX(n) FROM t").equals("0")
              && chunks.getAndIncrement() == 0) {
            run(
                "DROP FUNCTION f",
                "CREATE FUNCTION f() RETURNS INT DETERMINISTIC SQL SECURITY INVOKER"
                    + " BEGIN SET sql_select_limit = 0; RETURN 2; END");
          }
        });

    Job job = stack.submit(database, "UPDATE /*+ BATCHED */ t SET n = f()", SMALL_CHUNKS);

    assertThat(awaitFailure(stack, job, ErrorCode.UNSUPPORTED_TABLE)).contains("INVOKER");
    assertThat(value("SELECT MAX(n) FROM t")).isEqualTo("1");
  }

  @Test
  void aFunctionWritesOnceForEachRowThroughACrash() {
    fill();
    run(
        "CREATE TABLE calls (id INT)",
        "CREATE FUNCTION f(id INT) RETURNS INT DETERMINISTIC"
            + " BEGIN SET @id = id; INSERT INTO calls VALUES (@id); RETURN 1; END",
        "CREATE TRIGGER idle BEFORE INSERT ON t FOR EACH ROW SET @sum = @sum + NEW.n",
        "CREATE PROCEDURE p(id INT, INOUT n TINYINT) SET n = n + 1",
        "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW"
            + " IF @busy IS NULL THEN SET @busy = 1; CALL p(NEW.id, NEW.n); SET @busy = NULL; END IF");
    AtomicInteger commits = new AtomicInteger();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals("rebuild:before-commit") && commits.incrementAndGet() == 3) {
            throw new FaultPoints.Crash(point);
          }
        });

    stack.finish(stack.submit(database, "UPDATE /*+ BATCHED */ t SET n = n + f(id)", SMALL_CHUNKS));

    assertThat(value("SELECT COUNT(*) FROM t WHERE n = 2")).isEqualTo("1000");
    assertThat(value("SELECT CONCAT(COUNT(*), ' ', COUNT(DISTINCT id)) FROM calls"))
        .isEqualTo("1000 1000");
  }

  @Test
  void refusesStoredCodeThatCountsInAVariableOrMovesARowOrReleasesTheJobsLock() {
    fill();
    run(
        "CREATE FUNCTION counter() RETURNS INT DETERMINISTIC"
            + " BEGIN SET @n = IFNULL(@n, 0) + 1; RETURN @n % 100; END",
        "CREATE FUNCTION unlocker() RETURNS INT DETERMINISTIC RETURN RELEASE_ALL_LOCKS()");
    Job counts = stack.submit(database, "UPDATE /*+ BATCHED */ t SET n = counter()");
    assertThat(awaitFailure(stack, counts, ErrorCode.UNSUPPORTED_TABLE)).contains("@n");
    Job unlocks = stack.submit(database, "UPDATE /*+ BATCHED */ t SET n = unlocker()");
    assertThat(awaitFailure(stack, unlocks, ErrorCode.PROTECTED_OBJECT))
        .contains("RELEASE_ALL_LOCKS");
    run(
        "CREATE PROCEDURE p(step DECIMAL(5, 0), INOUT id INT) SET id = id + step",
        "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW CALL p(LEAST(5000, 6000), NEW.id)");
    assertThat(awaitFailure(stack, stack.submit(database, COUNT_UP), ErrorCode.UNSUPPORTED_TABLE))
        .contains("key column id");
    assertThat(value("SELECT MAX(n) FROM t")).isEqualTo("0");
  }

  private void fill() {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY, n TINYINT)",
        "INSERT INTO t SELECT n, 0 FROM util.seq WHERE n <= 1000");
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }

  private String value(String query) {
    return Checks.value(stack, database, query);
  }
}
