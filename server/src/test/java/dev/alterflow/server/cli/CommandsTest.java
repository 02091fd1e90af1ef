package dev.alterflow.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Rollout;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every command and exit status, against a real node. */
class CommandsTest {
  private static final String WIDEN = "ALTER TABLE orders MODIFY total BIGINT NOT NULL";

  private static Stack stack;
  private static NodeProcess node;

  private String database;

  private record JobList(List<Job> jobs) {}

  @BeforeAll
  static void start() {
    stack = Stack.builder().build();
    node = stack.startProcess();
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  @BeforeEach
  void fill() {
    database = stack.mysql().newDatabase();
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE TABLE orders (id INT PRIMARY KEY, total INT NOT NULL)");
      session.execute("INSERT INTO orders SELECT n, n % 7 FROM util.seq WHERE n <= 3000");
    }
  }

  @Test
  void plansCopiesCutsOverRevertsAndPurges() {
    assertThat(run("plan", "-d", database, WIDEN, "--strategy", "copy").expect(0).out())
        .containsSubsequence(
            "copy: ", "-   `total` int", "+   `total` bigint", "Nothing was changed");

    CommandRun held = run("submit", "-d", database, WIDEN, "--cut-over", "manual", "--json");
    String id = onlyId(held.expect(0));
    assertThat(held.err()).contains("alterflow cut-over " + id);
    assertThat(totalType()).isEqualTo("int");

    run("cut-over", id).expect(0);
    assertThat(run("watch", id, "--until-done").expect(0).out()).contains("alterflow revert " + id);
    assertThat(totalType()).isEqualTo("bigint");
    assertThat(run("show", id).expect(0).out())
        .containsSubsequence(
            "Job " + id + " done", "by admin", WIDEN, "+   `total` bigint", "Events");
    assertThat(run("target", "list").expect(0).out()).contains(database + ".orders");

    Job revert = Json.read(run("revert", id, "--json").expect(0).out(), Job.class);
    assertThat(revert.state()).isEqualTo(JobState.DONE);
    assertThat(totalType()).isEqualTo("int");

    assertThat(
            run("jobs", "--table", database + ".orders", "--since", "2020-01-01").expect(0).out())
        .contains("done (reverted by " + revert.id() + ")");
    assertThat(jobs(run("jobs", "-d", database, "--until", "2020-01-01", "--json"))).isEmpty();

    run("submit", "-d", database, "CREATE TABLE carts (n INT)").expect(0);
    String drop =
        onlyId(run("submit", "-d", database, "DROP TABLE orders, carts", "--json").expect(0));
    assertThat(run("purge", drop).expect(0).out())
        .contains("version of " + database + ".orders", "version of " + database + ".carts");
    assertThat(run("revert", drop).expect(2).err()).contains("NOT_REVERTIBLE");
  }

  @Test
  void watchingARolloutEndsForACutOverButNotForAWindow() {
    LocalTime opening = LocalTime.now(ZoneOffset.UTC).plusHours(5).truncatedTo(ChronoUnit.MINUTES);
    String window = opening + "-" + opening.plusHours(1) + " UTC";
    CommandRun started =
        run(
            "rollout",
            "start",
            "-d",
            database,
            "DROP TABLE orders",
            "--window",
            window,
            "--cut-over",
            "manual",
            "--json");
    Rollout held = Json.read(started.expect(0).out(), Rollout.class);
    assertThat(held.awaitsCutOver()).isTrue();
    String id = String.valueOf(held.id());

    run("tune", String.valueOf(held.members().get(0).jobId()), "--cut-over", "auto").expect(0);
    await()
        .atMost(Stack.TIMEOUT)
        .until(() -> node.client().rollouts().get(held.id()).waitingFor() != null);

    assertThat(run("rollout", "watch", id, "--timeout", "1s").expect(4).out())
        .contains("is ready", "It goes on when its window opens");
    assertThat(run("rollout", "show", id).expect(0).out()).contains(window + " opens on");
    run("rollout", "cut-over", id).expect(0);
    assertThat(run("rollout", "watch", id).expect(0).out()).contains("is done");
  }

