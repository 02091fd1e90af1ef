package dev.alterflow.server.jobs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Promise 1: jobs end as they would one by one in id order, and wait only where they must. */
class OrderTest {
  private static final long SEED = Long.getLong("seed", 20);

  private final Stack stack = Stack.shared();

  @Test
  void jobWithoutADatabaseDoesNotRunInThatOfAnEarlierOne() {
    String database = stack.mysql().newDatabase();
    stack.finish(stack.submit(database, "CREATE TABLE t (id INT)"));

    try (TargetSession root = stack.mysql().root()) {
      LogPosition start = BinaryLog.end(root);

      stack.finish(stack.submit(null, "CREATE TABLE " + database + ".plain (id INT)"));

      // A replica's filters go by the database that the log names before a statement.
      assertThat(
              root.query(
                  "SHOW BINLOG EVENTS IN '%s' FROM %d".formatted(start.file(), start.offset())))
          .map(event -> event.text("Info"))
          .filteredOn(info -> info.contains(".plain (id INT)") && !info.startsWith("#"))
          .singleElement()
          .asString()
          .doesNotStartWith("use ");
    }
  }

  @Test
  void randomConflictingJobsEndAsOneByOneAcrossModeSwitches() {
    System.out.println("OrderTest seed " + SEED);
    Random random = new Random(SEED);
    List<String> statements = new ArrayList<>(List.of("CREATE DATABASE @a", "CREATE DATABASE @b"));
    IntStream.range(0, 100).forEach(n -> statements.add(draw(random, n)));
    List<Job> jobs = new ArrayList<>();
    try {
      for (String statement : statements) {
        jobs.add(stack.submit(null, statement.replace("@", "order_live_")));
        if (jobs.size() % 25 == 0) {
          stack
              .targets()
              .setMode(
                  Stack.TARGET,
                  jobs.size() / 25 % 2 == 0 ? SchedulingMode.CONCURRENT : SchedulingMode.QUEUE,
                  Stack.ACTOR);
        }
      }
    } finally {
      stack.targets().setMode(Stack.TARGET, SchedulingMode.CONCURRENT, Stack.ACTOR);
    }
    try (TargetSession twin = stack.connect("util")) {
      for (int i = 0; i < jobs.size(); i++) {
        Job job = stack.await(jobs.get(i));
        int errno = Application.errorOf(twin, statements.get(i).replace("@", "order_twin_"));
        assertThat(job.error() == null ? 0 : job.error().mysqlErrno())
            .as("%s", job)
            .isEqualTo(errno);
      }
    }
    for (String schema : List.of("a", "b")) {
      assertThat(
              stack
                  .snapshot("order_live_" + schema)
                  .definitions()
                  .toString()
                  .replace("_live_", "_twin_"))
          .isEqualTo(stack.snapshot("order_twin_" + schema).definitions().toString());
    }
  }

