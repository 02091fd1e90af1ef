package dev.alterflow.activities.change.rows;

import static dev.alterflow.activities.change.rows.Trial.key;
import static dev.alterflow.activities.change.rows.Trial.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.key.KeyRange;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
  /** A type, a value, and the nearest other value. */
  private static final List<List<String>> DAMAGES =
      List.of(
          List.of("BIGINT UNSIGNED", "18446744073709551615", "18446744073709551614"),
          List.of("INT", "0", "NULL"),
          List.of("DECIMAL(65,30)", "1", "1.000000000000000000000000000001"),
          List.of("FLOAT", "1", "1.0000001192092896"),
          List.of("FLOAT(7,2)", "1.01", "1.02"),
          List.of("DOUBLE", "1", "1.0000000000000002e0"),
          List.of("DOUBLE", "0", "-0e0"),
          List.of("BIT(64)", "18446744073709551615", "18446744073709551614"),
          List.of("YEAR", "0", "2000"),
          List.of("DATE", "'0000-00-00'", "NULL"),
          List.of("DATE", "'1911-00-00'", "'1911-00-01'"),
          List.of("DATETIME(6)", "'2024-01-01'", "'2024-01-01 00:00:00.000001'"),
          List.of("TIMESTAMP(6) NULL", "'2024-01-01'", "'2024-01-01 00:00:00.000001'"),
          List.of("TIME(6)", "'00:00:00.000001'", "'-00:00:00.000001'"),
          List.of("CHAR(3)", "'a'", "'A'"),
          List.of("VARCHAR(3) CHARSET latin1", "'a'", "'a '"),
          List.of("VARCHAR(3) COLLATE utf8mb4_general_ci", "'a'", "'a '"),
          List.of("VARCHAR(3) COLLATE utf8mb4_general_ci", "'😀'", "'😁'"),
          List.of("CHAR(3)", "'a'", "CONCAT('a', CHAR(0 USING utf8mb4))"),
          List.of("VARCHAR(3)", "''", "NULL"),
          List.of("MEDIUMTEXT", "REPEAT('a', 100000)", "CONCAT(REPEAT('a', 99999), 'A')"),
          List.of("TEXT", "'e'", "'é'"),
          List.of("BINARY(2)", "'a'", "'a '"),
          List.of("VARBINARY(2)", "x'01'", "x'0100'"),
          List.of("MEDIUMBLOB", "REPEAT('a', 100000)", "CONCAT(REPEAT('a', 99999), 'A')"),
          List.of("ENUM('', 'a')", "1", "0"),
          List.of("ENUM('😀', '😁')", "1", "2"),
          List.of("SET('a', 'b')", "1", "3"),
          List.of("JSON", "'[1]'", "'[1.0]'"),
          List.of("JSON", "JSON_ARRAY(1.5)", "JSON_ARRAY(1.5e0)"),
          List.of("JSON", "JSON_ARRAY(DATE'2024-01-01')", "JSON_ARRAY('2024-01-01')"),
          List.of("JSON", "'null'", "NULL"),
          List.of("POINT", "POINT(1, 1)", "POINT(1, 1.0000000000000002e0)"),
          List.of("GEOMETRY", "POINT(1, 1)", "ST_SRID(POINT(1, 1), 3857)"));

  @Test
  void seesTheSmallestDamageInEachType() {
    String columns = each(i -> "c" + i + " " + DAMAGES.get(i).get(0));
    String values = each(i -> DAMAGES.get(i).get(1));
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, " + columns + ")",
            "INSERT INTO t VALUES (1, %s), (2, %s)".formatted(values, values))) {
      RowSync sync = trial.mode("STRICT_ALL_TABLES").alter("MODIFY id BIGINT").copy();
      Comparison comparison = new Comparison(trial.mapping(), trial.session);
      for (int i = 0; i < DAMAGES.size(); i++) {
        // By way of NULL, as MySQL skips an update to a value that it takes for the same.
        trial.run("UPDATE _af_1_new SET c%d = NULL WHERE id = 2".formatted(i));
        trial.run("UPDATE _af_1_new SET c%d = %s WHERE id = 2".formatted(i, DAMAGES.get(i).get(2)));
        assertThat(comparison.differences(KeyRange.ALL, 5).keys())
            .as("%s", DAMAGES.get(i))
            .isEqualTo(keys(2));
        sync.syncKeys(keys(2), Set.of(), KeyRange.WHOLE_TABLE, Trial.NO_EVICTION);
        assertThat(comparison.differences(keys(1, 2)).keys()).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"MODIFY n BIGINT", "MODIFY n VARCHAR(9) DEFAULT (id + other)"})
  void seesExchangedMissingAndExtraRows(String change) {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, n INT, other INT)",
            "INSERT INTO t SELECT n, n, 0 FROM util.seq WHERE n <= 9")) {
      trial.alter(change).copy();
      trial.run(
          "UPDATE _af_1_new SET n = 3 - n WHERE id <= 2",
          "UPDATE _af_1_new SET id = 20 WHERE id = 5");
      Comparison comparison = new Comparison(trial.mapping(), trial.session);
      assertThat(comparison.differences(KeyRange.ALL, 4))
          .isEqualTo(new Differences(keys(1, 2, 5, 20), true));
      assertThat(comparison.differences(new KeyRange(key(1), key(5)), 4).keys())
          .isEqualTo(keys(2, 5));
      for (int most = 1; most <= 3; most++) {
        Differences some = comparison.differences(KeyRange.ALL, most);
        assertThat(some.keys()).hasSize(most);
        assertThat(some.complete()).isFalse();
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "INT(6) ZEROFILL | n | MODIFY id BIGINT",
        "BIGINT UNSIGNED | 18446744073709551615 - n | MODIFY v BIGINT",
        "VARCHAR(9) | CONCAT('é', n) | MODIFY v BIGINT",
        "BINARY(16) | UNHEX(LEFT(SHA2(n, 256), 32)) | MODIFY v BIGINT",
        "DATETIME(3) | '2024-01-01' + INTERVAL n SECOND | MODIFY v BIGINT"
      })
  void hashesARangeInsteadOfLookingEachRowUp(String type, String key, String change) {
    try (Trial trial =
        new Trial(
            "(id " + type + " PRIMARY KEY, v INT)",
            "INSERT INTO t SELECT " + key + ", n FROM util.seq WHERE n <= 500")) {
      trial.mode("STRICT_ALL_TABLES").alter(change).copy();
      trial.run("UPDATE t SET v = 0 WHERE v = 1", "DELETE FROM _af_1_new WHERE v = 2");
      String lookUps = "SHOW SESSION STATUS LIKE 'Handler_read_key'";
      long before = trial.session.one(lookUps).number(1);

      assertThat(trial.differences()).hasSize(2);

      boolean hashes = ServerFacts.read(trial.session).version() >= 80033;
      assertThat(trial.session.one(lookUps).number(1) - before < 500).isEqualTo(hashes);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"NOT NULL", "NULL"})
  void readsNoRowsBeyondItsRange(String nullability) {
    try (Trial trial =
        new Trial(
            "(id INT NOT NULL UNIQUE, v INT)",
            "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 1000")) {
      trial.alter("MODIFY id BIGINT " + nullability).copy();
      trial.run("DELETE FROM _af_1_new WHERE id IN (15, 500)");
      Comparison comparison = new Comparison(trial.mapping(), trial.session);
      String reads = "SHOW SESSION STATUS LIKE 'Handler_read_next'";
      long before = trial.session.one(reads).number(1);

      assertThat(comparison.differences(new KeyRange(key(10), key(20)), 100).keys())
          .isEqualTo(keys(15));

      assertThat(trial.session.one(reads).number(1) - before).isLessThan(100);
    }
  }

  @Test
  void seesEveryDifferenceInARangeThatOverflowsTheJoinBuffer() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, scan MEDIUMBLOB)",
            "INSERT INTO t SELECT n, REPEAT('a', 1000000) FROM util.seq WHERE n <= 70")) {
      trial.mode("STRICT_ALL_TABLES").alter("MODIFY id BIGINT").copy();
      trial.run(
          "UPDATE t SET scan = CONCAT(REPEAT('a', 999999), 'b') WHERE id IN (1, 70)",
          "DELETE FROM _af_1_new WHERE id IN (2, 69)");

      assertThat(trial.differences()).isEqualTo(keys(1, 2, 69, 70));
    }
  }

  @Test
  void seesAValueThatNoLongerFits() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, word VARCHAR(9))",
            "INSERT INTO t SELECT n, 'abc' FROM util.seq WHERE n <= 9")) {
      trial.alter("MODIFY word VARCHAR(3)").copy();
      trial.run("UPDATE t SET word = 'abcd' WHERE id = 4", "DELETE FROM t WHERE id = 9");
      assertThat(trial.differences()).isEqualTo(keys(4, 9));
    }
  }

  @Test
  void seesTheCaseOfAKeyAndTakesAZeroDateForAKey() {
    try (Trial trial =
        new Trial(
            "(day DATE, word VARCHAR(9), n INT, PRIMARY KEY (day, word(2) DESC))",
            "INSERT INTO t VALUES ('0000-00-00', 'abc', 1), ('2024-01-01', 'abc', 2)")) {
      RowSync sync = trial.mode("").alter("MODIFY n DOUBLE").copy();
      trial.run("UPDATE t SET word = 'abC' WHERE n = 1");
      assertThat(trial.differences()).hasSize(1);
      sync.syncKeys(trial.differences(), Set.of(), KeyRange.WHOLE_TABLE, Trial.NO_EVICTION);
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));
    }
  }

  @Test
  void takesAFreshSnapshotEachTimeAndKeepsNone() {
    try (Trial trial = new Trial("(id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 1)")) {
      RowSync sync = trial.alter("MODIFY n BIGINT").copy();
      trial.run("BEGIN", "UPDATE t SET n = 2");
      // In REPEATABLE READ this would wait for the application's lock.
      assertThat(sync.syncRange(KeyRange.ALL, Trial.NO_EVICTION)).hasValue(1);
      trial.run("COMMIT");
      assertThat(trial.differences()).isEqualTo(keys(1));
    }
  }

  @Test
  void leavesTheSessionAsItWas() {
    try (Trial trial =
        new Trial("(id INT PRIMARY KEY, at DATETIME)").alter("MODIFY at TIMESTAMP")) {
      trial.sync();
      String settings = "SELECT @@sql_mode, @@time_zone, @@autocommit, @@transaction_isolation";
      String before = Trial.printed(trial.session.one(settings));
      assertThat(trial.differences()).isEmpty();
      assertThat(Trial.printed(trial.session.one(settings)))
          .isEqualTo(before)
          .contains("Europe/Berlin");
    }
  }

  private static String each(IntFunction<String> ofColumn) {
    return IntStream.range(0, DAMAGES.size()).mapToObj(ofColumn).collect(Collectors.joining(", "));
  }
}
