package dev.alterflow.server.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.node.NodeSettings;
import dev.alterflow.server.testing.Stack;
import dev.alterflow.workflows.FleetWorkflow;
import dev.alterflow.workflows.Payloads;
import dev.alterflow.workflows.SchemaChangeWorkflow;
import dev.alterflow.workflows.TaskQueues;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.testing.WorkflowReplayer;
import io.temporal.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What any release has stored still opens: its jobs run to the end, and today's type of workflow
 * replays.
 */
class RecordedFormatsTest {
  static final String SCHEMA = "recorded_metadata";

  static Stream<Path> histories() throws IOException {
    return recorded(".json");
  }

  static Stream<Path> dumps() throws IOException {
    return recorded(".sql");
  }

  @ParameterizedTest
  @MethodSource("histories")
  void historyReplays(Path file) throws Exception {
    try (TestWorkflowEnvironment temporal =
        TestWorkflowEnvironment.newInstance(
            TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(
                    WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build())
                .build())) {
      Worker worker = temporal.newWorker(TaskQueues.GENERAL);
      worker.registerWorkflowImplementationTypes(SchemaChangeWorkflow.class, FleetWorkflow.class);
      WorkflowExecutionHistory history = WorkflowExecutionHistory.fromJson(Files.readString(file));
      assertThat(history.getEvents()).hasSizeGreaterThan(4);
      WorkflowReplayer.replayWorkflowExecution(history, worker);
    }
  }

  /** Temporal knows none of these workflows, so this also shows that its loss loses no job. */
  @ParameterizedTest
  @MethodSource("dumps")
  void jobsInFlightRunToTheirEnd(Path dump) throws IOException, InterruptedException {
    try (Stack stack = Stack.builder().workers(0, 0).build()) {
      Process load =
          new ProcessBuilder(
                  "mysql", "--no-defaults", "-uroot", "-h127.0.0.1", "-P" + stack.mysql().port())
              .redirectInput(dump.toFile())
              .redirectErrorStream(true)
              .start();
      assertThat(new String(load.getInputStream().readAllBytes(), UTF_8)).doesNotContain("ERROR");
      assertThat(load.waitFor()).isZero();
      Checks.run(
          stack, SCHEMA, "UPDATE ddl_kept SET expires_at = UTC_TIMESTAMP() + INTERVAL 1 DAY");
      Login login = stack.mysql().login();
      NodeSettings settings = stack.settings();
      var node =
          stack.startNode(
              new NodeSettings(
                  settings.temporal(),
                  new Login(login.url() + SCHEMA, login.user(), login.password()),
                  settings.targets(),
                  4,
                  2,
                  List.of()));
      Jobs jobs = node.jobs();

      List<Job> all = jobs.list(JobFilter.ALL, Set.of(Stack.TARGET));
      all.forEach(job -> assertThat(jobs.events(job.id())).isNotEmpty());
      all.forEach(job -> assertThat(jobs.detail(job.id()).rates()).isNotNull());
      List<Job> work = new ArrayList<>(all.stream().filter(job -> !job.state().isFinal()).toList());
      assertThat(work).hasSizeGreaterThanOrEqualTo(3);
      work.forEach(
          job -> jobs.tune(job.id(), new JobPatch(null, null, 0L, CutOverMode.AUTO), Stack.ACTOR));
      all.stream()
          .filter(job -> job.type().equals("drop_table"))
          .forEach(job -> work.add(jobs.revert(job.id(), JobOptions.NONE, Stack.ACTOR)));
      for (Job job : work) {
        assertThat(jobs.await(job.id(), Stack.TIMEOUT).state())
            .as("%s", job)
            .isEqualTo(JobState.DONE);
      }
      for (String table : List.of("c", "d", "e")) {
        assertThat(Checks.value(stack, "shop", "SELECT SUM(n) FROM " + table)).isEqualTo("20100");
      }
      assertThat(stack.snapshot("shop").definitions().get("c")).contains("`n` bigint", "`m` int");
      if (!dump.getParent().endsWith("0.1.0")) {
        assertThat(Checks.value(stack, "shop", "SELECT SUM(n) FROM i")).isEqualTo("20300");
        assertThat(Checks.value(stack, "shop", "SELECT SUM(n) FROM child")).isEqualTo("20100");
        assertThat(stack.snapshot("shop").definitions().get("child"))
            .contains("`n` bigint", "ON DELETE CASCADE");
        Tenants.await(node.rollouts(), 2, rollout -> rollout.state() == RolloutState.DONE);
      }
    }
  }

  private static Stream<Path> recorded(String ending) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/recorded"))) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList().stream();
    }
  }
}
