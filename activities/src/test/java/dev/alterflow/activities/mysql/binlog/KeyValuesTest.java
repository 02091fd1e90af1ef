package dev.alterflow.activities.mysql.binlog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeySamples;
import dev.alterflow.activities.mysql.key.KeySamples.Sample;
import dev.alterflow.activities.testing.MySqlServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For every type, a key from the log equals the key that SELECT gives. */
class KeyValuesTest {
  private static final long SEED = Long.getLong("alterflow.seed", 1);

  /** Several types to a key, which saves tables and shows that each value ends where it should. */
  static List<List<Sample>> keys() {
    List<Sample> samples = new ArrayList<>(KeySamples.all());
    Collections.shuffle(samples, new Random(SEED));
    return Lists.partition(samples, 6);
  }

  @ParameterizedTest
  @MethodSource("keys")
  void loggedKeysEqualSelectedOnes(List<Sample> samples) {
    Random random = new Random(SEED);
    String columns =
        each(samples, i -> "k%1$d %2$s NOT NULL, v%1$d %2$s".formatted(i, samples.get(i).type()));
    String parts = each(samples, i -> "k" + i + samples.get(i).prefix());
    String create = "CREATE TABLE t (" + columns + ", PRIMARY KEY (" + parts + "))";
    try (Watch watch = new Watch(MySqlServer.shared(), KeySamples.LENIENT, create)) {
      ChangeStream stream = watch.open();
      watch.run(
          IntStream.range(0, 300)
              .mapToObj(row -> "(" + each(samples, i -> pair(samples.get(i), random)) + ")")
              .collect(joining(", ", "INSERT IGNORE INTO t VALUES ", "")));
      Set<Key> selected = Set.copyOf(watch.key.keys(watch.writer, "TRUE", 1000));
      assertThat(watch.drain(stream).inserted())
          .as("seed %d", SEED)
          .isNotEmpty()
          .isEqualTo(selected);

      watch.run("SET binlog_row_image = MINIMAL", "DELETE FROM t");
      assertThat(watch.drain(stream).keys()).as("seed %d", SEED).isEqualTo(selected);

      watch.run("INSERT IGNORE INTO t (v0) VALUES (NULL)");
      assertThat(watch.drain(stream).keys())
          .containsExactlyElementsOf(watch.key.keys(watch.writer, "TRUE", 9));
    }
  }

  @Test
  void aKeyLeftOutOfAMinimalInsertIsItsDefault() {
    String create =
        """
        CREATE TABLE t (a INT DEFAULT -5, b VARBINARY(4) DEFAULT 0x00FF00, c CHAR(3) DEFAULT '😀',
          d TIMESTAMP(2) DEFAULT '2023-10-29 12:00:00.25', e ENUM('x','y') DEFAULT 'y',
          f BIT(9) DEFAULT b'101', g DATETIME(6) DEFAULT NOW(6), h INT DEFAULT (RAND() * 1000),
          i VARCHAR(2) CHARACTER SET latin1 DEFAULT 'Å', v INT, PRIMARY KEY (a, b, c, d, e, f, g, h, i))
        """;
    try (Watch watch = new Watch(MySqlServer.shared(), "SET time_zone = '+05:00'", create)) {
      ChangeStream stream = watch.open();
      watch.run(
          "SET binlog_row_image = MINIMAL, time_zone = '+00:00'", "INSERT INTO t (v) VALUES (1)");
      assertThat(watch.drain(stream).keys())
          .containsExactlyElementsOf(watch.key.keys(watch.writer, "TRUE", 9));
    }
  }

  private static String pair(Sample sample, Random random) {
    return sample.value().apply(random)
        + ", "
        + (random.nextBoolean() ? "NULL" : sample.value().apply(random));
  }

  private static String each(List<Sample> samples, IntFunction<String> part) {
    return IntStream.range(0, samples.size()).mapToObj(part).collect(joining(", "));
  }
}
