package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.PositionLostException;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole copies and reverts, with no job, metadata or Temporal. */
class ShadowCopyTest {
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";

  /** Not the shared one, as the tests purge its log and drop its control schema. */
  private static MySqlServer server;

  private final String schema = server.newDatabase();
  private final Target target = server.target();
  private final TargetSession root = server.root();

  @BeforeAll
  static void startServer() {
    server = MySqlServer.startLikeShared();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void createTable() {
    run(
        "USE " + schema,
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, memo VARCHAR(9) DEFAULT 'new', KEY (n))",
        "INSERT INTO t SELECT n, n, 'old' FROM util.seq WHERE n <= 100",
        "TRUNCATE performance_schema.events_statements_summary_by_digest");
  }

  @AfterEach
  void disconnect() {
    root.close();
    target.close();
  }

  @Test
  void copyAndItsRevertKeepTheWritesMadeMeanwhile() {
    Copier copy = copier(WIDEN + ", DROP memo").makeReady();
    run("UPDATE t SET n = 0 WHERE id = 1", "DELETE FROM t WHERE id > 2");
    Applied applied = copy.finish();
    assertThat(applied.after()).contains("`n` bigint").doesNotContain("memo");
    run("UPDATE t SET n = 7 WHERE id = 2", "INSERT INTO t VALUES (3, 3)");

    copy.revert(applied).finish();

    assertThat(value("SELECT GROUP_CONCAT(id, ':', n, ':', memo ORDER BY id) FROM t"))
        .isEqualTo("1:0:old,2:7:old,3:3:new");
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE %s", "DELETE FROM %s WHERE id > 90", "DROP TABLE %s"})
  void outsideChangeToTheShadowEndsTheCopy(String change) {
    Copier copy = copier(WIDEN).makeReady();
    run(change.formatted(copy.shadow()));

    assertFails(copy, ErrorCode.OUTSIDE_CHANGE, "working table " + copy.tables.shadow());
    assertThat(value("SELECT COUNT(*) FROM t")).isEqualTo("100");
  }

  @Test
  void outsideWriteToADroppedColumnOfTheKeptTableEndsTheRevert() {
    Copier copy = copier(WIDEN + ", DROP memo");
    Copier revert = copy.revert(copy.finish());
    run("UPDATE " + revert.shadow() + " SET memo = 'forged' WHERE id = 1");

    assertFails(revert, ErrorCode.NOT_REVERTIBLE, "working table " + revert.tables.shadow());
  }

  @Test
  void emptiedStashEndsTheRevert() {
    Copier copy = copier(WIDEN + ", DROP memo");
    Copier revert = copy.revert(copy.finish()).makeReady();
    run("TRUNCATE " + copy.tables.working().stash().quoted());

    assertFails(revert, ErrorCode.NOT_REVERTIBLE, "working table " + copy.tables.working().stash());
  }

  @Test
  void revertDeletesNoKeptRowThatTheLogDoesNotAccountFor() {
    Copier copy = copier(WIDEN);
    Copier revert = copy.revert(copy.finish());
    runUnlogged("DELETE FROM t WHERE id = 5");

    assertFails(revert, ErrorCode.NOT_REVERTIBLE, "id = 5");
    assertThat(value("SELECT COUNT(*) FROM " + revert.shadow())).isEqualTo("100");
  }

  @Test
  void unloggedWriteWhileReadyIsFoundByOneMoreVerificationForEachRequest() {
    Copier copy = copier(WIDEN).makeReady();
    runUnlogged("UPDATE t SET n = -1 WHERE id = 5");
    assertThatThrownBy(copy.steps::cutOver).isInstanceOf(Stopped.CopyBehind.class);
    copy.makeReady().steps.follow();
    runUnlogged("UPDATE t SET n = -1 WHERE id = 6");

    copy.finish();

    assertThat(value("SELECT COUNT(*) FROM t WHERE n = -1")).isEqualTo("2");
    assertThat(copy.supervisor.warnings)
        .containsExactly(WarningCode.REPAIRED, WarningCode.REPAIRED);
  }

  @Test
  void unloggedWriteWhileTheCutOverWaitsIsFound() {
    Copier copy = copier(WIDEN).makeReady();
    copy.supervisor.actions.put(
        "before-round",
        () -> {
          copy.supervisor.actions.clear();
          runUnlogged("UPDATE t SET n = -1 WHERE id = 5");
        });

    copy.finish();

    assertThat(value("SELECT n FROM t WHERE id = 5")).isEqualTo("-1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void unloggedWriteDuringAPauseIsFoundThoughTheRowsWereVerifiedTwice(boolean inMidStep) {
    Copier copy = copier(WIDEN).makeReady();
    runUnlogged("UPDATE t SET n = -1 WHERE id = 5");
    copy.supervisor.cutOverRequested = true;
    assertThatThrownBy(copy.steps::cutOver).isInstanceOf(Stopped.CopyBehind.class);
    copy.makeReady();
    if (inMidStep) {
      copy.supervisor.actions.put("before-round", () -> copy.supervisor.paused = true);
      assertThatThrownBy(copy.steps::cutOver).isInstanceOf(Stopped.class);
      copy.supervisor.actions.clear();
      copy.supervisor.paused = false;
    } else {
      copy.steps.removeBridge();
    }
    runUnlogged("UPDATE t SET n = -1 WHERE id = 6");

    copy.finish();

    assertThat(value("SELECT COUNT(*) FROM t WHERE n = -1")).isEqualTo("2");
  }

  @Test
  void bridgedSwapCarriesTheAutoIncrementCounter() {
    run("ALTER TABLE t MODIFY id INT AUTO_INCREMENT");
    Copier copy = copier(WIDEN).makeReady();
    try (TargetSession reader = server.root()) {
      onceBridged(
          copy,
          reader,
          () ->
              run(
                  "INSERT IGNORE INTO t (id) VALUES (NULL), (1)",
                  "INSERT IGNORE INTO t (id) VALUES (1), (NULL), (2), (3)"));
      copy.finish();
    }

    long counter =
        Catalog.autoIncrement(Catalog.showCreate(root, copy.tables.working().kept())).longValue();
    assertThat(counter).isGreaterThan(Long.parseLong(value("SELECT MAX(id) + 1 FROM t")));
    assertThat(Catalog.showCreate(root, copy.tables.source().name()))
        .contains("AUTO_INCREMENT=" + counter);
  }

  @Test
  void copyThatLosesItsLogUnderTheBridgeTakesItsTriggersOff() {
    Copier copy = copier(WIDEN).makeReady();
    copy.supervisor.cutOverRequested = true;
    try (TargetSession reader = server.root()) {
      onceBridged(
          copy,
          reader,
          () -> {
            throw new PositionLostException(BinaryLog.end(root), "it was reset");
          });
      assertThatThrownBy(copy.steps::cutOver).isInstanceOf(Stopped.CopyBehind.class);
    }

    assertThat(root.query("SHOW TRIGGERS")).isEmpty();
  }

  @Test
  void throttledCopyWaitsWithoutItsBridge() {
    TargetSettings.Limits oneThread = new TargetSettings.Limits(Duration.ZERO, 1, 0);
    root.query("SELECT GET_LOCK('load', 0)");
    try (Target limited =
            new Target(
                new TargetSettings(
                    "main",
                    server.login(),
                    Map.of(),
                    1,
                    oneThread,
                    Duration.ZERO,
                    false,
                    JobOptions.NONE));
        TargetSession reader = server.root()) {
      Copier copy = Copier.of(limited, schema, WIDEN).makeReady();
      copy.supervisor.cutOverRequested = true;
      onceBridged(copy, reader, () -> {});
      // The reader's snapshot now stays open, and keeps the copy from swapping.
      copy.supervisor.actions.put(
          "after-bridge", () -> Stream.of(1, 2).forEach(n -> new Thread(this::addLoad).start()));

      assertThatThrownBy(copy.steps::cutOver).hasMessage("the throttle");
      copy.steps.follow();

      assertThat(root.query("SHOW TRIGGERS")).isEmpty();
    }
  }

  /** Counts as a running thread until the test's own session ends. */
  private void addLoad() {
    try (TargetSession session = server.root()) {
      session.query("SELECT GET_LOCK('load', 60)");
    }
  }

  /** Makes the cut-over build its bridge, and acts just before it locks the table again. */
  private void onceBridged(Copier copy, TargetSession reader, Runnable action) {
    copy.supervisor.actions.put(
        "before-lock",
        () -> {
          if (root.query("SHOW TRIGGERS").isEmpty()) {
            run("UPDATE t SET n = n + 1 WHERE id = 1");
            reader.execute("SET transaction_isolation = 'REPEATABLE-READ'");
            reader.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
          } else {
            action.run();
          }
        });
    copy.supervisor.actions.put("after-bridge", () -> reader.execute("COMMIT"));
  }

  @Test
  void checkpointFromBeforeSessionsWereMarkedIsVerifiedAgainBeforeTheSwap() {
    Copier copy = copier(WIDEN).makeReady();
    String mark = copy.tables.shadowMark();
    ObjectNode old = Json.read(ControlRow.read(root, mark).checkpoint(), ObjectNode.class);
    old.remove(List.of("trust", "lastKey", "restarts"));
    root.execute(
        "UPDATE _alterflow.job_control SET checkpoint = ? WHERE mark = ?", old.toString(), mark);
    run("DELETE FROM " + copy.shadow() + " WHERE id = 5");
    assertThat(copy.steps.follow()).isEmpty();

    copy.finish();

    assertThat(value("SELECT COUNT(*) FROM t")).isEqualTo("100");
  }

  @Test
  void droppedControlSchemaIsNamedAndTheCopyStartsAgain() {
    Copier copy = copier(WIDEN);
    copy.steps.prepare();
    copy.supervisor.actions.put("after-chunks", () -> run("DROP DATABASE _alterflow"));
    assertThatThrownBy(copy.steps::backfill).isInstanceOf(Stopped.class);
    copy.supervisor.actions.clear();
    assertThatThrownBy(copy.steps::backfill).isInstanceOf(Stopped.CopyBehind.class);

    copy.finish();

    assertThat(copy.supervisor.messages)
        .singleElement()
        .asString()
        .contains("_alterflow was dropped");
    assertThat(value("SELECT COUNT(*) FROM t")).isEqualTo("100");
  }

  @Test
  void backfillEndsThoughRowsAreAppendedFasterThanItCopies() {
    Copier copy = copier(WIDEN);
    copy.supervisor.options = JobOptions.builder().threads(1).batchSize(10).build();
    AtomicInteger rounds = new AtomicInteger();
    copy.supervisor.actions.put(
        "before-chunks",
        () -> {
          int round = rounds.incrementAndGet();
          assertThat(round).isLessThan(10);
          run(
              "INSERT INTO t (id, n) SELECT n + 100 * "
                  + round
                  + ", 1 FROM util.seq WHERE n <= 30");
          if (round == 3) {
            throw new Stopped("a pause");
          }
        });
    copy.steps.prepare();
    assertThatThrownBy(copy.steps::backfill).hasMessage("a pause");

    copy.finish();

    assertThat(value("SELECT COUNT(*) FROM t"))
        .isEqualTo(Integer.toString(100 + 30 * rounds.get()));
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @Test
  void logThatIsPurgedDuringAnIndexBuildDoesNotRestartTheCopy() {
    Copier copy = copier(WIDEN);
    copy.supervisor.actions.put(
        "after-statement",
        () -> {
          run("UPDATE t SET n = -1 WHERE id = 5");
          awaitLogReader();
          purgeLog();
        });

    copy.finish();

    assertThat(value("SELECT n FROM t WHERE id = 5")).isEqualTo("-1");
    assertThat(value("SHOW BINARY LOGS")).isEqualTo(BinaryLog.end(root).file());
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @Test
  void thirdRestartPausesTheCopy() {
    Copier copy = copier(WIDEN);
    for (int restarts = 0; restarts < 3; restarts++) {
      assertThat(copy.supervisor.pauses).isEmpty();
      copy.steps.prepare();
      purgeLog();
      assertThatThrownBy(copy.steps::backfill).isInstanceOf(Stopped.CopyBehind.class);
    }

    assertThat(copy.supervisor.pauses)
        .singleElement()
        .matches(p -> p.is(ErrorCode.UNSUPPORTED_SERVER));
    assertThat(copy.finish().after()).contains("`n` bigint");
  }

  private void awaitLogReader() {
    Awaitility.await()
        .pollInSameThread()
        .until(
            () ->
                root.first(
                        "SELECT 1 FROM information_schema.processlist"
                            + " WHERE command LIKE 'Binlog Dump%' AND state LIKE '%sent all%'")
                    .isPresent());
  }

  /** A file that a reader still has open is not purged, so this may take a few tries. */
  private void purgeLog() {
    run("FLUSH BINARY LOGS");
    String newest = BinaryLog.end(root).file();
    Awaitility.await()
        .pollInSameThread()
        .until(
            () -> {
              run("PURGE BINARY LOGS TO '" + newest + "'");
              return value("SHOW BINARY LOGS").equals(newest);
            });
  }

  private Copier copier(String sql) {
    return Copier.of(target, schema, sql);
  }

  private static void assertFails(Copier copy, ErrorCode code, String message) {
    assertThatThrownBy(copy::finish)
        .hasMessageContaining(message)
        .matches(e -> e instanceof AlterflowException known && known.is(code), code.name());
  }

  private void runUnlogged(String statement) {
    run("SET sql_log_bin = 0", statement, "SET sql_log_bin = 1");
  }

  private void run(String... statements) {
    List.of(statements).forEach(root::execute);
  }

  private String value(String query) {
    return root.one(query).text(0);
  }
}
