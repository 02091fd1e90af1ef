package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The backfill on several connections, and the verification that runs beside the index build. */
class StripesTest {
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";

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
  @ValueSource(strings = {"id", "n DESC, id"})
  void writesInAndBetweenStripesSurviveCrashes(String key) {
    create(key, 1500);
    Copier copy = copier(JobOptions.builder().threads(4).batchSize(20).build());
    Random random = new Random(key.length());
    AtomicInteger rounds = new AtomicInteger();
    AtomicInteger mostStripes = new AtomicInteger();
    copy.supervisor.actions.put("before-chunks", () -> write(random, 1500));
    copy.supervisor.actions.put(
        "after-chunks",
        () -> {
          write(random, 1500);
          mostStripes.accumulateAndGet(stored(copy).uncopied().size(), Math::max);
          if (rounds.incrementAndGet() % 4 == 0) {
            // These chunks are in the shadow, but not in the checkpoint.
            throw new Stopped("a crash");
          }
        });
    copy.steps.prepare();
    while (stored(copy).phase() == Phase.BACKFILL) {
      assertThat(rounds).hasValueLessThan(100);
      try {
        copy.steps.backfill();
      } catch (Stopped e) {
        write(random, 1500);
      }
    }

    copy.finish();

    assertThat(mostStripes).hasValue(4);
    assertSameAsTwin();
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @Test
  void checkpointWithOnlyAFrontierResumesThere() {
    create("id", 400);
    Copier copy = copier(JobOptions.builder().threads(1).batchSize(50).build());
    copy.steps.prepare();
    AtomicInteger rounds = new AtomicInteger();
    copy.supervisor.actions.put(
        "after-chunks",
        () -> {
          if (rounds.incrementAndGet() == 2) {
            throw new Stopped("a crash");
          }
        });
    assertThatThrownBy(copy.steps::backfill).hasMessage("a crash");
    String mark = copy.tables.shadowMark();
    ObjectNode old = Json.read(ControlRow.read(root, mark).checkpoint(), ObjectNode.class);
    old.remove(List.of("stripes", "trust", "lastKey", "restarts", "mirrors"));
    root.execute(
        "UPDATE _alterflow.job_control SET checkpoint = ? WHERE mark = ?", old.toString(), mark);
    assertThat(stored(copy).frontier()).isNotNull();
    onBoth("UPDATE %s SET n = n + 1 WHERE id %% 10 = 0");
    copy.supervisor.options = JobOptions.builder().threads(3).batchSize(20).build();

    copy.steps.backfill();

    assertThat(stored(copy).rows()).isEqualTo(400);
    copy.finish();
    assertSameAsTwin();
    assertThat(copy.supervisor.warnings).isEmpty();
  }

  @Test
  void rowsAreVerifiedDuringTheBuildUpToTheFirstThatTheLogDoesNotExplain() {
    create("id", 30_000);
    Copier copy = copier(JobOptions.builder().threads(3).build());
    copy.steps.prepare();
    copy.steps.backfill();
    onBoth("UPDATE %s SET n = -n WHERE id %% 100 = 0");
    onBoth("DELETE FROM %s WHERE id %% 100 = 1");
    root.execute("SET sql_log_bin = 0");
    onBoth("UPDATE %s SET n = 0 WHERE id = 12345");
    root.execute("SET sql_log_bin = 1");
    CountDownLatch compared = new CountDownLatch(2);
    copy.supervisor.actions.put("after-early-compare", compared::countDown);
    copy.supervisor.actions.put(
        "before-statement",
        () ->
            assertThat(Uninterruptibles.awaitUninterruptibly(compared, Duration.ofMinutes(2)))
                .isTrue());

    copy.steps.buildIndexes();

    assertThat(stored(copy).phase()).isEqualTo(Phase.VERIFY);
    assertThat(Integer.parseInt(stored(copy).frontier().literals().get(0))).isBetween(1, 12_344);
    copy.steps.verify();
    assertThat(copy.supervisor.warnings).containsExactly(WarningCode.REPAIRED);
    copy.finish();
    assertSameAsTwin();
    assertThat(copy.supervisor.warnings).hasSize(1);
  }

  @Test
  void buildOutlivesTheConnectionThatComparedBesideIt() {
    create("id", 20_000);
    Copier copy = copier(JobOptions.builder().threads(2).build());
    copy.steps.prepare();
    copy.steps.backfill();
    CountDownLatch compared = new CountDownLatch(1);
    copy.supervisor.actions.put(
        "after-early-compare",
        () -> {
          String lock = copy.tables.shadowMark() + ":0";
          root.execute("KILL " + root.one("SELECT IS_USED_LOCK(?)", lock).number(0));
          compared.countDown();
        });
    copy.supervisor.actions.put(
        "before-statement",
        () -> {
          assertThat(Uninterruptibles.awaitUninterruptibly(compared, Duration.ofMinutes(2)))
              .isTrue();
          onBoth("UPDATE %s SET n = -1 WHERE id = 1");
        });

    copy.steps.buildIndexes();

    assertThat(stored(copy).phase()).isEqualTo(Phase.VERIFY);
    assertThat(root.one("SELECT n FROM " + copy.shadow() + " WHERE id = 1").number(0))
        .isEqualTo(-1);
  }

  private void create(String key, int rows) {
    root.execute("USE " + schema);
    root.execute(
        "CREATE TABLE t (id INT, n INT, u INT, UNIQUE (u), KEY (n), PRIMARY KEY (" + key + "))");
    root.execute("CREATE TABLE twin LIKE t");
    onBoth("INSERT INTO %s SELECT n, n %% 7, n FROM util.seq WHERE n <= " + rows);
    root.query("ANALYZE TABLE t");
  }

  private Copier copier(JobOptions options) {
    Copier copy = Copier.of(target, schema, WIDEN);
    copy.supervisor.options = options;
    return copy;
  }

  /** Changes rows all over the table, and moves unique values from one to another. */
  private void write(Random random, int rows) {
    onBoth("UPDATE %s SET n = n + 1 WHERE id %% 50 = " + random.nextInt(50));
    for (int i = 0; i < 4; i++) {
      int value = 1 + random.nextInt(rows);
      onBoth("DELETE FROM %s WHERE u = " + value);
      onBoth("UPDATE %s SET u = " + value + " WHERE id = " + (1 + random.nextInt(rows)));
    }
  }

  private void onBoth(String statement) {
    root.execute(statement.formatted("t"));
    root.execute(statement.formatted("twin"));
  }

  private Checkpoint stored(Copier copy) {
    return Json.read(
        ControlRow.read(root, copy.tables.shadowMark()).checkpoint(), Checkpoint.class);
  }

  private void assertSameAsTwin() {
    String rows = "SELECT GROUP_CONCAT(id, ':', n, ':', u ORDER BY id) FROM ";
    assertThat(root.one(rows + "t").text(0)).isEqualTo(root.one(rows + "twin").text(0));
  }
}
