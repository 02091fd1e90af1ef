package dev.alterflow.activities.mysql.binlog;

import static dev.alterflow.activities.mysql.binlog.Watch.ids;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way to write a row. The key comes last, so that each value before it must be skipped. */
class RowEventsTest {
  private final MySqlServer server = MySqlServer.shared();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "binlog_row_image = FULL",
        "binlog_row_image = MINIMAL",
        "binlog_row_image = NOBLOB",
        "binlog_row_value_options = PARTIAL_JSON",
        "binlog_row_value_options = PARTIAL_JSON, binlog_row_image = MINIMAL",
        "binlog_transaction_compression = ON, binlog_rows_query_log_events = ON"
      })
  void oldAndNewKeysAreFound(String settings) {
    String documents =
        IntStream.range(0, 9).mapToObj(i -> "j" + i + " JSON").collect(joining(", "));
    try (Watch watch =
        new Watch(
            server,
            "CREATE TABLE t (f FLOAT DEFAULT 1, d DOUBLE DEFAULT 2, b TEXT, g POINT, v INT, "
                + documents
                + ", twice INT AS (v * 2), u INT UNIQUE, id INT PRIMARY KEY DEFAULT 99,"
                + " KEY ((v + 1)), KEY ((CAST(j8->'$.tags' AS CHAR(9) ARRAY))))",
            "ALTER TABLE t ADD later INT DEFAULT 3",
            "CREATE TABLE neighbour (id INT PRIMARY KEY)",
            "INSERT INTO t (id, u, b, g, j8) SELECT n, n, 'text', POINT(1, 2),"
                + " JSON_OBJECT('a', 1, 'pad', REPEAT('p', 300), 'tags', JSON_ARRAY('x'))"
                + " FROM util.seq WHERE n <= 9")) {
      watch.run(
          "SET " + settings,
          "BEGIN",
          "UPDATE t SET j8 = JSON_SET(j8, '$.a', 2) WHERE id IN (1, 2)",
          "INSERT INTO neighbour VALUES (50)",
          "UPDATE t SET id = 30, j8 = JSON_REMOVE(j8, '$.a') WHERE id = 3",
          "UPDATE t SET v = 5 WHERE id = 4",
          "DELETE FROM t WHERE id = 5",
          "INSERT INTO t (id) VALUES (20), (21)",
          "COMMIT",
          "INSERT INTO t (id, u) VALUES (0, 6) ON DUPLICATE KEY UPDATE id = 60",
          "REPLACE INTO t (u) VALUES (7)");
      Changes changes = watch.since(watch.start);
      assertThat(changes.keys())
          .containsExactlyElementsOf(ids(1, 2, 3, 30, 4, 5, 20, 21, 6, 60, 7, 99));
      assertThat(changes.inserted()).containsExactlyElementsOf(ids(30, 20, 21, 60, 99));
    }
  }

  @Test
  void aRowOfNothingButDefaultsIsFound() {
    try (Watch watch = new Watch(server, "CREATE TABLE t (id INT PRIMARY KEY DEFAULT 4, v INT)")) {
      watch.run(
          "SET binlog_row_image = MINIMAL", "INSERT INTO t VALUES (DEFAULT, 1)", "DELETE FROM t");
      LogPosition position = watch.end();
      watch.run("INSERT INTO t () VALUES ()");
      assertThat(watch.since(position).inserted()).containsExactlyElementsOf(ids(4));
    }
  }

  @Test
  void aGeneratedKeyFollowsItsBaseInAMinimalImage() {
    try (Watch watch =
        new Watch(server, "CREATE TABLE t (v INT, id INT AS (v * 2) STORED PRIMARY KEY)")) {
      watch.run(
          "SET binlog_row_image = MINIMAL", "INSERT INTO t (v) VALUES (1)", "UPDATE t SET v = 4");
      assertThat(watch.since(watch.start).keys()).containsExactlyElementsOf(ids(2, 8));
    }
  }

  @Test
  void anInvisibleKeyIsFoundAmongInstantlyChangedColumns() {
    try (Watch watch =
        new Watch(
            server,
            "SET sql_generate_invisible_primary_key = ON",
            "CREATE TABLE t (gone TEXT, v INT)",
            "INSERT INTO t VALUES ('a', 1)",
            "ALTER TABLE t DROP gone, ADD added CHAR(3) DEFAULT 'new' AFTER my_row_id, ALGORITHM = INSTANT")) {
      watch.run("UPDATE t SET v = 2", "INSERT INTO t (v) VALUES (3)");
      assertThat(watch.since(watch.start).keys()).containsExactlyElementsOf(ids(1, 2));
    }
  }

  @Test
  void rowsMoveBetweenPartitions() {
    try (Watch watch =
        new Watch(
            server, "CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 3")) {
      watch.run("INSERT INTO t VALUES (1), (2)", "UPDATE t SET id = 6 WHERE id = 1");
      assertThat(watch.since(watch.start).keys()).containsExactlyElementsOf(ids(1, 2, 6));
    }
  }

  @Test
  void anEventMaySpanPackets() {
    try (Watch watch = new Watch(server, "CREATE TABLE t (b LONGBLOB, id INT PRIMARY KEY)")) {
      watch.run(
          "INSERT INTO t VALUES (REPEAT('x', 17000000), 1)",
          "SET binlog_transaction_compression = ON",
          "UPDATE t SET id = 2");
      assertThat(watch.since(watch.start).keys()).containsExactlyElementsOf(ids(1, 2));
    }
  }

  @Test
  void aMinimalImageWithoutTheKeyIsFatal() {
    try (Watch watch =
        new Watch(server, "CREATE TABLE t (f FLOAT PRIMARY KEY, id INT NOT NULL UNIQUE)")) {
      watch.run("SET binlog_row_image = MINIMAL", "INSERT INTO t VALUES (1, 1)", "DELETE FROM t");
      watch.assertFails(watch.open(), ErrorCode.UNSUPPORTED_SERVER, "without the key column id");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ADD w INT", "MODIFY v BIGINT", "MODIFY v INT NOT NULL"})
  void anUnloggedChangeOfTheDefinitionShowsInTheTableMap(String change) {
    try (Watch watch = new Watch(server, "CREATE TABLE t (id INT PRIMARY KEY, v INT)")) {
      watch.run(
          "SET sql_log_bin = 0",
          "ALTER TABLE t " + change,
          "SET sql_log_bin = 1",
          "INSERT INTO t (id, v) VALUES (1, 1)");
      watch.assertFails(watch.open(), ErrorCode.OUTSIDE_CHANGE, "with other columns");
    }
  }
}
