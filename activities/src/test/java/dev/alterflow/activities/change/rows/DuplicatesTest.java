package dev.alterflow.activities.change.rows;

import static dev.alterflow.activities.change.rows.Trial.NO_EVICTION;
import static dev.alterflow.activities.change.rows.Trial.assertFails;
import static dev.alterflow.activities.change.rows.Trial.key;
import static dev.alterflow.activities.change.rows.Trial.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuplicatesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ADD UNIQUE one (v)",
        "ADD UNIQUE one (v(3))",
        "ADD UNIQUE one ((UPPER(v)))",
        "ADD g VARCHAR(9) AS (UPPER(v)), ADD UNIQUE one (g)",
        "DROP PRIMARY KEY, ADD PRIMARY KEY (v), ADD KEY (id)"
      })
  void tellsPassingDuplicatesFromRealOnes(String change) {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, v VARCHAR(9) NOT NULL)",
            "INSERT INTO t VALUES (1, 'aaa'), (2, 'bbb'), (3, 'ccc')")) {
      RowSync sync = trial.alter(change).copy();
      trial.run("UPDATE t SET v = ELT(id, 'bbb', 'aaa', 'ccc')");
      assertThat(sync.syncKeys(keys(1), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isTrue();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.altered());

      List<String> before = trial.rows(trial.shadow);
      trial.run("INSERT INTO t VALUES (4, 'CCC')");
      AlterflowException failure =
          assertFails(
              ErrorCode.DUPLICATE_ROWS,
              () -> sync.syncKeys(keys(4), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION),
              "(id = 3)",
              "(id = 4)",
              "Duplicate entry 'CCC'");
      assertThat(failure).hasMessageNotContaining("_af_");
      assertThat(failure.problem().mysqlErrno()).isEqualTo(1062);
      assertThat(trial.rows(trial.shadow)).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "VARBINARY(9) | x'2c3b27ff' | ''",
        "VARCHAR(9) CHARSET latin1 | 'é,;' | 'x'",
        "BIT(9) | 300 | 0",
        "ENUM('2','1') | 1 | 2",
        "TIMESTAMP(3) | '2023-10-29 00:30:00.5' | '2023-10-29 01:30:00.5'"
      })
  void tracesEveryKindOfKey(String type, String first, String second) {
    try (Trial trial =
        new Trial(
            "(id %s PRIMARY KEY, v CHAR(1))".formatted(type),
            "INSERT INTO t VALUES (%s, 'a'), (%s, 'b')".formatted(first, second))) {
      RowSync sync = trial.alter("ADD UNIQUE (v)").copy();
      List<Key> one = trial.mapping().sourceKey().keys(trial.application, "TRUE", 1);
      trial.run("UPDATE t SET v = IF(v = 'a', 'b', 'a')");
      assertThat(sync.syncKeys(one, Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isTrue();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));
      trial.run("UPDATE t SET v = 'a'");
      assertFails(ErrorCode.DUPLICATE_ROWS, trial::copy, "Duplicate entry 'a'");
    }
  }

  @Test
  void evictsToFollowAValueThatShiftsAlongTheTable() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, v INT)",
            "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 3000")) {
      RowSync sync = trial.alter("ADD UNIQUE (v)").copy();
      trial.run("UPDATE t SET v = v + 1");
      assertThatThrownBy(() -> sync.syncKeys(keys(1), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION))
          .hasMessageContaining("Evicted");
      assertThat(trial.rows(trial.shadow)).hasSize(3000);

      List<Key> evicted = new ArrayList<>();
      assertThat(sync.syncRange(new KeyRange(null, key(10)), evicted::addAll)).hasValue(10);
      assertThat(evicted).containsExactly(key(11));
      Set<Key> rest = keys(LongStream.rangeClosed(11, 3000).toArray());
      assertThat(sync.syncKeys(rest, Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isTrue();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));
    }
  }

  @Test
  void settlesValuesThatMoveInAMultiValuedIndex() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, tags JSON, n INT, UNIQUE one ((CAST(tags->'$.a' AS UNSIGNED ARRAY))))",
            "INSERT INTO t SELECT n, JSON_OBJECT('a', JSON_ARRAY(n - 1, n + 5000)), 0 FROM util.seq WHERE n <= 1200")) {
      RowSync sync = trial.alter("MODIFY n TINYINT").copy();
      trial.run(
          "UPDATE t SET tags = NULL",
          "UPDATE t SET tags = JSON_OBJECT('a', JSON_ARRAY(1200 - id, id + 5000))");
      assertThat(sync.syncKeys(keys(1, 2), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isFalse();
      Set<Key> all = keys(LongStream.rangeClosed(1, 1200).toArray());
      assertThat(sync.syncKeys(all, Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isTrue();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));

      trial.alter("ADD UNIQUE two ((CAST(tags->'$.b' AS UNSIGNED ARRAY)))");
      assertFails(ErrorCode.UNSUPPORTED_TABLE, trial::mapping, "index two");
    }
  }

  /** Keys arrive one by one in any order, so most syncs meet rows that are stale. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void failsIfAndOnlyIfTheSourceHasADuplicate(int seed) {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, a INT, b INT)",
            "INSERT INTO t SELECT n, n, n FROM util.seq WHERE n < 31")) {
      RowSync sync = trial.alter("ADD UNIQUE (a), ADD UNIQUE (b)").copy();
      trial.run("UPDATE t SET a = a * %d %% 31, b = b * %d %% 31".formatted(seed + 2, seed + 9));
      List<Key> order =
          LongStream.range(1, 31)
              .mapToObj(Trial::key)
              .collect(Collectors.toCollection(ArrayList::new));
      Collections.shuffle(order, new Random(seed));
      Runnable drain =
          () -> {
            Deque<Key> pending = new ArrayDeque<>(order);
            for (int round = 0; !pending.isEmpty(); round++) {
              assertThat(round).isLessThan(300);
              assertThat(
                      sync.syncKeys(
                          List.of(pending.remove()),
                          Set.of(),
                          KeyRange.WHOLE_TABLE,
                          pending::addAll))
                  .isTrue();
            }
          };
      drain.run();
      assertThat(trial.rows(trial.shadow)).isEqualTo(trial.rows(trial.source));
      trial.run("UPDATE t SET a = a * 7 % 31, b = GREATEST(2, b * 5 % 31)");
      assertFails(ErrorCode.DUPLICATE_ROWS, drain, "Duplicate entry '2'");
    }
  }
}
