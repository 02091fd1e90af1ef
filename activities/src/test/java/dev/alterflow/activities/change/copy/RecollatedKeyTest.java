package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.rows.BridgeTriggers;
import dev.alterflow.activities.change.rows.Comparison;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.rows.RowSync;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.WarningCode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies and reverts in which a text key changes its character set or collation. */
class RecollatedKeyTest {
  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final Target target = server.target();
  private final TargetSession root = server.root();

  @AfterEach
  void disconnect() {
    root.close();
    target.close();
  }

  @ParameterizedTest
  @CsvSource({
    "VARCHAR(12) COLLATE utf8mb4_0900_ai_ci, VARCHAR(12) COLLATE utf8mb4_bin",
    "VARCHAR(12) COLLATE utf8mb3_general_ci, VARCHAR(20) COLLATE utf8mb4_0900_ai_ci",
    "CHAR(12) COLLATE latin1_bin, CHAR(12) COLLATE utf8mb4_0900_ai_ci",
    "VARCHAR(20) COLLATE utf16_bin, VARCHAR(12) COLLATE latin1_swedish_ci"
  })
  void copyAndRevertKeepWritesMadeAtEveryStage(String before, String after) {
    create(before, 600);
    run("CREATE TABLE twin LIKE t", "INSERT INTO twin TABLE t");
    Copier copy = copier(after);
    copy.supervisor.options = JobOptions.builder().batchSize(40).threads(1).build();
    AtomicInteger writes = new AtomicInteger();
    Runnable write = () -> write(writes.incrementAndGet());
    copy.supervisor.actions.put("before-compare", write);
    copy.supervisor.actions.put(
        "after-chunks",
        () -> {
          write.run();
          if (writes.get() == 3) {
            // These chunks are in the shadow, but not in the checkpoint.
            throw new Stopped("a crash");
          }
        });
    assertThatThrownBy(copy::makeReady).isInstanceOf(Stopped.class);
    onBoth("DELETE FROM %s WHERE n %% 7 = 0");

    Applied applied = copy.finish();
    assertThat(rows("t")).isEqualTo(rows("twin"));
    write.run();
    Copier revert = copy.revert(applied);
    revert.supervisor.actions.put("before-compare", write);
    revert.finish();

    assertThat(rows("t")).isEqualTo(rows("twin"));
    assertThat(definition("t")).isEqualTo(definition("twin"));
    assertThat(copy.supervisor.warnings).doesNotContain(WarningCode.REPAIRED);
  }

