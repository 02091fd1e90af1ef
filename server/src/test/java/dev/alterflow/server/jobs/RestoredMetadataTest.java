package dev.alterflow.server.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Leftover;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.Submission;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.node.NodeSettings;
import dev.alterflow.server.testing.Stack;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metadata comes back from an earlier dump, and Temporal knows none of its workflows. */
class RestoredMetadataTest {
  @Test
  void jobsEndAsTheyDidOrAreHeldAndNumbersGoOnlyUp(@TempDir Path folder) throws Exception {
    try (Stack stack = Stack.builder().build()) {
      String shop = stack.mysql().newDatabase();
      Checks.run(
          stack,
          shop,
          "CREATE TABLE visit (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 1",
          "CREATE TABLE item (id INT PRIMARY KEY) SELECT 7 AS id",
          "CREATE TABLE spared (id INT PRIMARY KEY)",
          "CREATE TABLE later (id INT PRIMARY KEY)");
      stack.targets().setPaused(Stack.TARGET, true, Stack.ACTOR);
      Job truncate = stack.submit(shop, "ALTER TABLE visit TRUNCATE PARTITION p0");
      Job drop = stack.submit(shop, "DROP TABLE item");
      Job cancelled = stack.submit(shop, "DROP TABLE spared");
      Job failed = stack.submit(shop, "DROP TABLE missing");
      Job paused = stack.submit(shop, "CREATE TABLE doubted (id INT)");
      Path dump = folder.resolve("dump.sql");
      run(
          client(stack, "mysqldump", "--set-gtid-purged=OFF", stack.metadataSchema())
              .redirectOutput(dump.toFile()));

      stack.act(cancelled, JobAction.CANCEL);
      stack.act(paused, JobAction.PAUSE);
      stack.targets().setPaused(Stack.TARGET, false, Stack.ACTOR);
      List<Job> ended = Stream.of(truncate, drop, cancelled, failed).map(stack::await).toList();
      Submission keyed = new Submission(Stack.TARGET, shop, "DROP TABLE later", null);
      Job forgotten = stack.finish(stack.jobs().submit(keyed, "V9", Stack.ACTOR).jobs().get(0));
      Checks.run(stack, shop, "INSERT INTO visit VALUES (1), (2)", "CREATE TABLE missing (id INT)");
      Checks.eventually(
          "the ledger to have every outcome",
          () -> Checks.value(stack, "_alterflow", "SELECT COUNT(*) FROM job_outcome").equals("5"));
      stack.node().close();
      // Housekeeping deletes these within a minute, and they must not be what saves the rows.
      Checks.run(stack, "_alterflow", "DELETE FROM job_control");

      run(client(stack, "mysql", stack.metadataSchema()).redirectInput(dump.toFile()));
      Node node = stack.startNode(inNewNamespace(stack));
      Jobs jobs = node.jobs();
      node.targets().setPaused(Stack.TARGET, false, Stack.ACTOR);

      for (Job before : ended) {
        assertThat(jobs.await(before.id(), Stack.TIMEOUT))
            .usingRecursiveComparison()
            .comparingOnlyFields("state", "schemaVersion", "method", "error", "revertibleUntil")
            .isEqualTo(before);
      }
      assertThat(Checks.value(stack, shop, "SELECT COUNT(*) FROM visit")).isEqualTo("2");
      assertThat(stack.snapshot(shop).definitions())
          .containsKeys("spared", "missing")
          .doesNotContainKey("doubted");
      Job held = jobs.await(paused.id(), Stack.TIMEOUT);
      assertThat(held.state()).isEqualTo(JobState.PAUSED);
      assertThat(held.error().code()).isEqualTo("METADATA_RESTORED");
      Checks.assertRefused(
          () -> jobs.submit(keyed, "V9", Stack.ACTOR),
          ErrorCode.KEY_REUSED,
          "job " + forgotten.id());
      assertThat(node.targets().leftovers(Stack.TARGET))
          .extracting(Leftover::jobId)
          .containsExactly(forgotten.id());

      Job revert =
          jobs.await(jobs.revert(drop.id(), JobOptions.NONE, Stack.ACTOR).id(), Stack.TIMEOUT);
      assertThat(revert.id()).isGreaterThan(forgotten.id());
      assertThat(revert.schemaVersion()).isGreaterThan(forgotten.schemaVersion());
      assertThat(Checks.value(stack, shop, "SELECT id FROM item")).isEqualTo("7");
      jobs.act(paused.id(), JobAction.RESUME, Stack.ACTOR);
      assertThat(jobs.await(paused.id(), Stack.TIMEOUT).state()).isEqualTo(JobState.DONE);
      assertThat(node.targets().changes(Stack.TARGET, 0, Duration.ZERO))
          .extracting(SchemaChange::jobId)
          .containsExactlyInAnyOrder(truncate.id(), drop.id(), revert.id(), paused.id());
    }
  }

  static NodeSettings inNewNamespace(Stack stack) {
    NodeSettings settings = stack.settings();
    NodeSettings.Temporal temporal =
        new NodeSettings.Temporal(
            stack.temporal().address(), stack.temporal().newNamespace(), null, null, null, null);
    return new NodeSettings(temporal, settings.metadata(), settings.targets(), 4, 2, List.of());
  }

  static ProcessBuilder client(Stack stack, String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program, "--no-defaults", "-uroot", "-h127.0.0.1", "-P" + stack.mysql().port()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  static void run(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.start();
    String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(errors).isZero();
  }
}
