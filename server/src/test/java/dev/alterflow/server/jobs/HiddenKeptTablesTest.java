package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.shadow.KeptSchema;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With hideKeptTables, a finished job leaves nothing in the application's schema. */
class HiddenKeptTablesTest {
  private static final String DROP_MEMO = "ALTER TABLE item DROP memo, MODIFY price BIGINT";
  private static final String PLAIN = "DO 0";
  private static final String LINKED =
      "ALTER TABLE item ADD FOREIGN KEY (maker) REFERENCES maker (id) ON DELETE CASCADE;"
          + "CREATE TABLE tag (item INT, FOREIGN KEY (item) REFERENCES item (id));"
          + "CREATE TRIGGER priced BEFORE INSERT ON item FOR EACH ROW SET NEW.price = 9";
  private static final String CHECKED =
      "ALTER TABLE item ADD CONSTRAINT positive CHECK (price > 0)";

  private static Stack stack;

  private final String database = stack.mysql().newDatabase();

  @BeforeAll
  static void start() {
    stack = Stack.builder().hideKeptTables().build();
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  @BeforeEach
  void createItems() {
    run(
        "CREATE TABLE maker (id INT PRIMARY KEY)",
        "INSERT INTO maker VALUES (1)",
        "CREATE TABLE item (id INT PRIMARY KEY, maker INT, price INT, memo TEXT)",
        "INSERT INTO item VALUES (1, 1, 10, 'one'), (2, 1, 20, 'two')");
  }

  @AfterEach
  void endFaults() {
    stack.setFaultPoints(FaultPoints.NONE);
  }

  static Stream<Arguments> changes() {
    return Stream.of(DROP_MEMO, "DROP TABLE item", "TRUNCATE item")
        .flatMap(change -> Stream.of(PLAIN, LINKED, CHECKED).map(t -> Arguments.of(change, t)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void changeAndItsRevertLeaveNothingInTheSchema(String change, String setUp) {
    run(setUp.split(";"));
    Snapshot before = stack.snapshot(database);
    Job job = finish(change);
    assertThat(workingTables()).isEmpty();
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM " + keptAs(job))).isEqualTo("2");

    stack.finish(revert(job));
    assertThat(stack.snapshot(database)).isEqualTo(before);
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @Test
  void revertsGoBackThroughLaterChanges() {
    Job copy = finish(DROP_MEMO);
    run("UPDATE item SET price = 11 WHERE id = 1");
    Job second = finish("ALTER TABLE item MODIFY maker BIGINT");
    run("UPDATE item SET price = 21 WHERE id = 2");
    Job truncate = finish("TRUNCATE item");
    Job drop = finish("DROP TABLE item");

    Stream.of(drop, truncate, second, copy).forEach(job -> stack.finish(revert(job)));
    assertThat(Checks.value(stack, database, "SELECT GROUP_CONCAT(price, memo) FROM item"))
        .isEqualTo("11one,21two");
    assertThat(workingTables()).isEmpty();
  }

  @Test
  void failedRevertHidesTheTableAndItsStashAgain() {
    run(LINKED.split(";"));
    Job job = finish(DROP_MEMO);
    run("UPDATE item SET price = 5000000000 WHERE id = 2");
    Checks.awaitFailure(stack, revert(job), ErrorCode.DATA_DOES_NOT_FIT);
    assertThat(workingTables()).isEmpty();

    run("UPDATE item SET price = 21 WHERE id = 2");
    stack.finish(revert(job));
    assertThat(Checks.value(stack, database, "SELECT GROUP_CONCAT(price, memo) FROM item"))
        .isEqualTo("10one,21two");
  }

  @Test
  void purgeAfterACancelledRevertLeavesNothing() {
    Job job = finish(DROP_MEMO);
    Job held = stack.jobs().revert(job.id(), Options.MANUAL, Stack.ACTOR);
    stack.act(Checks.awaitState(stack, held, JobState.READY), JobAction.CANCEL);
    Checks.awaitState(stack, held, JobState.CANCELLED);

    stack.jobs().purge(job.id(), Stack.ACTOR);
    assertThat(Checks.leftovers(stack.mysql(), job)).isEmpty();
  }

  @Test
  void writeToAHiddenTableFailsItsRevert() {
    Job job = finish(DROP_MEMO);
    run("UPDATE " + keptAs(job) + " SET memo = 'forged'");
    assertThat(Checks.awaitFailure(stack, revert(job), ErrorCode.NOT_REVERTIBLE))
        .contains("was changed outside Alterflow");
  }

  @ParameterizedTest
  @ValueSource(strings = {DROP_MEMO, "TRUNCATE item"})
  void crashAfterAMoveRepeatsNothing(String change) {
    Snapshot before = stack.snapshot(database);
    Set<String> crashed = ConcurrentHashMap.newKeySet();
    stack.setFaultPoints(
        (id, point) -> {
          if (point.matches("publish:before-version|.*after-move-back")
              && crashed.add(id + point)) {
            throw new FaultPoints.Crash(point);
          }
        });
    stack.finish(revert(finish(change)));
    assertThat(crashed).hasSize(change.equals(DROP_MEMO) ? 3 : 2);
    assertThat(stack.snapshot(database)).isEqualTo(before);
  }

  @Test
  void hiddenTablesGoWhenAJobDropsTheirDatabase() {
    Job job = finish("DROP TABLE item");
    stack.finish(stack.submit(null, "DROP DATABASE " + database));
    Checks.eventually("the purge", () -> Checks.leftovers(stack.mysql(), job).isEmpty());
    assertThat(stack.jobs().get(job.id()).revertibleUntil()).isNull();
  }

  @Test
  void tablesStayWhereAReplicaCouldStopAtTheirMove() {
    try (MySqlServer primary = MySqlServer.start();
        MySqlServer replica = primary.replica();
        TargetSession onReplica = replica.root();
        Target listed = hiding(primary, Map.of("east", replica.login()));
        Target unlisted = hiding(primary, Map.of())) {
      assertThat(hides(primary, listed)).isTrue();
      assertThat(hides(primary, unlisted)).isFalse();

      String thread = replica.version() < 80022 ? "SLAVE SQL_THREAD" : "REPLICA SQL_THREAD";
      onReplica.execute("STOP " + thread);
      onReplica.execute("CHANGE REPLICATION FILTER REPLICATE_DO_DB = (shop)");
      assertThat(hides(primary, listed)).isFalse();
    }
  }

  private static Target hiding(MySqlServer primary, Map<String, Login> replicas) {
    TargetSettings usual = TargetSettings.withDefaults("main", primary.login());
    return new Target(
        Stack.hidingKeptTables(Options.target(replicas, usual.retention()).apply(usual)));
  }

  private static boolean hides(MySqlServer primary, Target target) {
    String schema = primary.newDatabase();
    WorkingTables working = new WorkingTables("_af_1_" + schema, new TableName(schema, "t"), false);
    try (TargetSession session = target.connect()) {
      session.execute("CREATE TABLE " + working.kept().quoted() + " (n INT)");
      KeptSchema.hide(target, session, working);
      return !Catalog.exists(session, working.kept());
    }
  }

  private Job finish(String change) {
    List<Job> jobs =
        stack.submitScript(database, "SET foreign_key_checks = 0; " + change, Options.COPY);
    return stack.finish(Iterables.getOnlyElement(jobs));
  }

  private static Job revert(Job job) {
    return stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR);
  }

  private static String keptAs(Job job) {
    return stack.targets().list().get(0).kept().stream()
        .filter(table -> table.jobId() == job.id())
        .findFirst()
        .orElseThrow()
        .keptAs()
        .toString();
  }

  private List<String> workingTables() {
    return stack.snapshot(database).workingTables();
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }
}
