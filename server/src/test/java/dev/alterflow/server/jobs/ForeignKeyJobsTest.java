package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Leftover;
import dev.alterflow.api.NamedObject;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs that add foreign keys, or set tables aside that have some. */
class ForeignKeyJobsTest {
  private final Stack stack = Stack.shared();
  private final Set<String> struck = ConcurrentHashMap.newKeySet();

  @AfterEach
  void stopStriking() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  @Test
  void refusalToWidenAKeyHasTheScriptThatDoesItOnline() {
    String live = shop();
    String twin = shop();
    String message =
        Checks.awaitFailure(
            stack,
            stack.submit(live, "ALTER TABLE customer MODIFY id BIGINT"),
            ErrorCode.MYSQL_ERROR);
    String script = message.substring(message.indexOf('\n') + 1);
    assertThat(script).contains("MODIFY `customer` bigint NOT NULL DEFAULT '1' COMMENT 'who'");
    AtomicInteger id = new AtomicInteger(10_000);
    stack.setFaultPoints(
        (job, point) -> {
          if (point.endsWith(":before-lock")) {
            int next = id.incrementAndGet();
            for (String database : List.of(live, twin)) {
              Checks.run(
                  stack,
                  database,
                  "INSERT INTO customer VALUES (" + next + ")",
                  "INSERT INTO orders VALUES (" + next + ", " + next + ", 1)");
            }
          }
        });

    List<Job> jobs =
        stack.submitScript(live, script, JobOptions.builder().replicaSafe(false).build());

    assertThat(jobs.stream().map(stack::finish).map(Job::method))
        .containsExactly("metadata", "copy", "copy", "inplace");
    Checks.run(stack, twin, script.replace(live, twin).split("\n"));
    assertThat(stack.snapshot(live).difference(stack.snapshot(twin))).isEmpty();
  }

  @Test
  void keyIsAddedOnceDespiteACrashAtEveryPoint() {
    String sql = "ALTER TABLE orders ADD FOREIGN KEY (referrer) REFERENCES customer (id)";
    String live = shop();
    String twin = shop();
    crashOnceAtEveryPoint();

    Job job =
        stack.finish(stack.submit(live, sql, JobOptions.builder().replicaSafe(false).build()));

    Checks.run(stack, twin, sql);
    assertThat(job.method()).isEqualTo("inplace");
    assertThat(struck).contains("apply:before-lock");
    assertThat(stack.snapshot(live).difference(stack.snapshot(twin))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DROP TABLE orders", "TRUNCATE orders"})
  void tableComesBackWithAllItHadDespiteACrashAtEveryPoint(String sql) {
    String database = shop();
    Checks.run(
        stack,
        database,
        "ALTER TABLE orders ADD CONSTRAINT positive CHECK (id > 0)",
        "CREATE TRIGGER refers BEFORE INSERT ON orders FOR EACH ROW SET NEW.referrer = 1");
    Snapshot before = stack.snapshot(database);
    crashOnceAtEveryPoint();

    Job job = stack.finish(stack.submit(database, sql));
    struck.clear();
    stack.finish(stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));

    assertThat(stack.snapshot(database).difference(before)).isEmpty();
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @Test
  void copyIsRevertedAfterALaterTruncationWas() {
    String database = stack.mysql().newDatabase();
    Checks.run(
        stack,
        database,
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "INSERT INTO p VALUES (1)",
        "CREATE TABLE t (id INT PRIMARY KEY, p INT, n INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)",
        "CREATE TRIGGER counts BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 1",
        "INSERT INTO t VALUES (1, 1, 0)");
    Snapshot before = stack.snapshot(database);
    Job copy = stack.finish(stack.submit(database, "ALTER TABLE t MODIFY n BIGINT", Options.COPY));
    Job truncation = stack.finish(stack.submit(database, "TRUNCATE t"));

    stack.finish(stack.jobs().revert(truncation.id(), JobOptions.NONE, Stack.ACTOR));
    stack.finish(stack.jobs().revert(copy.id(), JobOptions.NONE, Stack.ACTOR));

    assertThat(stack.snapshot(database).difference(before)).isEmpty();
  }

  @Test
  void purgeDropsTheSchemaOfATableWithANamedCheck() {
    String database = stack.mysql().newDatabase();
    Checks.run(stack, database, "CREATE TABLE t (id INT, CONSTRAINT positive CHECK (id > 0))");
    Job job = stack.finish(stack.submit(database, "DROP TABLE t"));
    assertThat(Checks.leftovers(stack.mysql(), job)).isNotEmpty();

    stack.jobs().purge(job.id(), Stack.ACTOR);

    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @Test
  void noLeftoverOfAHalfFinishedSwapIsDropped() {
    String database = stack.mysql().newDatabase();
    String mark = "_af_999999_0badc0de";
    Checks.run(
        stack,
        database,
        "CREATE TABLE t (id INT PRIMARY KEY)",
        "CREATE TABLE " + mark + "_new LIKE t",
        "CREATE TABLE " + mark + "_mirror0 LIKE t",
        "CREATE TABLE c (id INT, CONSTRAINT moved FOREIGN KEY (id) REFERENCES "
            + mark
            + "_new (id))",
        "CREATE TRIGGER " + mark + "_guard_insert BEFORE INSERT ON t FOR EACH ROW SET @n = 1");
    List<NamedObject> mirror = List.of(new NamedObject(database, mark + "_mirror0"));

    Checks.assertRefused(() -> dropLeftovers(mirror), ErrorCode.ILLEGAL_STATE, "foreign key moved");
    Checks.run(stack, database, "DROP TABLE c");
    Checks.assertRefused(() -> dropLeftovers(mirror), ErrorCode.ILLEGAL_STATE, "may lack triggers");
    Checks.run(stack, database, "DROP TRIGGER " + mark + "_guard_insert");

    assertThat(dropLeftovers(mirror)).hasSize(1);
    assertThat(dropLeftovers(List.of(new NamedObject(database, mark + "_new")))).hasSize(1);
  }

  private List<Leftover> dropLeftovers(List<NamedObject> objects) {
    return stack.targets().dropLeftovers(Stack.TARGET, objects, Stack.ACTOR);
  }

  private void crashOnceAtEveryPoint() {
    stack.setFaultPoints(
        (job, point) -> {
          if (point.startsWith("apply:") && struck.add(point)) {
            throw new FaultPoints.Crash(point);
          }
        });
  }

  /** Its tables are too large for MySQL's own copy. */
  private String shop() {
    String database = stack.mysql().newDatabase();
    Checks.run(
        stack,
        database,
        "CREATE TABLE customer (id INT PRIMARY KEY)",
        "CREATE TABLE orders (id INT PRIMARY KEY, customer INT NOT NULL DEFAULT 1 COMMENT 'who', referrer INT, CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE)",
        "INSERT INTO customer SELECT n FROM util.seq WHERE n <= 5100",
        "INSERT INTO orders SELECT id, id, id FROM customer");
    return database;
  }
}
