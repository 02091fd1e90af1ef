package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.JobOptions;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Copies and reverts a table while cascades reach it. The writes and the crashes come at the copy's
 * fault points, and so between any two of its reads. The property {@code seeds} plays more rounds.
 */
class RandomCascadesTest {
  private static final List<String> POINTS =
      List.of(
          "before-round",
          "after-checkpoint",
          "before-mirror-chunk",
          "before-chunks",
          "after-chunks",
          "before-sync",
          "after-sync",
          "before-mirror-commit",
          "after-mirror-commit",
          "before-compare",
          "before-lock");

  /** Each copy gets this many turns of writes, so that it ends. */
  private static final int BURSTS = 150;

  private final MySqlServer server = MySqlServer.shared();
  private final String schema = server.newDatabase();
  private final Target target = server.target();
  private final TargetSession root = server.root();

  @AfterEach
  void disconnect() {
    root.close();
    target.close();
  }

  static Stream<Arguments> rounds() {
    return IntStream.rangeClosed(1, Integer.getInteger("seeds", 1))
        .boxed()
        .flatMap(seed -> Stream.of(Lineage.values()).map(each -> Arguments.of(each, seed)));
  }

  @ParameterizedTest
  @MethodSource("rounds")
  void newTableHasTheRowsThatTheOldOneHadAtTheSwap(Lineage lineage, int seed) {
    Random random = new Random(seed);
    root.execute("USE " + schema);
    lineage.tables.forEach(root::execute);
    for (int i = 0; i < 60; i++) {
      root.execute(lineage.insert(random));
    }
    Copier copy = Copier.of(target, schema, "ALTER TABLE t MODIFY n BIGINT");
    Applied applied = finishUnderWrites(copy, lineage, random);
    for (int i = 0; i < 20; i++) {
      write(lineage, random);
    }
    finishUnderWrites(copy.revert(applied), lineage, random);
  }

  private Applied finishUnderWrites(Copier copy, Lineage lineage, Random random) {
    copy.supervisor.options = JobOptions.builder().threads(1).batchSize(4).build();
    AtomicInteger bursts = new AtomicInteger();
    AtomicReference<List<String>> atSwap = new AtomicReference<>();
    for (String point : POINTS) {
      copy.supervisor.actions.put(
          point,
          () -> {
            // A quiet moment now and then lets the copy catch up, as it must to go on.
            boolean lock = point.equals("before-lock");
            if (lock || (random.nextBoolean() && bursts.incrementAndGet() < BURSTS)) {
              for (int writes = random.nextInt(lock ? 12 : 5); writes > 0; writes--) {
                write(lineage, random);
              }
              atSwap.set(rows());
              if (!lock && random.nextInt(25) == 0) {
                throw new Stopped("a crash");
              }
            }
          });
    }
    for (int attempts = 0; attempts < 100; attempts++) {
      try {
        Applied applied = copy.finish();
        assertThat(rows()).isEqualTo(atSwap.get());
        assertThat(copy.supervisor.messages).isEmpty();
        assertThat(root.query("SHOW TABLES LIKE '%mirror%'")).isEmpty();
        return applied;
      } catch (Stopped e) {
        // A cut-over may also stop by itself, when a lock takes too long.
        assertThat(e)
            .hasMessageMatching("a crash|an interrupted swap|a metadata lock|a new bridge");
      }
    }
    throw new AssertionError("The copy does not end");
  }

  /** With checks off nothing cascades, and orphans are left that a later parent may adopt. */
  private void write(Lineage lineage, Random random) {
    root.execute("SET foreign_key_checks = " + (random.nextInt(15) == 0 ? 0 : 1));
    try {
      root.execute(lineage.write(random));
    } catch (MySqlException e) {
      // IGNORE does not cover a cascade that meets a duplicate, a cycle or the limit on depth.
      assertThat(e.errno()).isIn(1451, 1761, 3008);
    }
  }

  private List<String> rows() {
    return root.query("SELECT * FROM t").stream()
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::textOrNull).toList().toString())
        .sorted()
        .toList();
  }
}
