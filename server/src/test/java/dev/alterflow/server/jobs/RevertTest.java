package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.TargetStatus;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A finished change is taken back without losing the writes made since, or not at all. */
class RevertTest {
  private static final String ROWS =
      "SELECT GROUP_CONCAT(CONCAT_WS(':', id, price, memo) ORDER BY id SEPARATOR ' ') FROM item";

  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @BeforeEach
  void createItems() {
    run(
        "CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, price DECIMAL(8,2), memo VARCHAR(9) DEFAULT 'new')",
        "INSERT INTO item VALUES (1, 1.25, 'one'), (2, 2.5, 'two'), (3, 3.75, 'three')");
  }

  @Test
  void droppedColumnsAndRoundedValuesComeBackAndNewRowsGetDefaults() {
    Job job = copy("ALTER TABLE item DROP memo, MODIFY price DECIMAL(8,1), RENAME TO article");
    run(
        "UPDATE article SET price = 9.9 WHERE id = 2",
        "DELETE FROM article WHERE id = 3",
        "INSERT INTO article VALUES (3, 3), (4, 4)");
    Job revert = stack.finish(revert(job));
    assertThat(revert.revertOf()).isEqualTo(job.id());
    assertThat(rows()).isEqualTo("1:1.25:one 2:9.90:two 3:3.00:new 4:4.00:new");
    assertThat(stack.jobs().get(job.id()).revertibleUntil()).isNull();
    assertRefused(job, "no old table is kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"123456789", "0.1234"})
  void rowThatTheOldDefinitionCannotHoldFailsTheRevertUntilItIsMended(String price) {
    Job job = copy("ALTER TABLE item DROP memo, MODIFY price DECIMAL(20,4)");
    run(
        "UPDATE item SET price = 5 WHERE id = 1",
        "UPDATE item SET price = " + price + " WHERE id = 2");
    Snapshot before = stack.snapshot(database);
    assertThat(Checks.awaitFailure(stack, revert(job), ErrorCode.DATA_DOES_NOT_FIT))
        .contains("id = 2");
    assertThat(stack.snapshot(database).difference(before)).isEmpty();
    run("UPDATE item SET price = 6 WHERE id = 2");
    stack.finish(revert(job));
    assertThat(rows()).isEqualTo("1:5.00:one 2:6.00:two 3:3.75:three");
  }

  @Test
  void newerValueThatTheOldTypeWouldPadFailsTheRevert() {
    run("ALTER TABLE item MODIFY memo BINARY(9)");
    Job job = copy("ALTER TABLE item MODIFY memo VARBINARY(12)");
    run("UPDATE item SET memo = 'short' WHERE id = 2");
    assertThat(Checks.awaitFailure(stack, revert(job), ErrorCode.DATA_DOES_NOT_FIT))
        .contains("id = 2");
  }

  @Test
  void laterChangeThatCannotBeRevertedMakesTheOneBeforeFinal() {
    Job job = copy("ALTER TABLE item DROP memo");
    Job newer = stack.finish(stack.submit(database, "ALTER TABLE item ADD note TEXT"));
    assertRefused(job, "job " + newer.id() + " is a newer change");
    assertThat(stack.jobs().get(job.id()).revertibleUntil()).isNull();
    assertThat(newer.revertibleUntil()).isNull();
    assertRefused(newer, "no old table is kept");
  }

  @Test
  void revertHoldsTheNameOfACheckThatItBringsBack() {
    run("ALTER TABLE item ADD CONSTRAINT positive CHECK (price > 0)");
    Job job = copy("ALTER TABLE item DROP CHECK positive");
    JobOptions held = JobOptions.builder().cutOver(CutOverMode.MANUAL).build();
    Job revert = stack.await(stack.jobs().revert(job.id(), held, Stack.ACTOR), JobState.READY);

    Job rival =
        stack.submit(database, "CREATE TABLE other (n INT, CONSTRAINT Positive CHECK (n > 0))");

    assertThat(rival.blockedBy()).containsExactly(revert.id());
    stack.finish(stack.act(revert, JobAction.CUT_OVER));
    assertThat(Checks.awaitFailure(stack, rival, ErrorCode.MYSQL_ERROR))
        .contains("Duplicate check");
  }

  @Test
  void copyThatCannotRunBackwardsPromisesNoRevert() {
    run("ALTER TABLE item ADD sold DATE");

    Job job = copy("ALTER TABLE item MODIFY sold TIME");

    assertThat(job.revertibleUntil()).isNull();
    assertRefused(job, "whose plan calls it revertible");
  }

  @Test
  void changeFromOutsideRulesARevertOut() {
    Job job = copy("ALTER TABLE item DROP memo");
    run("ALTER TABLE item ADD KEY (price)");
    assertRefused(job, "outside Alterflow");
    run("ALTER TABLE item DROP KEY price", "TRUNCATE item");
    Checks.awaitFailure(stack, revert(job), ErrorCode.OUTSIDE_CHANGE);
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM item")).isEqualTo("0");
  }

  @Test
  void droppedTableComesBackUnlessItsNameIsTaken() {
    Snapshot before = stack.snapshot(database);
    Job job = stack.finish(stack.submit(database, "DROP TABLE IF EXISTS nothing, item"));
    run("CREATE TABLE item (id INT)");
    assertRefused(job, "is taken again");
    run("DROP TABLE item");
    stack.finish(revert(job));
    assertThat(stack.snapshot(database)).isEqualTo(before);
  }

  @Test
  void truncateStartsTheCounterAgainAndItsRevertDiscardsNoRow() {
    Job job = stack.finish(stack.submit(database, "TRUNCATE item"));
    run("INSERT INTO item (price) VALUES (7)");
    assertThat(rows()).isEqualTo("1:7.00:new");
    assertRefused(job, "would be lost");
    run("INSERT INTO item (id) VALUES (50)", "DELETE FROM item");
    stack.finish(revert(job));
    run("INSERT INTO item (price) VALUES (8)");
    assertThat(rows()).isEqualTo("1:1.25:one 2:2.50:two 3:3.75:three 51:8.00:new");
  }

  @Test
  void truncateKeepsHistogramsAsMySqlsOwnDoes() {
    run(
        "CREATE TABLE twin SELECT * FROM item",
        "ANALYZE TABLE item UPDATE HISTOGRAM ON price",
        "ANALYZE TABLE twin UPDATE HISTOGRAM ON price",
        "TRUNCATE twin");
    stack.finish(stack.submit(database, "TRUNCATE item"));
    assertThat(
            Checks.value(
                stack,
                database,
                "SELECT GROUP_CONCAT(table_name, ':', JSON_LENGTH(histogram, '$.buckets') ORDER BY table_name)"
                    + " FROM information_schema.column_statistics"
                    + " WHERE schema_name = DATABASE() AND table_name IN ('item', 'twin')"))
        .isEqualTo("item:3,twin:3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DROP TABLE item", "TRUNCATE item"})
  void revertWhoseKeptTableIsDroppedAfterACrashFails(String statement) {
    Job job = stack.finish(stack.submit(database, statement));
    String keptTable = Checks.value(stack, database, "SHOW TABLES LIKE '%old0'");
    stack.setFaultPoints(
        (id, point) -> {
          if (point.equals("apply:before-statement")) {
            run("DROP TABLE " + keptTable);
            throw new FaultPoints.Crash(point);
          }
        });
    try {
      assertThat(Checks.awaitFailure(stack, revert(job), ErrorCode.NOT_REVERTIBLE))
          .contains("is gone");
    } finally {
      stack.setFaultPoints(FaultPoints.NONE);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DROP TABLE item", "TRUNCATE item"})
  void revertThatCrashesAfterItsRenameIsDone(String statement) {
    Job job = stack.finish(stack.submit(database, statement));
    Set<String> crashed = ConcurrentHashMap.newKeySet();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.matches("apply:after-statement|publish:before-version") && crashed.add(point)) {
            throw new FaultPoints.Crash(point);
          }
        });
    try {
      stack.finish(revert(job));
    } finally {
      stack.setFaultPoints(FaultPoints.NONE);
    }
    assertThat(crashed).hasSize(2);
    assertThat(rows()).isEqualTo("1:1.25:one 2:2.50:two 3:3.75:three");
  }

  @Test
  void purgeDropsTheKeptTableAtOnce() {
    Job job = stack.finish(stack.submit(database, "DROP TABLE item"));
    assertThat(kept(stack, job).bytes()).isPositive();
    assertThat(stack.jobs().purge(job.id(), Stack.ACTOR).revertibleUntil()).isNull();
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
    Checks.assertRefused(
        () -> stack.jobs().purge(job.id(), Stack.ACTOR), ErrorCode.ILLEGAL_STATE, "keeps no table");
  }

  @Test
  void tableThatMerelyHasAKeptTablesNameIsNeverDropped() {
    Job job = stack.finish(stack.submit(database, "DROP TABLE item"));
    String name = kept(stack, job).keptAs().name();
    run(
        "CREATE TABLE mine (precious INT)",
        "RENAME TABLE %1$s TO gone, mine TO %1$s".formatted(name));
    assertRefused(job, "is gone");
    stack.jobs().purge(job.id(), Stack.ACTOR);
    assertThat(Checks.leftovers(stack.mysql(), job)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keptTablesGoWithTheirDatabase(boolean byAJob) {
    String other = stack.mysql().newDatabase();
    run(
        "CREATE TABLE a (id INT)",
        "CREATE TABLE b (id INT)",
        "CREATE TABLE " + other + ".c (id INT)",
        "CREATE TABLE " + other + ".d (id INT)",
        "CREATE TABLE e (id INT)");
    run("ALTER TABLE item ADD CONSTRAINT positive CHECK (price > 0)");
    Job inSideSchema = copy("ALTER TABLE item DROP memo");
    Job inDatabase = stack.finish(stack.submit(database, "TRUNCATE a"));
    Job keptHere = stack.finish(stack.submit(database, "DROP TABLE b, " + other + ".c"));
    Job keptThere = stack.finish(stack.submit(other, "DROP TABLE d, " + database + ".e"));
    List<Long> ids = List.of(inSideSchema.id(), inDatabase.id(), keptHere.id(), keptThere.id());

    if (byAJob) {
      stack.finish(stack.submit(null, "DROP DATABASE " + database));
    } else {
      run("DROP DATABASE " + database);
    }

    // A drop by hand may be a mistake, so the table in a schema of its own stays until its time.
    List<String> left = byAJob ? List.of("d", "e") : List.of("d", "e", "item");
    Checks.eventually(
        "only the tables that still exist to be listed, and no job to be revertible",
        () ->
            ids.stream().allMatch(id -> stack.jobs().get(id).revertibleUntil() == null)
                && stack.targets().list().get(0).kept().stream()
                    .filter(table -> ids.contains(table.jobId()))
                    .map(table -> table.table().name())
                    .sorted()
                    .toList()
                    .equals(left));
    assertThat(Checks.leftovers(stack.mysql(), inSideSchema).isEmpty()).isEqualTo(byAJob);
    stack.jobs().purge(keptThere.id(), Stack.ACTOR);
    assertThat(Checks.leftovers(stack.mysql(), keptThere)).isEmpty();
  }

  @Test
  void keptTableGoesWhenItsTimeRanOutWhileNoNodeWasUp() {
    try (Stack own =
        Stack.builder()
            .mysql(stack.mysql())
            .main(Options.target(Map.of(), Duration.ofSeconds(3)))
            .build()) {
      Job job = own.finish(own.submit(database, "DROP TABLE item"));
      own.node().close();
      Checks.eventually(
          "its time to be up", () -> Instant.now().isAfter(job.finishedAt().plusSeconds(3)));
      Node later = own.startNode();
      Checks.eventually("the record to go", () -> later.targets().list().get(0).kept().isEmpty());
      assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
    }
  }

  private static TargetStatus.KeptTable kept(Stack stack, Job job) {
    return stack.targets().list().get(0).kept().stream()
        .filter(table -> table.jobId() == job.id())
        .findFirst()
        .orElseThrow();
  }

  private Job copy(String change) {
    return stack.finish(stack.submit(database, change, Options.COPY));
  }

  private Job revert(Job job) {
    return stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR);
  }

  private void assertRefused(Job job, String cause) {
    Checks.assertRefused(() -> revert(job), ErrorCode.NOT_REVERTIBLE, cause);
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }

  private String rows() {
    return Checks.value(stack, database, ROWS);
  }

  @Test
  void writesGoOnThroughAChangeAndItsRevert() {
    try (Ledger ledger = Ledger.create(stack.mysql(), 5000).start()) {
      Job job = stack.finish(stack.submit(ledger.database(), Ledger.WIDEN, Options.COPY));
      stack.finish(revert(job));
      assertThat(ledger.amountType()).isEqualTo("int");
    }
  }

  @Test
  void rowThatMovesToAnotherRowsKeyDoesNotGetItsDroppedValues() {
    Job job = copy("ALTER TABLE item DROP memo");
    run("DELETE FROM item WHERE id = 3", "UPDATE item SET id = 3 WHERE id = 1");

    stack.finish(revert(job));

    assertThat(rows()).isEqualTo("2:2.50:two 3:1.25:new");
  }

  @Test
  void procedureWithTheTablesNameIsNoNewerChange() {
    Job job = copy("ALTER TABLE item DROP memo");
    stack.finish(stack.submit(database, "CREATE PROCEDURE item() DO 0"));

    stack.finish(revert(job));

    assertThat(rows()).startsWith("1:1.25:one");
  }
}
