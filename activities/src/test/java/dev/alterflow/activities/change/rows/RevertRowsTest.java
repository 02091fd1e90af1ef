package dev.alterflow.activities.change.rows;

import static dev.alterflow.activities.change.rows.Trial.NO_EVICTION;
import static dev.alterflow.activities.change.rows.Trial.assertFails;
import static dev.alterflow.activities.change.rows.Trial.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RevertRowsTest {
  private static RowSync sync(Trial trial, RowMapping mapping) {
    return new RowSync(mapping, trial.session, () -> {});
  }

  @Test
  void keepsDroppedValuesAndGivesNewRowsTheDefaults() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, n INT, memo INT DEFAULT 7, mood ENUM('😀', '😁') NOT NULL, day DATE NOT NULL)",
            "INSERT INTO t SELECT n, n, -n, 2, '1911-00-00' FROM util.seq WHERE n <= 4")) {
      trial.dropping("memo", "mood", "day").renaming("n", "m");
      RowMapping mapping =
          trial.alter("DROP memo, DROP mood, DROP day, CHANGE n m BIGINT, ADD extra INT").swap();
      trial.run(
          "UPDATE t SET m = 10, extra = 1 WHERE id = 1",
          "DELETE FROM t WHERE id IN (2, 3)",
          "INSERT INTO t (id, m) VALUES (3, 30), (5, 50)");
      trial.session.execute(
          "LOCK TABLES %s WRITE, %s WRITE, %s WRITE"
              .formatted(
                  trial.source.quoted(),
                  trial.shadow.quoted(),
                  mapping.stashTable().orElseThrow().quoted()));
      RowSync sync = sync(trial, mapping);
      assertThat(sync.syncKeys(keys(1, 2, 3, 5), keys(3, 5), KeyRange.WHOLE_TABLE, NO_EVICTION))
          .isTrue();
      assertThat(sync.syncKeys(keys(1, 3, 5), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION))
          .isTrue();
      trial.session.execute("UNLOCK TABLES");
      assertThat(trial.query("SELECT id, n, memo, mood + 0, CONCAT(day) FROM _af_1_new"))
          .containsExactly(
              "1|10|-1|2|1911-00-00",
              "3|30|7|1|0000-00-00",
              "4|4|-4|2|1911-00-00",
              "5|50|7|1|0000-00-00");
      assertThat(new Comparison(mapping, trial.session).differences(KeyRange.ALL, 9).keys())
          .isEmpty();
      assertThat(mapping.converts()).isFalse();
    }
  }

  @Test
  void keepsDroppedValuesOverAnEvictionAndASecondRevert() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, v INT UNIQUE, memo INT)",
            "INSERT INTO t SELECT n, n, -n FROM util.seq WHERE n <= 4")) {
      RowMapping first = trial.dropping("memo").alter("DROP memo").swap();
      trial.run("UPDATE t SET v = v + 1 ORDER BY v DESC");
      List<Key> evicted = new ArrayList<>();
      sync(trial, first).syncKeys(keys(1), Set.of(), KeyRange.WHOLE_TABLE, evicted::addAll);
      assertThat(evicted).containsExactly(Trial.key(2));
      sync(trial, trial.backward())
          .syncKeys(keys(1, 2, 3, 4), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION);
      assertThat(trial.rows(trial.shadow)).containsExactly("1|2|-1", "2|3|-2", "3|4|-3", "4|5|-4");
    }
  }

  @Test
  void comparesThroughTheForwardConversion() {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, coarser DECIMAL(9,4), finer DECIMAL(9,1))",
            "INSERT INTO t VALUES (1, 1.2345, 1), (2, 1, 1)")) {
      RowMapping mapping =
          trial.alter("MODIFY coarser DECIMAL(9,2), MODIFY finer DECIMAL(9,3)").swap();
      assertThat(mapping.stashTable()).isEmpty();
      assertThat(mapping.converts()).isTrue();
      trial.run("UPDATE t SET finer = 1.001 WHERE id = 2");
      sync(trial, mapping).syncKeys(keys(2), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION);
      assertThat(new Comparison(mapping, trial.session).differences(KeyRange.ALL, 9).keys())
          .isEqualTo(keys(2));
      assertThat(trial.rows(trial.shadow)).contains("1|1.2345|1.0");
    }
  }

  @Test
  void refusesADroppedColumnThatNewRowsCannotGet() {
    try (Trial trial = new Trial("(id INT PRIMARY KEY, twice INT DEFAULT (id * 2))")) {
      trial.dropping("twice").alter("DROP twice");
      assertFails(
          ErrorCode.UNSUPPORTED_TABLE, trial::swap, "Cannot revert " + trial.source, "twice");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "(2, 'too long', 0) | 2 | DATA_DOES_NOT_FIT | column 'word'",
        "(5000000000, 'a', 0) | 5000000000 | DATA_DOES_NOT_FIT | column 'id'",
        "(1, 'b', 1) | 1 | DUPLICATE_ROWS | Duplicate entry '1'"
      })
  void cutsNothingEvenAfterALaxChange(String row, long id, ErrorCode code, String cause) {
    try (Trial trial =
        new Trial(
            "(id INT PRIMARY KEY, word VARCHAR(3), part INT NOT NULL, memo INT)",
            "INSERT INTO t VALUES (1, 'a', 0, 0)")) {
      trial.mode("").dropping("memo");
      trial.alter(
          "MODIFY id BIGINT, MODIFY word TEXT, DROP memo, DROP PRIMARY KEY, ADD PRIMARY KEY (id, part)");
      RowSync sync = sync(trial, trial.swap());
      trial.run("INSERT INTO t VALUES " + row);
      assertFails(
          code,
          () -> sync.syncKeys(keys(id), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION),
          "Cannot revert " + trial.source,
          "id = " + id,
          cause);
    }
  }
}
