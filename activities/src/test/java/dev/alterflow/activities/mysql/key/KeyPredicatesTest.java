package dev.alterflow.activities.mysql.key;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.key.KeySamples.Sample;
import dev.alterflow.activities.testing.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For every type: chunks cover each row once, and a look-up finds just its rows. */
class KeyPredicatesTest {
  private static final long SEED = Long.getLong("alterflow.seed", 1);
  private static final List<String> MODES = List.of("TRADITIONAL", "ANSI,NO_BACKSLASH_ESCAPES");

  private static TargetSession session;
  private static String schema;
  private static int tables;

  @BeforeAll
  static void connect() {
    session = MySqlServer.shared().root();
    schema = MySqlServer.shared().newDatabase();
  }

  @AfterAll
  static void disconnect() {
    session.close();
  }

  @ParameterizedTest
  @MethodSource("dev.alterflow.activities.mysql.key.KeySamples#all")
  void predicatesAreExact(Sample sample) {
    Random random = new Random(SEED + sample.toString().hashCode());
    for (String parts : List.of("k%s", random.nextBoolean() ? "k%s DESC, n" : "n DESC, k%s, m")) {
      RowKey key = fill(sample, parts.formatted(sample.prefix()), random);
      List<Key> all = key.keys(session, "TRUE", 1000);
      for (String mode : MODES) {
        session.execute("SET sql_mode = ?", mode);
        String context = "seed %d, key (%s), mode %s".formatted(SEED, parts, mode);
        assertThat(inChunks(key, 2 + random.nextInt(7)))
            .as(context)
            .containsExactlyInAnyOrderElementsOf(all);
        Key last = key.last(session).orElseThrow();
        assertThat(key.keys(session, key.within(new KeyRange(null, last)), 1000))
            .as(context)
            .isEqualTo(all);
        assertThat(key.boundary(session, new KeyRange(last, null), 1)).as(context).isEmpty();
        List<Key> some = all.stream().filter(one -> random.nextBoolean()).toList();
        assertThat(key.keys(session, key.matches(some), 1000)).as(context).isEqualTo(some);
        session.execute("BEGIN");
        for (Key one : some) {
          assertThat(session.execute(key.deleteWhere(key.matches(List.of(one)))))
              .as(context + ", " + one)
              .isEqualTo(1);
        }
        assertThat(session.execute(key.deleteWhere(key.matches(all))))
            .as(context)
            .isEqualTo(all.size() - some.size());
        session.execute("ROLLBACK");
      }
    }
  }

  /** Also deletes each chunk, as a strict mode fails a DELETE where a SELECT only warns. */
  private static List<Key> inChunks(RowKey key, int rows) {
    List<KeyRange> ranges = new ArrayList<>();
    Key after = null;
    do {
      Key upTo = key.boundary(session, new KeyRange(after, null), rows).orElse(null);
      ranges.add(new KeyRange(after, upTo));
      after = upTo;
    } while (after != null && ranges.size() < 1000);
    List<Key> found = new ArrayList<>();
    ranges.forEach(range -> found.addAll(key.keys(session, key.within(range), 1000)));
    session.execute("BEGIN");
    long deleted =
        ranges.stream()
            .mapToLong(range -> session.execute(key.deleteWhere(key.within(range))))
            .sum();
    session.execute("ROLLBACK");
    assertThat(deleted).isEqualTo(found.size());
    session.execute("SET time_zone = 'Europe/Berlin'");
    session.execute("BEGIN");
    List<Long> inZone =
        ranges.stream()
            .map(range -> session.execute(key.deleteWhere(key.withinInAnyZone(range))))
            .toList();
    session.execute("ROLLBACK");
    session.execute("SET time_zone = '+00:00'");
    assertThat(inZone)
        .isEqualTo(
            Lists.transform(
                ranges, range -> (long) key.keys(session, key.within(range), 1000).size()));
    return found;
  }

  private static RowKey fill(Sample sample, String parts, Random random) {
    TableName name = new TableName(schema, "t" + tables++);
    session.execute(KeySamples.LENIENT);
    session.execute(
        "CREATE TABLE %s (k %s NOT NULL, n INT NOT NULL, m INT NOT NULL, PRIMARY KEY (%s))"
            .formatted(name.quoted(), sample.type(), parts));
    session.execute(
        IntStream.range(0, 40)
            .mapToObj(i -> "(%s, %d, %d)".formatted(sample.value().apply(random), i % 3, i % 2))
            .collect(joining(", ", "INSERT IGNORE INTO " + name.quoted() + " VALUES ", "")));
    return RowKey.clustered(Catalog.table(session, name).orElseThrow());
  }
}
