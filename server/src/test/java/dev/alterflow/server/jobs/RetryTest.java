package dev.alterflow.server.jobs;

import static dev.alterflow.server.jobs.Checks.assertRefused;
import static dev.alterflow.server.jobs.Checks.awaitState;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Submission;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetryTest {
  private static final String SCRIPT =
      "ALTER TABLE t ADD a INT; SET sql_mode = 'ANSI_QUOTES'; ALTER TABLE t ADD UNIQUE (n); ALTER TABLE t ADD b INT";

  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 7), (2, 7)");
  }

  @Test
  void goesOnFromTheFailureAndTheKeyThenSucceeds() {
    List<Job> first = submit(SCRIPT);
    Job failed = awaitState(stack, first.get(1), JobState.FAILED);
    assertRefused(() -> retry(first.get(0), null), ErrorCode.ILLEGAL_STATE, "it is done");

    List<Job> second = retry(failed, null);
    assertThat(second).extracting(Job::retryOf).containsExactly(failed.id(), first.get(2).id());
    awaitState(stack, second.get(0), JobState.FAILED);
    assertRefused(() -> retry(failed, null), ErrorCode.ILLEGAL_STATE, "has taken its place");
    assertRefused(() -> retry(second.get(0), "-- none"), ErrorCode.INVALID_REQUEST, "no statement");
    assertRefused(
        () -> retry(second.get(0), "DROP TABLE mysql.t"), ErrorCode.PROTECTED_OBJECT, "mysql");

    List<Job> third =
        retry(second.get(0), "ALTER TABLE \"t\" ADD c INT; ALTER TABLE t ADD KEY (n)");
    third.forEach(stack::finish);
    assertThat(columns()).isEqualTo("id,n,a,c,b");
    assertThat(submit(SCRIPT))
        .allMatch(job -> job.state() == JobState.DONE)
        .extracting(Job::id)
        .containsExactly(
            first.get(0).id(), third.get(0).id(), third.get(1).id(), third.get(2).id());
  }

  @Test
  void leavesOutWhatSomeoneCancelled() {
    JobOptions held = JobOptions.builder().cutOver(CutOverMode.MANUAL).build();
    List<Job> jobs =
        stack.submitScript(database, "TRUNCATE t; DROP TABLE t; CREATE TABLE t (id INT)", held);
    awaitState(stack, jobs.get(0), JobState.READY);
    for (Job job : List.of(jobs.get(1), jobs.get(0))) {
      awaitState(stack, stack.act(job, JobAction.CANCEL), JobState.CANCELLED);
    }

    assertRefused(() -> retry(jobs.get(2), null), ErrorCode.ILLEGAL_STATE, "earlier in its script");
    Retry atOnce = new Retry(null, JobOptions.builder().cutOver(CutOverMode.AUTO).build());
    assertThat(stack.jobs().retry(jobs.get(0).id(), atOnce, Stack.ACTOR))
        .singleElement()
        .satisfies(stack::finish);
    assertThat(columns()).isEqualTo("id,n");
  }

  @Test
  void runsARolledBackTransactionAgainAndSkipsAStatement() {
    List<Job> jobs =
        submit(
            "UPDATE t SET n = n + 1; SET time_zone = '+01:00'; INSERT INTO t VALUES (2, 0); DROP TABLE gone");
    Job failed = awaitState(stack, jobs.get(0), JobState.FAILED);
    run("DELETE FROM t WHERE id = 2");
    Job drop = awaitState(stack, retry(failed, null).get(1), JobState.FAILED);
    retry(drop, "DO 0").forEach(stack::finish);
    assertThat(Checks.value(stack, database, "SELECT GROUP_CONCAT(n ORDER BY id) FROM t"))
        .isEqualTo("8,0");
  }

  @Test
  void needsAReplacementForAJobThatMayHaveTakenEffect() {
    Job failed = awaitState(stack, stack.submit(database, "TRUNCATE u"), JobState.FAILED);
    try (TargetSession root = stack.mysql().root()) {
      root.execute(
          "UPDATE "
              + stack.metadataSchema()
              + ".ddl_history SET warnings_json = ? WHERE job_id = ?",
          Json.write(List.of(Warning.of(WarningCode.OUTCOME_UNKNOWN, "The connection was lost"))),
          failed.id());
    }
    assertRefused(() -> retry(failed, null), ErrorCode.ILLEGAL_STATE, "may have taken effect");
    stack.finish(retry(failed, "DO 0").get(0));
  }

  @Test
  void isNotRepeatedAfterTheMetadataHasLostIt() {
    Job failed = awaitState(stack, stack.submit(database, "TRUNCATE u"), JobState.FAILED);
    run("CREATE TABLE u (id INT)");
    Job done = stack.finish(retry(failed, null).get(0));
    try (TargetSession root = stack.mysql().root()) {
      root.execute(
          "UPDATE %s.ddl_statement SET retry_of = NULL, submission_id = UUID() WHERE job_id = %d"
              .formatted(stack.metadataSchema(), done.id()));
    }
    assertRefused(() -> retry(failed, null), ErrorCode.ILLEGAL_STATE, "lost in a restore");
  }

  private List<Job> submit(String sql) {
    return stack
        .jobs()
        .submit(new Submission(Stack.TARGET, database, sql, null), "v1", Stack.ACTOR)
        .jobs();
  }

  private List<Job> retry(Job job, String sql) {
    return stack.jobs().retry(job.id(), new Retry(sql, null), Stack.ACTOR);
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }

  private String columns() {
    return Checks.value(
        stack,
        database,
        "SELECT GROUP_CONCAT(column_name ORDER BY ordinal_position) FROM information_schema.columns"
            + " WHERE table_schema = DATABASE() AND table_name = 't'");
  }
}
