package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Promise 3: a step dies at every one of its fault points in turn, and the job still acts once. */
class FaultPointsTest {
  private final Stack stack = Stack.shared();
  private final Set<String> struck = ConcurrentHashMap.newKeySet();

  @AfterEach
  void stopStriking() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  /** Run twice, each of these would fail or give another result. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE c (id INT)",
        "RENAME TABLE a TO x, b TO a, x TO b",
        "ALTER TABLE a ADD INDEX (n)",
        "ALTER TABLE a ADD m INT DEFAULT 3",
        "ALTER TABLE a CHANGE id n INT, CHANGE n id BIGINT",
        "TRUNCATE TABLE a",
        "DROP TABLE a, b"
      })
  void nativeStatementTakesEffectOnce(String statement) {
    String live = twoTables();
    String twin = twoTables();
    crashOnceAtEveryPoint();
    Job job = stack.finish(stack.submit(live, statement));
    Checks.run(stack, twin, statement);
    assertThat(stack.snapshot(live).difference(stack.snapshot(twin))).isEmpty();
    assertThat(struck)
        .contains("admit:after-commit", "apply:after-intent", "publish:after-version")
        .containsAnyOf("apply:after-statement", "apply:after-rename");
    assertThat(stack.targets().changes(Stack.TARGET, job.schemaVersion() - 2, Duration.ZERO))
        .filteredOn(change -> change.jobId() == job.id())
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DROP TABLE a, b", "TRUNCATE TABLE a"})
  void tableComesBackOnce(String statement) {
    String database = twoTables();
    Snapshot before = stack.snapshot(database);
    Job job = stack.finish(stack.submit(database, statement));
    crashOnceAtEveryPoint();
    Job revert = stack.finish(stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));
    assertThat(stack.snapshot(database).difference(before)).isEmpty();
    assertThat(struck).contains("apply:after-statement");
    assertThat(Checks.leftovers(stack.mysql(), revert)).isEmpty();
  }

  @Test
  void copyAndItsRevertLoseNoWrite() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 5000)) {
      Checks.run(
          stack,
          ledger.database(),
          "ALTER TABLE ledger ADD memo INT, ADD CONSTRAINT sane CHECK (amount >= 0)",
          "UPDATE ledger SET memo = id");
      Map<String, String> before = stack.snapshot(ledger.database()).definitions();
      ledger.start();
      crashOnceAtEveryPoint();
      JobOptions options = JobOptions.builder().strategy(Strategy.COPY).batchSize(500).build();
      Job job =
          stack.finish(stack.submit(ledger.database(), Ledger.WIDEN + ", DROP memo", options));
      assertThat(ledger.amountType()).isEqualTo("bigint");
      assertThat(struck)
          .contains(
              "prepare:after-shadow",
              "backfill:after-chunks",
              "build-indexes:after-statement",
              "verify:after-sync",
              "cut-over:before-rename",
              "cut-over:after-rename");

      struck.clear();
      stack.finish(stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));
      ledger.stop();
      assertThat(struck)
          .contains("prepare:after-stash", "verify:after-sync", "cut-over:after-rename");
      assertThat(stack.snapshot(ledger.database()).definitions()).isEqualTo(before);
      try (TargetSession session = ledger.connect()) {
        assertThat(session.query("SELECT id FROM ledger WHERE id <= 5000 AND NOT memo <=> id"))
            .allMatch(row -> ledger.deleted().contains(row.number(0)));
      }
      assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
    }
  }

  @Test
  void failedCopyIsRolledBackWhole() {
    String database = twoTables();
    Snapshot before = stack.snapshot(database);
    crashOnceAtEveryPoint();
    Job job = stack.submit(database, "ALTER TABLE a ADD CHECK (n < 5)", Options.COPY);
    Checks.awaitFailure(stack, job, ErrorCode.DATA_DOES_NOT_FIT);
    assertThat(struck)
        .contains("backfill:after-fail", "roll-back:before-drop", "roll-back:after-drop");
    assertThat(stack.snapshot(database).difference(before)).isEmpty();
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "apply:before-statement, AUTO, CANCELLED",
    "apply:after-statement, AUTO, DONE",
    "prepare:after-shadow, COPY, CANCELLED",
    "cut-over:before-lock, COPY, CANCELLED",
    "cut-over:after-rename, COPY, DONE"
  })
  void cancelAfterACrashFindsOutWhetherTheChangeTookEffect(
      String where, Strategy strategy, JobState end) {
    String database = twoTables();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals(where) && struck.add(point)) {
            stack.jobs().act(id, JobAction.CANCEL, Stack.ACTOR);
            throw new FaultPoints.Crash(point);
          }
        });
    Job job =
        stack.submit(
            database,
            "ALTER TABLE a ADD extra INT",
            JobOptions.builder().strategy(strategy).build());
    Checks.awaitState(stack, job, end);
    assertThat(stack.snapshot(database).definitions().get("a").contains("extra"))
        .isEqualTo(end == JobState.DONE);
    assertThat(Checks.leftovers(stack.mysql(), job))
        .hasSize(end == JobState.DONE && strategy == Strategy.COPY ? 1 : 0);
  }

  @Test
  void familyIsSwappedAndRevertedOnce() {
    String database = family();
    Snapshot before = stack.snapshot(database);
    crashOnceAtEveryPoint();

    Job job = stack.finish(stack.submit(database, "ALTER TABLE a MODIFY n BIGINT", Options.COPY));
    assertThat(struck).contains("cut-over:after-move-child", "cut-over:after-remove-bridge");
    struck.clear();
    stack.finish(stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));

    assertThat(stack.snapshot(database).difference(before)).isEmpty();
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @Test
  void cancelledCutOverGivesTheChildrenBack() {
    String database = family();
    Snapshot before = stack.snapshot(database);

    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals("cut-over:before-rename") && struck.add(point)) {
            stack.jobs().act(id, JobAction.CANCEL, Stack.ACTOR);
            throw new FaultPoints.Crash(point);
          }
        });

    Job job = stack.submit(database, "ALTER TABLE a MODIFY n BIGINT", Options.COPY);

    Checks.awaitState(stack, job, JobState.CANCELLED);
    assertThat(stack.snapshot(database).difference(before)).isEmpty();
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @Test
  void forgottenShadowIsNotDroppedWhileAChildRefersToIt() {
    String database = twoTables();
    NamedObject shadow = new NamedObject(database, "_af_987654321_0a0b0c0d_new");
    Checks.run(
        stack,
        database,
        "ALTER TABLE b ADD m INT, ADD FOREIGN KEY (m) REFERENCES a (id)",
        "RENAME TABLE a TO " + shadow.name());

    assertThatThrownBy(
            () -> stack.targets().dropLeftovers(Stack.TARGET, List.of(shadow), Stack.ACTOR))
        .hasMessageContaining("b_ibfk_1")
        .matches(e -> e instanceof AlterflowException known && known.is(ErrorCode.ILLEGAL_STATE));
    Checks.run(stack, database, "DROP DATABASE " + database);
  }

  private String family() {
    String database = twoTables();
    Checks.run(
        stack,
        database,
        "INSERT INTO b SELECT * FROM a",
        "ALTER TABLE a ADD FOREIGN KEY (id) REFERENCES b (id)",
        "CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES a (id) ON DELETE CASCADE)",
        "CREATE TRIGGER adopts AFTER INSERT ON a FOR EACH ROW INSERT INTO c VALUES (NEW.id)");
    return database;
  }

  private void crashOnceAtEveryPoint() {
    stack.setFaultPoints(
        (id, point) -> {
          if (struck.add(point)) {
            throw new FaultPoints.Crash(point);
          }
        });
  }

  private String twoTables() {
    String database = stack.mysql().newDatabase();
    Checks.run(
        stack,
        database,
        "CREATE TABLE a (id INT PRIMARY KEY, n INT)",
        "CREATE TABLE b LIKE a",
        "INSERT INTO a VALUES (1, 10), (2, 20)",
        "INSERT INTO b VALUES (3, 30)");
    return database;
  }
}
