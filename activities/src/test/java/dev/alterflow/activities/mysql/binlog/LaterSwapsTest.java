package dev.alterflow.activities.mysql.binlog;

import static dev.alterflow.activities.mysql.binlog.Watch.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Statement.Rename;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.Json;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A stream follows the rows from table to table. The log alone can't tell the two tables apart. */
class LaterSwapsTest {
  private final Watch watch =
      new Watch(
          MySqlServer.shared(),
          "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL)",
          "CREATE TABLE _af_8_new (v INT NOT NULL, id INT PRIMARY KEY)");
  private final TableName live = watch.table.name();
  private final TableName kept = new TableName(watch.schema, "_af_8_old");
  private final TableDefinition reordered =
      Catalog.table(watch.writer, new TableName(watch.schema, "_af_8_new")).orElseThrow().at(live);
  private final LaterSwaps later =
      new LaterSwaps(
          List.of(
              new LaterSwaps.Swap(new Rename(live, kept), reordered, RowKey.clustered(reordered)),
              new LaterSwaps.Swap(new Rename(kept, live), watch.table, watch.key)),
          Set.of("_af_8_"));

  @AfterEach
  void close() {
    watch.close();
  }

  @Test
  void streamThatResumesBetweenTwoSwapsKnowsWhichTableIsLive() {
    insert(1);
    watch.run("RENAME TABLE `$db`.`t` TO `$db`.`_af_8_old`, _af_8_new TO t");
    insert(2);
    insert(3);
    watch.run("RENAME TABLE t TO _af_9_old, `$db`.`_af_8_old` TO `$db`.`t`");
    insert(4);

    String checkpoint;
    try (ChangeStream stream = open(watch.start)) {
      watch.catchUp(stream);
      Changes first = stream.take(2);
      assertThat(first.keys()).containsExactlyElementsOf(ids(1, 2));
      checkpoint = Json.write(first.position());
    }

    try (ChangeStream stream = open(Json.read(checkpoint, LogPosition.class))) {
      assertThat(watch.drain(stream).keys()).containsExactlyElementsOf(ids(3, 4));
    }
  }

  @Test
  void swapThatIsMissingFromTheLogEndsTheRevert() {
    watch.run("RENAME TABLE `$db`.`t` TO `$db`.`_af_8_old`, _af_8_new TO t");

    try (ChangeStream stream = open(watch.start)) {
      assertThatThrownBy(() -> watch.catchUp(stream))
          .hasMessageContaining("lacks a later job's rename of " + kept)
          .isInstanceOfSatisfying(
              AlterflowException.class,
              e -> assertThat(e.problem().code()).isEqualTo("NOT_REVERTIBLE"));
    }
  }

  private ChangeStream open(LogPosition from) {
    return ChangeStream.open(watch.target, watch.table, watch.key, from, watch.own(), later, null);
  }

  private void insert(int id) {
    watch.run("INSERT INTO t (id, v) VALUES (" + id + ", 99)");
  }
}