  @Test
  void onlyConflictingJobsWaitForACopy() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 5000).start()) {
      String shop = ledger.database();
      Job slow = stack.awaitCopied(stack.submit(shop, Ledger.WIDEN, Options.slowly(20)), 1);
      Job behind = stack.submit(shop, "ALTER TABLE ledger ADD note TEXT");
      stack
          .submitScript(shop, "CREATE TABLE a (id INT); CREATE TABLE b (id INT)", Options.TOGETHER)
          .forEach(stack::finish);
      Job schema = stack.submit(null, "ALTER DATABASE " + shop + " COLLATE utf8mb4_bin");
      Job late = stack.submit(shop, "CREATE TABLE late (name VARCHAR(9))");
      stack.finish(stack.submit(stack.mysql().newDatabase(), "CREATE TABLE post (id INT)"));

      assertThat(stack.jobs().get(behind.id()).blockedBy()).containsExactly(slow.id());
      assertThat(stack.jobs().get(schema.id()).blockedBy()).containsExactly(slow.id(), behind.id());
      assertThat(stack.jobs().get(late.id()).blockedBy()).containsExactly(schema.id());
      assertThat(
              stack
                  .jobs()
                  .plan(new Submission(Stack.TARGET, shop, "DROP TABLE a", null))
                  .get(0)
                  .blockedBy())
          .containsExactly(schema.id());

      stack.jobs().tune(slow.id(), Options.FULL_SPEED, Stack.ACTOR);
      assertThat(
              Stream.of(slow, behind, schema, late)
                  .map(job -> stack.finish(job).schemaVersion())
                  .toList())
          .isSorted();
      assertThat(stack.snapshot(shop).definitions().get("late")).contains("utf8mb4_bin");
    }
  }

  @Test
  void copiesTakeTurnsAtTheSlotsAndAPausedOneGivesItsSlotBack() {
    List<Job> copies =
        Stream.generate(() -> Ledger.create(stack.mysql(), 2000).database())
            .limit(3)
            .toList()
            .stream()
            .map(
                database ->
                    stack.await(
                        stack.submit(database, Ledger.WIDEN, Options.slowly(10)),
                        "to be planned",
                        job -> job.progress() != null || job.waitingFor() != null))
            .toList();
    assertThat(Checks.awaitWaiting(stack, copies.get(2), "FREE_SLOT").state())
        .isEqualTo(JobState.QUEUED);
    stack.act(copies.get(0), JobAction.PAUSE);
    stack.awaitCopied(copies.get(2), 1);
    stack.act(copies.get(0), JobAction.RESUME);
    Checks.awaitWaiting(stack, copies.get(0), "FREE_SLOT");
    copies.forEach(job -> stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR));
    copies.forEach(stack::finish);
  }

  @Test
  void scriptStopsAtItsFirstFailure() {
    String database = stack.mysql().newDatabase();
    List<Job> jobs =
        stack.submitScript(
            database,
            "CREATE TABLE a (id INT); DROP TABLE nothing; CREATE TABLE b (id INT)",
            JobOptions.NONE);
    assertThat(Checks.awaitState(stack, jobs.get(2), JobState.CANCELLED).error().code())
        .isEqualTo("DEPENDENCY_FAILED");
    assertThat(stack.await(jobs.get(1)).error().mysqlErrno()).isEqualTo(1051);
    assertThat(stack.snapshot(database).rows()).containsOnlyKeys("a");
  }

  @Test
  void withoutOrderAFailureCancelsOnlyWhatDependsOnIt() {
    List<Job> jobs =
        stack.submitScript(
            stack.mysql().newDatabase(),
            "CREATE TABLE a (id INT, id INT); RENAME TABLE a TO b; DROP TABLE IF EXISTS b; CREATE TABLE c (id INT)",
            Options.TOGETHER);
    assertThat(jobs.stream().map(job -> stack.await(job).state()))
        .containsExactly(JobState.FAILED, JobState.CANCELLED, JobState.CANCELLED, JobState.DONE);
  }

  @Test
  void queueModeRunsOneJobOfEachQueueInOrderAndKeepsAStartedCopy() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 5000).start()) {
      String other = Ledger.create(stack.mysql(), 10).database();
      Job copy =
          stack.awaitCopied(
              stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 100);
      stack.targets().setMode(Stack.TARGET, SchedulingMode.QUEUE, Stack.ACTOR);
      try {
        Job alter = stack.submit(other, "ALTER TABLE ledger ADD note TEXT");
        String script =
            IntStream.range(0, 8)
                .mapToObj(n -> "CREATE TABLE t" + n + " (id INT);")
                .collect(joining());
        List<Job> created =
            stack.submitScript(other, script, Options.TOGETHER).stream()
                .map(stack::finish)
                .toList();
        for (int i = 1; i < created.size(); i++) {
          assertThat(created.get(i).startedAt()).isAfterOrEqualTo(created.get(i - 1).finishedAt());
        }
        assertThat(stack.jobs().get(alter.id()).blockedBy()).containsExactly(copy.id());

        stack.targets().setMode(Stack.TARGET, SchedulingMode.CONCURRENT, Stack.ACTOR);
        stack.finish(alter);
        assertThat(stack.jobs().get(copy.id()).progress().rowsCopied())
            .isGreaterThanOrEqualTo(copy.progress().rowsCopied());
      } finally {
        stack.targets().setMode(Stack.TARGET, SchedulingMode.CONCURRENT, Stack.ACTOR);
        stack.jobs().tune(copy.id(), Options.FULL_SPEED, Stack.ACTOR);
      }
      assertThat(stack.finish(copy).warnings()).isEmpty();
    }
  }

  /** Many of these fail, on purpose. The sign @ stands for the prefix of the schemas. */
  private static String draw(Random random, int n) {
    String schema = random.nextBoolean() ? "@a" : "@b";
    int first = random.nextInt(3);
    String table = schema + ".t" + first;
    String other = schema + ".t" + (first + 1 + random.nextInt(2)) % 3;
    String column = "c" + random.nextInt(2);
    return switch (random.nextInt(14)) {
      case 0 -> "DROP TABLE " + table;
      case 1 -> "TRUNCATE TABLE " + table;
      case 2 -> "RENAME TABLE " + table + " TO @a.t" + random.nextInt(3);
      case 3 ->
          "RENAME TABLE %1$s TO %3$s.x, %2$s TO %1$s, %3$s.x TO %2$s"
              .formatted(table, other, schema);
      case 4, 5 -> "ALTER TABLE " + table + " ADD " + column + " INT";
      case 6 -> "ALTER TABLE " + table + " MODIFY " + column + " BIGINT";
      case 7 -> "ALTER TABLE " + table + " ADD INDEX (s)";
      case 8 ->
          "ALTER TABLE "
              + table
              + " ADD CONSTRAINT fk"
              + n % 3
              + " FOREIGN KEY (ref) REFERENCES "
              + other
              + " (id)";
      case 9 ->
          "ALTER DATABASE " + schema + " COLLATE " + (n % 2 == 0 ? "utf8mb4_bin" : "latin1_bin");
      default ->
          "CREATE TABLE " + table + " (id INT PRIMARY KEY, ref INT, s VARCHAR(9), m" + n + " INT)";
    };
  }

  @Test
  void jobBehindACancelledScriptGoesOn() {
    String database = Ledger.create(stack.mysql(), 5000).database();
    String creates =
        IntStream.range(0, 1200)
            .mapToObj(n -> "CREATE TABLE t" + n + " (id INT);")
            .collect(joining());
    List<Job> script =
        stack.submitScript(database, Ledger.WIDEN + ";" + creates, Options.slowly(10));
    Job behind = stack.submit(database, "CREATE TABLE t1100 (id INT)");

    stack.act(script.get(0), JobAction.CANCEL);

    stack.finish(behind);
    assertThat(stack.jobs().get(script.get(1200).id()).error().code())
        .isEqualTo("DEPENDENCY_FAILED");
    assertThat(stack.snapshot(database).rows()).containsOnlyKeys("ledger", "t1100");
  }

  @Test
  void pageIsFullAlthoughJobsNameTheTableInSeveralSchemas() {
    String drop = "DROP TABLE IF EXISTS a.thrice, b.thrice, c.thrice, d.thrice;";
    stack.submitScript(null, drop.repeat(3), JobOptions.NONE).forEach(stack::await);

    JobFilter filter = new JobFilter(null, null, "thrice", null, null, null, 3);

    assertThat(stack.jobs().list(filter, Set.of(Stack.TARGET))).hasSize(3);
  }
}
