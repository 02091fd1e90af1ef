package dev.alterflow.activities.change.rows;

import static dev.alterflow.activities.change.rows.Trial.NO_EVICTION;
import static dev.alterflow.activities.change.rows.Trial.assertFails;
import static dev.alterflow.activities.change.rows.Trial.key;
import static dev.alterflow.activities.change.rows.Trial.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSyncTest {
  private static Trial numbered(int rows) {
    return new Trial(
        "(id INT PRIMARY KEY, n INT)",
        "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= " + rows);
  }

  @Test
  void copiesSyncsAndClearsByTheFrontier() {
    try (Trial trial = numbered(12_000).alter("MODIFY n BIGINT")) {
      RowSync sync = trial.sync();
      KeyRange copied = new KeyRange(null, key(11_000));
      assertThat(sync.copyFresh(copied)).hasValue(11_000);
      assertThat(sync.copyFresh(new KeyRange(key(10_999), null))).isEmpty();
      trial.run("UPDATE t SET n = -n", "DELETE FROM t WHERE id = 7", "INSERT INTO t VALUES (0, 0)");
      Set<Key> all = keys(LongStream.rangeClosed(0, 12_000).toArray());
      assertThat(sync.syncKeys(all, Set.of(), List.of(copied), NO_EVICTION)).isTrue();
      assertThat(trial.query("SELECT * FROM _af_1_new"))
          .isEqualTo(trial.query("SELECT * FROM t WHERE id <= 11000"));
      sync.clear(new KeyRange(key(2), null));
      assertThat(trial.rows(trial.shadow)).containsExactly("0|0", "1|-1", "2|-2");
      sync.clear(KeyRange.ALL);
      assertThat(trial.rows(trial.shadow)).isEmpty();
    }
  }

  @Test
  void waitsForNoLockOnSourceRowsAndLeavesNothingOpen() {
    try (Trial trial = numbered(5).alter("MODIFY n DECIMAL(5,1) UNIQUE")) {
      RowSync sync = trial.copy();
      trial.run("UPDATE t SET n = 3 - n WHERE id <= 2", "BEGIN", "UPDATE t SET n = n + 100");
      assertThat(sync.syncKeys(keys(1), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isTrue();
      assertThat(trial.differences()).isEmpty();
      trial.run("ROLLBACK", "SET lock_wait_timeout = 1", "LOCK TABLES t WRITE, _af_1_new WRITE");
      assertThat(trial.rows(trial.shadow)).startsWith("1|2.0", "2|1.0");
    }
  }

  @Test
  void writesNothingOnceTheGuardObjects() {
    try (Trial trial = numbered(5).alter("MODIFY n BIGINT")) {
      RowSync sync =
          new RowSync(
              trial.mapping(),
              trial.session,
              () -> {
                throw new IllegalStateException("fenced");
              });
      assertThatThrownBy(() -> sync.copyFresh(KeyRange.ALL)).hasMessage("fenced");
      assertThat(trial.rows(trial.shadow)).isEmpty();
    }
  }

  @Test
  void retriesDeadlocksButNotForEver() {
    try (Trial trial = numbered(5).alter("MODIFY n BIGINT")) {
      AtomicInteger deadlocks = new AtomicInteger(3);
      Runnable guard =
          () -> {
            if (deadlocks.getAndDecrement() > 0) {
              trial.session.execute("SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213");
            }
          };
      RowSync sync = new RowSync(trial.mapping(), trial.session, guard);
      assertThat(sync.copyFresh(KeyRange.ALL)).hasValue(5);
      deadlocks.set(1000);
      assertThatThrownBy(() -> sync.clear(KeyRange.ALL)).isInstanceOf(MySqlException.class);
    }
  }

  @Test
  void keepsTheTablesLockedWhileItSyncsAndCompares() {
    try (Trial trial = numbered(5).alter("MODIFY n DECIMAL(5,1) UNIQUE")) {
      RowSync sync = trial.copy();
      Comparison comparison = new Comparison(trial.mapping(), trial.session);
      trial.run("UPDATE t SET n = 3 - n WHERE id <= 2", "DELETE FROM t WHERE id = 5");
      trial.session.execute(
          "LOCK TABLES %s WRITE, %s WRITE".formatted(trial.source.quoted(), trial.shadow.quoted()));
      assertThat(comparison.differences(keys(1, 3, 5, 9)).keys()).isEqualTo(keys(1, 5));
      assertThat(sync.syncKeys(keys(1, 5), Set.of(), KeyRange.WHOLE_TABLE, NO_EVICTION)).isTrue();
      assertThat(comparison.differences(keys(1, 2, 5)).keys()).isEmpty();
      assertThatThrownBy(() -> trial.session.query("SELECT 1 FROM util.seq LIMIT 1"))
          .hasMessageContaining("not locked");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MODIFY n SMALLINT | 40000 | 1264 | column 'n'",
        "MODIFY n INT NOT NULL | NULL | 1138 | Column 'n'",
        "MODIFY n CHAR(4) | 12345 | 1406 | column 'n'",
        "ADD CONSTRAINT positive CHECK (n > 0) | -1 | 3819 | 'positive'",
        "ADD c INT AS (n * 500) STORED | 9000000 | 1264 | column 'c'"
      })
  void namesTheRowThatDoesNotFit(String change, String value, int errno, String where) {
    try (Trial trial = numbered(2500).alter(change)) {
      trial.run("UPDATE t SET n = " + value + " WHERE id = 2345");
      AlterflowException failure =
          assertFails(
              ErrorCode.DATA_DOES_NOT_FIT,
              () -> trial.sync().copyFresh(KeyRange.ALL),
              trial.source.toString(),
              "(id = 2345)",
              where);
      assertThat(failure).hasMessageNotContainingAny("_af_", "at row");
      assertThat(failure.problem().mysqlErrno()).isEqualTo(errno);
      assertThat(trial.rows(trial.shadow)).isEmpty();
    }
  }

  @Test
  void carriesOnWhenTheMisfitIsMended() {
    try (Trial trial = numbered(128).alter("MODIFY n TINYINT")) {
      AtomicInteger transactions = new AtomicInteger();
      Runnable mend =
          () -> {
            if (transactions.incrementAndGet() == 2) {
              trial.run("DELETE FROM t WHERE id = 128");
            }
          };
      assertThat(
              new RowSync(trial.mapping(), trial.session, mend)
                  .syncRange(KeyRange.ALL, NO_EVICTION))
          .hasValue(127);
    }
  }

  @Test
  void blamesNoRowForAFullTable() {
    try (Trial trial = numbered(5).alter("MODIFY n BIGINT")) {
      RowSync sync = trial.sync();
      trial.run(
          "CREATE TRIGGER no_room BEFORE INSERT ON _af_1_new FOR EACH ROW SIGNAL SQLSTATE 'HY000'"
              + " SET MYSQL_ERRNO = 1114, MESSAGE_TEXT = 'The table is full'");
      assertThatThrownBy(() -> sync.copyFresh(KeyRange.ALL))
          .isInstanceOf(MySqlException.class)
          .hasMessageContaining("is full");
    }
  }
}
