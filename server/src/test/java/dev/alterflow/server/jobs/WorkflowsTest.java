package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.JobWorkflow;
import dev.alterflow.workflows.TaskQueues;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** How jobs and their workflows belong together. */
class WorkflowsTest {
  private final Stack stack = Stack.shared();
  private final String database = Ledger.create(stack.mysql(), 100).database();

  @Test
  void workflowOfAnEarlierTypeIsReplacedAndItsJobGoesOn() {
    Job job = held("DROP TABLE ledger");
    temporal(
        "workflow",
        "start",
        "--workflow-id",
        job.workflowId(),
        "--type",
        "DdlJob",
        "--task-queue",
        "nobody",
        "--id-conflict-policy",
        "TerminateExisting");
    Checks.eventually(
        "today's workflow",
        () ->
            temporal("workflow", "describe", "--workflow-id", job.workflowId())
                .contains(JobWorkflow.TYPE));
    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @Test
  void forgottenWorkflowLeavesTheJobThatHasItsIdAlone() {
    Job job = held("DROP TABLE ledger");
    temporal(
        "workflow",
        "execute",
        "--workflow-id",
        "forgotten-" + job.id(),
        "--type",
        JobWorkflow.TYPE,
        "--task-queue",
        TaskQueues.GENERAL,
        "--input",
        Json.write(new JobRef(job.id(), "00000000")),
        "--input",
        "false");
    assertThatThrownBy(
            () ->
                temporal(
                    "workflow",
                    "execute",
                    "--workflow-id",
                    "cancelled-" + job.id(),
                    "--type",
                    JobWorkflow.TYPE,
                    "--task-queue",
                    TaskQueues.GENERAL,
                    "--input",
                    Json.write(new JobRef(job.id(), "00000000")),
                    "--input",
                    "true"))
        .hasMessageContaining("workflow failed");
    assertThat(stack.jobs().get(job.id()).state()).isEqualTo(JobState.READY);
    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @ParameterizedTest
  @ValueSource(strings = {"DROP TABLE ledger", "TRUNCATE ledger", "DROP DATABASE %s"})
  void manualCutOverHoldsWhatDestroysRows(String statement) {
    Job job = held(statement.formatted(database));
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM ledger")).isEqualTo("100");
    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @Test
  void temporalFindsAJobByItsTableAndState() {
    // The node adds the attributes when it starts, and uses them once Temporal shows them.
    Checks.eventually(
        "a workflow with search attributes",
        () -> {
          Job job = stack.finish(stack.submit(database, "CREATE TABLE IF NOT EXISTS t (id INT)"));
          return temporal("workflow", "describe", "--workflow-id", job.workflowId())
              .contains("AlterflowState");
        });
    Job job = held("DROP TABLE ledger");
    String query =
        "AlterflowTarget = 'main' AND AlterflowDatabase = '%s' AND AlterflowTable = 'ledger' AND AlterflowState = 'ready'"
            .formatted(database);
    Checks.eventually(
        "the search",
        () -> temporal("workflow", "list", "--query", query).contains(job.workflowId()));
    stack.finish(stack.act(job, JobAction.CUT_OVER));
  }

  @Test
  void rowValuesReachNeitherTheLogNorTheHistory() {
    Checks.run(stack, database, "UPDATE ledger SET ref = CONCAT('s3cret', id) WHERE id < 3");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    ch.qos.logback.classic.Logger logger =
        (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.alterflow.activities.steps");
    logger.setLevel(ch.qos.logback.classic.Level.INFO);
    logger.addAppender(log);
    try {
      Job job = stack.submit(database, "ALTER TABLE ledger ADD UNIQUE (ref(6))");
      assertThat(Checks.awaitFailure(stack, job, ErrorCode.DUPLICATE_ROWS)).contains("s3cret");
      assertThat(
              temporal("workflow", "show", "--workflow-id", job.workflowId(), "--output", "json"))
          .contains("DUPLICATE_ROWS")
          .doesNotContain("s3cret");
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
    }
    assertThat(log.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .anyMatch(line -> line.contains("DUPLICATE_ROWS"))
        .noneMatch(line -> line.contains("s3cret"));
  }

  private Job held(String statement) {
    return Checks.awaitState(
        stack, stack.submit(database, statement, Options.MANUAL), JobState.READY);
  }

  private String temporal(String... arguments) {
    return stack.temporal().command(stack.namespace(), arguments);
  }
}
