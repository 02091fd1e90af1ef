package dev.alterflow.server.jobs;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.testing.Stack;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Records what this version stores, for {@link RecordedFormatsTest}: the history of every path
 * through the workflow, and the tables with jobs in flight. {@code ./dev record NAME} runs it.
 */
class Recording {
  private final Path folder =
      Path.of("src/test/resources/recorded", requireNonNull(System.getProperty("recording")));
  private final Map<String, Job> paths = new LinkedHashMap<>();

  @Test
  void record() throws IOException, InterruptedException {
    assertThat(folder).as("a recording is never changed").doesNotExist();
    try (Stack stack = Stack.builder().build()) {
      Checks.run(stack, "util", "CREATE DATABASE shop");
      for (String table : List.of("a", "b", "c", "d", "e", "f", "g", "h", "i")) {
        Checks.run(
            stack,
            "shop",
            "CREATE TABLE " + table + " (id INT PRIMARY KEY, n INT, KEY (n))",
            "INSERT INTO " + table + " SELECT n, n FROM util.seq WHERE n <= 200");
      }
      finishJobs(stack);
      Rollout rollout = finishARollout(stack);
      leaveJobsInFlight(stack);
      Files.createDirectories(folder);
      write("rollout", client(stack).fetchHistory(rollout.workflowId()));
      writeHistories(stack);
      stack.node().close();
      writeTables(stack);
    }
  }

  private void finishJobs(Stack stack) {
    paths.put("native", stack.finish(stack.submit("shop", "CREATE TABLE t (id INT)")));
    paths.put("inplace", stack.finish(stack.submit("shop", "ALTER TABLE a ADD KEY (n, id)")));
    paths.put("failed", stack.await(stack.submit("shop", "ALTER TABLE a MODIFY n TINYINT")));
    paths.put(
        "copy", stack.finish(stack.submit("shop", "ALTER TABLE a MODIFY n BIGINT", Options.COPY)));
    paths.put(
        "revert",
        stack.finish(stack.jobs().revert(paths.get("copy").id(), JobOptions.NONE, Stack.ACTOR)));
    paths.put("data", stack.finish(stack.submit("shop", "INSERT INTO t VALUES (1)")));
    paths.put("dropped", stack.finish(stack.submit("shop", "DROP TABLE e")));

    Job paused =
        stack.awaitCopied(
            stack.submit("shop", "ALTER TABLE b MODIFY n BIGINT", Options.slowly(10)), 1);
    Job waited = stack.submit("shop", "ALTER TABLE b ADD m INT");
    stack.act(paused, JobAction.PAUSE);
    Checks.awaitState(stack, paused, JobState.PAUSED);
    Job cancelled =
        stack.awaitCopied(
            stack.submit("shop", "ALTER TABLE c MODIFY n BIGINT", Options.slowly(10)), 40);
    paths.put("cancelled", stack.await(stack.act(cancelled, JobAction.CANCEL)));
    Job inTemporal =
        stack.awaitCopied(
            stack.submit("shop", "ALTER TABLE c MODIFY n BIGINT", Options.slowly(10)), 1);
    stack
        .temporal()
        .command(stack.namespace(), "workflow", "cancel", "--workflow-id", inTemporal.workflowId());
    paths.put("cancelled-in-temporal", stack.await(inTemporal));
    stack.jobs().tune(paused.id(), Options.FULL_SPEED, Stack.ACTOR);
    paths.put("paused", stack.finish(stack.act(paused, JobAction.RESUME)));
    paths.put("waiting", stack.finish(waited));

    Job held =
        Checks.awaitState(
            stack, stack.submit("shop", "TRUNCATE g", Options.MANUAL), JobState.READY);
    paths.put("held", stack.finish(stack.act(held, JobAction.CUT_OVER)));
    paths.put(
        "planned-again", stack.await(stack.submit("shop", "ALTER TABLE h ADD UNIQUE ((n DIV 2))")));
    stopACutOver(stack);

    // Each wake-up adds to the history, until the workflow continues as new.
    Job ready =
        Checks.awaitState(
            stack,
            stack.submit("shop", "ALTER TABLE f MODIFY n BIGINT", Options.MANUAL),
            JobState.READY);
    WorkflowClient client = client(stack);
    Checks.eventually(
        "a second run",
        () -> {
          client.newUntypedWorkflowStub(ready.workflowId()).signal("wake");
          return !earlierRun(client.fetchHistory(ready.workflowId())).isEmpty();
        });
    paths.put("continued-as-new", stack.finish(stack.act(ready, JobAction.CUT_OVER)));
  }

  /** Its workflow waits for a signal once, and for its timer once. */
  private static Rollout finishARollout(Stack stack) {
    Rollouts rollouts = stack.node().rollouts();
    RolloutRequest request =
        new Tenants("tenant")
            .on(stack.mysql(), 2)
            .request("TRUNCATE login")
            .withOptions(Options.MANUAL);
    stack.targets().setPaused(Stack.TARGET, true, Stack.ACTOR);
    Rollout rollout = rollouts.start(request, Set.of(Stack.TARGET), null, Stack.ACTOR);
    WorkflowClient client = client(stack);
    Tenants.await(rollouts, rollout.id(), seen -> !seen.heldTargets().isEmpty());
    Checks.eventually(
        "a timer",
        () ->
            client.fetchHistory(rollout.workflowId()).getEvents().stream()
                .anyMatch(HistoryEvent::hasTimerFiredEventAttributes));
    stack.targets().setPaused(Stack.TARGET, false, Stack.ACTOR);
    Tenants.reach(rollouts, rollout.id(), RolloutState.READY);
    Checks.eventually(
        "a wait",
        () ->
            client
                .fetchHistory(rollout.workflowId())
                .getLastEvent()
                .hasWorkflowTaskCompletedEventAttributes());
    rollouts.act(rollout.id(), RolloutAction.CUT_OVER, Stack.ACTOR);
    client.newUntypedWorkflowStub(rollout.workflowId()).getResult(Void.class);
    return rollout;
  }