  @Test
  void keysThatBecomeEqualAreDuplicates() {
    create("VARCHAR(12) COLLATE utf8mb4_bin", 600);
    Copier late = copier("VARCHAR(12) COLLATE utf8mb4_0900_ai_ci").makeReady();
    run("INSERT INTO t VALUES ('ZO5', 0)");

    assertFails(late, ErrorCode.DUPLICATE_ROWS, "(k = 'ZO5')", "(k = 'Zo5')");
    assertFails(
        copier("VARCHAR(12) COLLATE utf8mb4_0900_ai_ci"),
        ErrorCode.DUPLICATE_ROWS,
        "(k = 'ZO5')",
        "(k = 'Zo5')");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'ZO5'           | DUPLICATE_ROWS    | collide
      'łódź'          | DATA_DOES_NOT_FIT | Incorrect string value
      'twelve chars ' | DATA_DOES_NOT_FIT | varchar(12) would cut its key
      """)
  void revertFailsWhileANewKeyHasNoPlaceInTheOldTable(String key, ErrorCode code, String cause) {
    create("VARCHAR(12) COLLATE latin1_swedish_ci", 20);
    run("INSERT INTO t VALUES ('?ód?', 0)");
    List<String> before = rows("t");
    Copier copy = copier("VARCHAR(20) COLLATE utf8mb4_bin");
    Applied applied = copy.finish();
    run("INSERT INTO t VALUES (" + key + ", -1)");

    assertFails(copy.revert(applied), code, cause);
    run("DELETE FROM t WHERE n = -1");
    copy.revert(applied).finish();

    assertThat(rows("t")).isEqualTo(before);
  }

  @Test
  void revertToUtf8mb3FailsOnlyWhileAKeyNeedsFourBytes() {
    create("VARCHAR(12) COLLATE utf8mb3_general_ci", 20);
    run("INSERT INTO t VALUES ('?', 0)");
    List<String> before = rows("t");
    Copier copy = copier("VARCHAR(12) COLLATE utf8mb4_general_ci");
    Applied applied = copy.finish();
    run("INSERT INTO t VALUES ('😀', -1)");
    assertFails(copy.revert(applied), ErrorCode.DATA_DOES_NOT_FIT, "Incorrect string value");

    run("DELETE FROM t WHERE n = -1");
    copy.revert(applied).finish();
    assertThat(rows("t")).isEqualTo(before);
  }

  @Test
  void verificationFindsARespelledAndAVanishedRow() {
    create("VARCHAR(12) COLLATE latin1_bin", 20);
    Copier copy = copier("VARCHAR(12) COLLATE utf8mb4_0900_ai_ci");
    copy.steps.prepare();
    copy.steps.backfill();
    run(
        "SET sql_log_bin = 0",
        "UPDATE t SET k = 'ZO5' WHERE n = 5",
        "DELETE FROM t WHERE n = 6",
        "SET sql_log_bin = 1");
    List<String> before = rows("t");

    copy.finish();

    assertThat(rows("t")).isEqualTo(before);
    assertThat(copy.supervisor.warnings).contains(WarningCode.REPAIRED);
  }

  @Test
  void bridgeAndSyncsFindTheirRowsThroughTheIndex() {
    create("VARCHAR(12) COLLATE latin1_swedish_ci", 3000);
    Copier copy = copier("VARCHAR(12) COLLATE utf8mb4_bin").makeReady();
    root.query("ANALYZE TABLE t, " + copy.shadow());
    try (TargetSession session = server.root()) {
      RowMapping mapping = copy.tables.mapping(session);
      KeyRange range =
          new KeyRange(null, mapping.sourceKey().boundary(session, KeyRange.ALL, 20).orElseThrow());
      KeyRange shadowRange =
          new KeyRange(null, mapping.shadowKey().boundary(session, KeyRange.ALL, 20).orElseThrow());
      RowSync sync = new RowSync(mapping, session, () -> {});
      Comparison comparison = new Comparison(mapping, session);
      StatementBatch bridge = new StatementBatch();
      new BridgeTriggers(mapping, true).create(bridge, "bridge_", List.of());
      bridge.run(session);
      long before = rowsRead(session);

      session.execute("UPDATE t SET k = 'ZO5' WHERE k = 'Zo5'");
      session.execute("DELETE FROM t WHERE k = 'Zo9'");
      assertThat(sync.copyFresh(range)).hasValue(20);
      assertThat(sync.syncRange(range, keys -> {})).hasValue(20);
      assertThat(comparison.differences(range, 9).keys()).isEmpty();
      assertThat(comparison.surplus(shadowRange, 9).keys()).isEmpty();

      assertThat(rowsRead(session) - before).isLessThan(1000);
    }
    assertThat(rows(copy.shadow())).isEqualTo(rows("t"));
  }

  @Test
  void copyThatAlsoDropsAColumnIsNotRevertible() {
    create("VARCHAR(12) COLLATE latin1_bin", 1);

    assertThat(copier("VARCHAR(12) COLLATE utf8mb4_bin, DROP n").plan.revertible()).isFalse();
  }

  private void create(String type, int rows) {
    run(
        "USE " + schema,
        "CREATE TABLE t (k " + type + " PRIMARY KEY, n INT)",
        "INSERT INTO t SELECT CONCAT(ELT(1 + n % 4, '_a', 'Zo', 'ü-', 'b.'), n), n FROM util.seq WHERE n <= "
            + rows);
  }

  private void write(int round) {
    onBoth("UPDATE %s SET k = UPPER(k) WHERE n %% 50 = " + round);
    onBoth("UPDATE %s SET k = CONCAT(k, ' ') WHERE n %% 97 = " + round);
    onBoth("DELETE FROM %s WHERE n %% 101 = " + round);
    onBoth("INSERT INTO %s VALUES ('Å" + round + "', -1), ('a-" + round + "', -1)");
  }

  private void onBoth(String statement) {
    run(statement.formatted("t"), statement.formatted("twin"));
  }

  private Copier copier(String type) {
    return Copier.of(target, schema, "ALTER TABLE t MODIFY k " + type);
  }

  private List<String> rows(String table) {
    return root.query("SELECT CONCAT(CONVERT(k USING utf8mb4), '|', n) FROM " + table).stream()
        .map(row -> row.text(0))
        .sorted()
        .toList();
  }

  private String definition(String table) {
    return root.one("SHOW CREATE TABLE " + table).text(1).replace("`" + table + "`", "");
  }

  private static long rowsRead(TargetSession session) {
    return session.query("SHOW SESSION STATUS LIKE 'Handler_read%'").stream()
        .mapToLong(row -> row.number(1))
        .sum();
  }

  private static void assertFails(Copier copy, ErrorCode code, String... words) {
    assertThatThrownBy(copy::finish)
        .hasMessageContainingAll(words)
        .matches(e -> e instanceof AlterflowException known && known.is(code), code.name());
  }

  private void run(String... statements) {
    List.of(statements).forEach(root::execute);
  }
}