  @Test
  void plansStartsAndRetriesARollout() {
    String drifted = database + "_b";
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE DATABASE " + drifted);
      session.execute("CREATE TABLE " + drifted + ".orders (id INT PRIMARY KEY, sum INT NOT NULL)");
    }
    String sql = "ALTER TABLE orders ADD INDEX (total)";
    assertThat(run("rollout", "plan", "-d", database, "-d", database + "_*", sql).expect(1).out())
        .containsSubsequence(
            "Group 1",
            "Group 2, 1 member: main/" + drifted,
            "-   `total`",
            "+   `sum`",
            "Would fail",
            "1 would fail");

    CommandRun started =
        run("rollout", "start", "-d", database, "-d", drifted, sql, "--json").expect(1);
    Rollout rollout = Json.read(started.out(), Rollout.class);
    String id = String.valueOf(rollout.id());
    assertThat(started.err())
        .contains("main/" + drifted + " failed in job", "alterflow rollout retry " + id);
    assertThat(run("rollout", "list", "--state", "paused").expect(0).out())
        .contains("1 done, 1 failed");
    assertThat(run("show", String.valueOf(rollout.members().get(0).jobId())).out())
        .containsPattern("Rollout +" + id);
    assertThat(node.client().metrics())
        .contains("alterflow_rollout_members{state=\"failed\",target=\"main\"} 1");
    assertThat(run("rollout", "cut-over", id).expect(2).err()).contains("ILLEGAL_STATE");
    assertThat(run("rollout", "resume", id).expect(0).out()).contains("is failed");