  /** Postponements, the removal of a bridge, and a start over. */
  private void stopACutOver(Stack stack) {
    Job job;
    try (TargetSession holder = stack.connect("shop")) {
      holder.execute("BEGIN");
      holder.query("SELECT 1 FROM h");
      job = stack.submit("shop", "ALTER TABLE h MODIFY n BIGINT", Options.COPY);
      Checks.awaitWaiting(stack, job, "METADATA_LOCK");
      Checks.awaitState(stack, stack.act(job, JobAction.PAUSE), JobState.PAUSED);
    }
    paths.put("cut-over-stopped", stack.finish(stack.act(job, JobAction.RESUME)));
  }

  private void leaveJobsInFlight(Stack stack) {
    paths.put(
        "in-flight-ready",
        Checks.awaitState(
            stack,
            stack.submit("shop", "ALTER TABLE c MODIFY n BIGINT", Options.MANUAL),
            JobState.READY));
    paths.put("in-flight-waiting", stack.submit("shop", "ALTER TABLE c ADD m INT"));
    Checks.run(
        stack,
        "shop",
        "CREATE TABLE child (id INT PRIMARY KEY, n INT, FOREIGN KEY (id) REFERENCES f (id) ON DELETE CASCADE)",
        "INSERT INTO child SELECT id, n FROM f",
        "CREATE TRIGGER doubled BEFORE INSERT ON child FOR EACH ROW SET NEW.n = 2 * NEW.n");
    paths.put(
        "in-flight-child",
        Checks.awaitState(
            stack,
            stack.submit("shop", "ALTER TABLE child MODIFY n BIGINT", Options.MANUAL),
            JobState.READY));
    Rollouts rollouts = stack.node().rollouts();
    RolloutRequest request =
        RolloutRequest.of(List.of(Stack.TARGET), List.of("shop"), "TRUNCATE t")
            .withOptions(Options.MANUAL);
    Rollout rollout = rollouts.start(request, Set.of(Stack.TARGET), "recorded", Stack.ACTOR);
    Tenants.reach(rollouts, rollout.id(), RolloutState.READY);
    paths.put(
        "in-flight-batched",
        stack.awaitCopied(
            stack.submit("shop", "UPDATE /*+ BATCHED */ i SET n = n + 1", Options.slowly(5)), 5));
    paths.put(
        "in-flight-copying",
        stack.awaitCopied(
            stack.submit("shop", "ALTER TABLE d MODIFY n BIGINT", Options.slowly(10)), 50));
  }

  private void writeHistories(Stack stack) throws IOException {
    WorkflowClient client = client(stack);
    for (Map.Entry<String, Job> path : paths.entrySet()) {
      WorkflowExecutionHistory last = client.fetchHistory(path.getValue().workflowId());
      write(path.getKey(), last);
      if (!earlierRun(last).isEmpty()) {
        write(
            path.getKey() + "-first-run",
            client.fetchHistory(path.getValue().workflowId(), earlierRun(last)));
      }
    }
  }

  /** Workers are named after their host, which is of no use here. */
  private void write(String name, WorkflowExecutionHistory history) throws IOException {
    Files.writeString(
        folder.resolve(name + ".json"),
        Json.write(Json.read(history.toJson(false), Object.class))
                .replaceAll("\"[\\w:-]+@[\\w.-]+", "\"node")
            + "\n");
  }

  private void writeTables(Stack stack) throws IOException, InterruptedException {
    Path file = folder.resolve("tables.sql");
    Process dump =
        new ProcessBuilder(
                "mysqldump",
                "--no-defaults",
                "-uroot",
                "-h127.0.0.1",
                "-P" + stack.mysql().port(),
                "--skip-comments",
                "--set-gtid-purged=OFF",
                "--databases",
                stack.metadataSchema(),
                Target.CONTROL_SCHEMA,
                "shop")
            .redirectOutput(file.toFile())
            .start();
    assertThat(dump.waitFor()).isZero();
    Files.writeString(
        file,
        Files.readString(file)
            .replace("`" + stack.metadataSchema() + "`", "`" + RecordedFormatsTest.SCHEMA + "`"));
  }

  private static String earlierRun(WorkflowExecutionHistory history) {
    HistoryEvent first = history.getEvents().get(0);
    return first.getWorkflowExecutionStartedEventAttributes().getContinuedExecutionRunId();
  }

  static WorkflowClient client(Stack stack) {
    return WorkflowClient.newInstance(
        WorkflowServiceStubs.newServiceStubs(
            WorkflowServiceStubsOptions.newBuilder().setTarget(stack.temporal().address()).build()),
        WorkflowClientOptions.newBuilder().setNamespace(stack.namespace()).build());
  }
}
