package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Submission;
import dev.alterflow.api.Warning;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A plan says what the jobs then do. */
class PlansTest {
  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @BeforeEach
  void createTables() {
    Checks.run(
        stack,
        database,
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)",
        "CREATE TABLE u LIKE t",
        "CREATE TABLE w LIKE t");
  }

  @Test
  void planAndJobAgreeOnWhatALaterStatementMakesFinal() {
    String script =
        """
        ALTER TABLE t DROP a;
        ALTER TABLE u DROP a;
        DROP TABLE IF EXISTS w, nothing;
        RENAME TABLE t TO moved;
        TRUNCATE u;
        CREATE TABLE nothing (id INT)
        """;

    List<Plan> plans = plan(script, Options.COPY);
    List<Job> jobs = stack.submitScript(database, script, Options.COPY);
    jobs.forEach(stack::finish);

    assertThat(plans)
        .extracting(Plan::revertible)
        .containsExactly(false, false, true, false, true, false);
    assertThat(jobs)
        .extracting(job -> stack.jobs().get(job.id()).revertibleUntil() != null)
        .containsExactly(false, false, true, false, true, false);
    assertThat(plans.get(0).reason()).contains("line 4 makes it final");
    assertThat(plans.get(0).warnings()).extracting(Warning::code).contains("DESTROYS_DATA");
    assertThat(plans.get(1).reason()).contains("first revert the statement at line 5");
    assertThat(plans.get(1).warnings()).extracting(Warning::code).doesNotContain("DESTROYS_DATA");
    assertThat(plan("TRUNCATE u; DROP DATABASE " + database, JobOptions.NONE).get(0).revertible())
        .isFalse();
  }

  @Test
  void followUpIsPlannedOnTheResultsOfTheJobsAhead() {
    Job held =
        Checks.awaitState(
            stack,
            stack.submit(database, "ALTER TABLE t ADD c INT", Options.MANUAL),
            JobState.READY);
    Job rename = stack.submit(database, "RENAME TABLE t TO moved");

    Plan plan = plan("ALTER TABLE moved ADD INDEX (c)", JobOptions.NONE).get(0);

    assertThat(plan.error()).isNull();
    assertThat(plan.blockedBy()).containsExactly(rename.id());
    stack.act(held, JobAction.CUT_OVER);
    Job followUp = stack.finish(stack.submit(database, plan.sql()));
    assertThat(followUp.method()).isEqualTo(plan.method());
  }

  @Test
  void followUpIsPlannedOnTheResultOfARevert() {
    Job job = stack.finish(stack.submit(database, "ALTER TABLE t DROP a", Options.COPY));
    Job revert = stack.jobs().revert(job.id(), Options.MANUAL, Stack.ACTOR);

    Plan plan = plan("ALTER TABLE t ADD INDEX (a)", JobOptions.NONE).get(0);

    assertThat(plan.error()).isNull();
    assertThat(stack.jobs().get(job.id()).revertibleUntil()).isNull();
    stack.await(stack.act(revert, JobAction.CANCEL));
    assertThat(stack.jobs().get(job.id()).revertibleUntil()).isNotNull();
    assertThat(plan(plan.sql(), JobOptions.NONE).get(0).error().mysqlErrno()).isEqualTo(1072);
  }

  @Test
  void planSaysWhenTooManyJobsAreAhead() {
    List<Job> jobs = stack.submitScript(database, "TRUNCATE t;".repeat(101), Options.MANUAL);

    Plan plan = plan("ALTER TABLE t ADD c INT", JobOptions.NONE).get(0);

    stack.act(jobs.get(0), JobAction.CANCEL);
    assertThat(plan.warnings()).extracting(Warning::code).containsExactly("JOBS_AHEAD_IGNORED");
    Checks.awaitState(stack, jobs.get(100), JobState.CANCELLED);
  }

  @Test
  void jobsAndRevertsWarnOfTheViewsThatTheyBreak() {
    Job added = stack.finish(stack.submit(database, "ALTER TABLE t ADD c INT", Options.COPY));
    Checks.run(stack, database, "CREATE VIEW v AS SELECT t.c, u.a FROM t, u");

    List<Job> jobs =
        List.of(
            stack.finish(stack.jobs().revert(added.id(), JobOptions.NONE, Stack.ACTOR)),
            stack.finish(stack.submit(database, "ALTER TABLE u RENAME COLUMN a TO z")),
            stack.finish(stack.submit(database, "RENAME TABLE u TO moved")));

    assertThat(jobs)
        .allSatisfy(
            job ->
                assertThat(job.warnings()).extracting(Warning::code).contains("BREAKS_DEPENDENT"));
  }

  private List<Plan> plan(String script, JobOptions options) {
    return stack.jobs().plan(new Submission(Stack.TARGET, database, script, options));
  }
}