    try (TargetSession session = stack.connect(drifted)) {
      session.execute("ALTER TABLE orders RENAME COLUMN sum TO total");
    }
    CommandRun retried =
        CommandRun.of(
            Map.of(
                "ALTERFLOW_URL", node.url().toString(), "ALTERFLOW_TOKEN", NodeProcess.ADMIN_TOKEN),
            new byte[0],
            Optional.of(Screen.CLASSIC),
            "rollout",
            "retry",
            id);
    assertThat(retried.expect(0).out())
        .contains("[######------] Rollout " + id, "is done, 2 members: 2 done");
    assertThat(run("rollout", "show", id).expect(0).out())
        .containsSubsequence(sql, drifted, "done");
    assertThat(run("rollout", "revert", id).expect(2).err()).contains("NOT_REVERTIBLE");
    assertThat(run("rollout", "watch", "999").expect(2).err()).contains("ROLLOUT_NOT_FOUND");
  }

  @Test
  void retryGoesOnFromAFailure() {
    String script = "ALTER TABLE orders DROP totl; ALTER TABLE orders ADD note TEXT";
    CommandRun stopped = run("submit", "-d", database, script, "--json").expect(1);
    String id = String.valueOf(jobs(stopped).get(0).id());
    assertThat(stopped.err()).contains("alterflow retry " + id);

    assertThat(jobs(run("retry", id, WIDEN, "--json").expect(0))).hasSize(2);
    assertThat(totalType()).isEqualTo("bigint");
    run("watch", id, "--script").expect(0);
    assertThat(run("show", id).expect(0).out()).contains("Retried as");
    assertThat(run("retry", id).expect(2).err()).contains("ILLEGAL_STATE");
  }

  @Test
  void submitTakesAFileOfComments() {
    assertThat(run("submit", "-d", database, "/* later */").expect(0).out())
        .contains("no statement");
  }

  @Test
  void submitShowsThePlansWarningsOnce() {
    assertThat(run("submit", "-d", database, "ALTER TABLE orders DROP total").expect(0).out())
        .containsOnlyOnce("DESTROYS_DATA")
        .contains(database + ".orders.total");
    assertThat(run("submit", "DROP DATABASE " + database, "--detach").expect(0).out())
        .contains("DESTROYS_DATA");
  }

  @Test
  void aFailureEndsItsScriptWithStatusOne() {
    String script = "CREATE TABLE a (n INT); CREATE TABLE a (n INT); CREATE TABLE b (n INT)";
    assertThat(run("plan", "-d", database, script).expect(1).out()).contains("1 would fail");

    assertThat(run("submit", "-d", database, script).expect(1).out())
        .containsSubsequence("MYSQL_ERROR 1050", "3 jobs: 1 done, 1 failed, 1 cancelled.");

    List<Job> failed = jobs(run("jobs", "-d", database, "--state", "failed", "--json").expect(0));
    assertThat(failed).hasSize(1);
    assertThat(jobs(run("watch", "" + failed.get(0).id(), "--script", "--json").expect(1)))
        .extracting(Job::state)
        .containsExactly(JobState.DONE, JobState.FAILED, JobState.CANCELLED);
    assertThat(run("jobs", "-d", database, "--table", "b").expect(0).out().lines())
        .hasSize(2)
        .last()
        .asString()
        .contains("cancelled", "CREATE TABLE b");
  }

  @Test
  void aTimedOutStepIsPickedUpByItsKey() {
    assertThat(run(slowCopy("--timeout", "1s")).expect(4).out()).contains("the job goes on");
    String id = onlyId(run(slowCopy("--detach", "--json")).expect(0));
    assertThat(run("submit", "-d", database, "DROP TABLE orders", "--key", "k").expect(2).err())
        .contains("KEY_REUSED");

    run("pause", id).expect(0);
    awaitState(id, JobState.PAUSED);
    assertThat(run("watch", id, "--timeout", "0").expect(4).out()).contains("paused");
    assertThat(run("tune", id, "--max-rows-per-second", "0").expect(0).out())
        .contains("\"maxRowsPerSecond\":0");
    run("resume", id).expect(0);

    assertThat(onlyId(run(slowCopy("--json")).expect(0))).isEqualTo(id);
    assertThat(run(slowCopy()).expect(0).out()).contains("Nothing new was run", "job " + id);
    assertThat(totalType()).isEqualTo("bigint");
    assertThat(run("cancel", "999999").expect(2).err()).contains("JOB_NOT_FOUND");
  }

  @Test
  void aWatcherOutlastsTheNodeAndASignalLeavesTheJobGoing(@TempDir Path folder) throws Exception {
    Path output = folder.resolve("output");
    Path classes = folder.resolve("classes");
    run("target", "pause", Stack.TARGET).expect(0);
    List<String> command = new ArrayList<>(NodeProcess.command(slowCopy()));
    command.add(1, "-Xlog:class+load:file=" + classes);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment(NodeProcess.OPERATOR_TOKEN));
    Process watcher = builder.redirectOutput(output.toFile()).start();
    try {
      awaitText(output, "Accepted as job");
      node.kill();
      try {
        awaitText(output, "Still trying");
        assertThat(run("jobs").expect(3).err()).contains("Cannot reach Alterflow at " + node.url());
      } finally {
        node.restart();
      }
      awaitText(output, "The node answers again");

      watcher.destroy();

      assertThat(watcher.onExit()).succeedsWithin(Stack.TIMEOUT);
      assertThat(watcher.exitValue()).isEqualTo(4);
    } finally {
      watcher.destroyForcibly();
      run("target", "resume", Stack.TARGET).expect(0);
    }
    String id = onlyId(run("jobs", "-d", database, "--json"));
    assertThat(output).content().contains("the job goes on", "alterflow watch " + id);
    assertThat(classes).content().contains("picocli.").doesNotContain(" io.dropwizard.");
    run("cancel", id).expect(0);
    assertThat(run("watch", id).expect(1).out()).contains("Job " + id + " cancelled");
  }

  @Test
  void refusalsHaveStatusTwo() {
    assertThat(run("submit", "-d", database, "DROP TABLE a;\nCALL tidy()").expect(2).err())
        .contains("NOT_DDL")
        .containsIgnoringCase("line 2");
    assertThat(CommandRun.of(environment(""), "jobs").expect(2).err()).contains("ALTERFLOW_TOKEN");

    CommandRun forbidden =
        CommandRun.of(environment(NodeProcess.VIEWER_TOKEN), "submit", "DROP TABLE a.b", "--json");
    assertThat(Json.read(forbidden.expect(2).out(), JsonNode.class).at("/error/code").asText())
        .isEqualTo("FORBIDDEN");
  }

  @Test
  void listsLeftoversAndDropsOnlyThoseThatAreNamed() {
    String shadow = database + "._af_900001_0123abcd_new";
    String kept = database + "._af_900002_0123abcd_old0";
    String schema = "_af_900003_0123abcd_new";
    try (TargetSession root = stack.mysql().root()) {
      root.execute("CREATE DATABASE " + schema);
      List.of(shadow, kept, schema + ".orders")
          .forEach(table -> root.execute("CREATE TABLE " + table + " (id INT)"));
    }
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE TABLE source (id INT)");
      session.execute(
          "CREATE TRIGGER _af_900001_0123abcd_insert AFTER INSERT ON source FOR EACH ROW INSERT INTO "
              + shadow
              + " VALUES (NEW.id)");
    }
    String owned = onlyId(run("submit", "-d", database, "TRUNCATE orders", "--json").expect(0));

    assertThat(run("target", "leftovers", Stack.TARGET).expect(0).out())
        .contains(shadow, kept, schema, "a table as it was before the job")
        .doesNotContain(database + "._af_" + owned + "_");
    assertThat(
            run("target", "leftovers", Stack.TARGET, "--drop", kept, "--drop", database)
                .expect(2)
                .err())
        .contains("ILLEGAL_STATE");
    run("target", "leftovers", Stack.TARGET, "--drop", shadow, "--drop", schema).expect(0);
    assertThat(run("target", "leftovers", Stack.TARGET).expect(0).out())
        .contains(kept)
        .doesNotContain(shadow, schema);
    try (TargetSession session = stack.connect(database)) {
      assertThat(session.execute("INSERT INTO source VALUES (1)")).isOne();
    }
    assertThat(run("target", "accept", Stack.TARGET).expect(0).out()).contains("active");
  }

  @Test
  void checksAndSteersATarget() {
    try (TargetSession root = stack.mysql().root()) {
      root.execute("SET GLOBAL binlog_order_commits = OFF");
      try {
        assertThat(run("target", "check", Stack.TARGET).expect(1).out())
            .containsSubsequence("FAILS", "To fix this", "binlog_order_commits");
      } finally {
        root.execute("SET GLOBAL binlog_order_commits = ON");
      }
    }
    run("target", "check", Stack.TARGET).expect(0);

    assertThat(run("target", "mode", Stack.TARGET, "queue").expect(0).out()).contains("queue mode");
    assertThat(run("--json", "target", "list").expect(0).out()).contains("\"mode\":\"queue\"");
    run("target", "mode", Stack.TARGET, "concurrent").expect(0);
    assertThat(run("target", "pause", "nowhere").expect(2).err()).contains("UNKNOWN_TARGET");
  }

  private String[] slowCopy(String... more) {
    return Stream.concat(
            Stream.of("submit", "-d", database, WIDEN, "--key=k", "--max-rows-per-second=10"),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private String totalType() {
    try (TargetSession session = stack.connect(database)) {
      return session.one("SHOW COLUMNS FROM orders LIKE 'total'").text(1);
    }
  }

  private static void awaitState(String id, JobState state) {
    await()
        .atMost(Stack.TIMEOUT)
        .until(() -> node.client().job(Long.parseLong(id)).state() == state);
  }

  private static void awaitText(Path file, String text) {
    await().atMost(Stack.TIMEOUT).untilAsserted(() -> assertThat(file).content().contains(text));
  }

  private static String onlyId(CommandRun run) {
    return Long.toString(Iterables.getOnlyElement(jobs(run)).id());
  }

  private static List<Job> jobs(CommandRun run) {
    return Json.read(run.out(), JobList.class).jobs();
  }

  private static CommandRun run(String... args) {
    return CommandRun.of(environment(NodeProcess.ADMIN_TOKEN), args);
  }

  private static Map<String, String> environment(String token) {
    return Map.of("ALTERFLOW_URL", node.url().toString(), "ALTERFLOW_TOKEN", token);
  }
}
