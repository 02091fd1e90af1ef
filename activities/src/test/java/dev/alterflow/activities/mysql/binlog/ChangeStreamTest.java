package dev.alterflow.activities.mysql.binlog;

import static dev.alterflow.activities.mysql.binlog.Watch.TIMEOUT;
import static dev.alterflow.activities.mysql.binlog.Watch.id;
import static dev.alterflow.activities.mysql.binlog.Watch.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Json;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is handed out when, and where a new stream would have to start. */
class ChangeStreamTest {
  private final MySqlServer server = MySqlServer.shared();
  private final Watch watch = new Watch(server, "CREATE TABLE t (id INT PRIMARY KEY, v INT)");

  @AfterEach
  void close() {
    watch.close();
  }

  @Test
  void thePositionNeverPassesAKeyThatWasNotTaken() {
    ChangeStream stream = watch.open();
    watch.run(
        "INSERT INTO t (id) VALUES (1), (2)",
        "INSERT INTO t (id) VALUES (3)",
        "UPDATE t SET v = 1 WHERE id = 1");
    watch.catchUp(stream);
    assertThat(stream.pending()).isEqualTo(3);

    Changes first = stream.take(1);
    assertThat(first.keys()).containsExactly(id(1));
    assertThat(stream.isPending(id(1))).isFalse();
    assertThat(stream.isPending(id(2))).isTrue();
    assertThat(watch.since(first.position()).keys()).containsExactlyElementsOf(ids(1, 2, 3));
    assertThat(watch.since(stream.take(1).position()).keys()).containsExactlyElementsOf(ids(3, 1));
    LogPosition last = stream.take(1).position();
    assertThat(watch.since(Json.read(Json.write(last), LogPosition.class)).keys()).isEmpty();
  }

  @Test
  void thePositionAdvancesBesideABusyNeighbourAndAcrossFiles() {
    ChangeStream stream = watch.open();
    watch.run(
        "CREATE TABLE neighbour (id INT PRIMARY KEY)",
        "FLUSH BINARY LOGS",
        "INSERT INTO neighbour VALUES (1)");
    LogPosition end = watch.end();
    Changes changes = watch.drain(stream);
    assertThat(changes.keys()).isEmpty();
    assertThat(changes.position()).isEqualTo(end);

    LogPosition future = new LogPosition(end.serverUuid(), end.file(), end.offset() + 1, null);
    assertThat(stream.awaitPosition(future, Duration.ofMillis(20))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"OFF", "ON"})
  void aTransactionLargerThanTheSetComesInParts(String compression) {
    ChangeStream stream = watch.open(watch.start, 3000);
    watch.run(
        "SET binlog_transaction_compression = " + compression,
        "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 20000");
    assertThat(stream.awaitPosition(watch.end(), Duration.ofDays(1))).isFalse();
    assertThat(stream.pending()).isEqualTo(3000);

    Changes first = stream.take(3000);
    assertThat(first.position().offset()).isEqualTo(watch.start.offset());
    assertThat(Sets.union(first.inserted(), insertedUpToTheEnd(stream))).hasSize(20000);
  }

  @Test
  void longKeysFillTheSetByTheirBytes() {
    watch.run("INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 100");
    try (ChangeStream stream =
        ChangeStream.open(
            watch.target,
            watch.table,
            watch.key,
            watch.start,
            watch.own(),
            LaterSwaps.NONE,
            null,
            1000,
            2000)) {
      assertThat(stream.awaitPosition(watch.end(), TIMEOUT)).isFalse();
      assertThat(stream.pending()).isBetween(1, 20);
    }
  }

  @Test
  void preparedKeysAreHeldUntilTheOutcomeAndDoNotFillTheSet() {
    ChangeStream stream = watch.open(watch.start, 2000);
    watch.run(
        "XA START 'big', 'b', 7",
        "INSERT INTO t SELECT n, n FROM util.seq WHERE n <= 5000",
        "XA END 'big', 'b', 7",
        "XA PREPARE 'big', 'b', 7");
    try (TargetSession other = server.session()) {
      assertThat(BinaryLog.preparedTransactions(other)).contains("X'626967',X'62',7");
      other.execute("INSERT INTO " + watch.table.name().quoted() + " VALUES (-1, 0)");
    }
    Changes meanwhile = watch.drain(stream);
    assertThat(meanwhile.keys()).containsExactly(id(-1));
    assertThat(meanwhile.position().offset()).isEqualTo(watch.start.offset());
    assertThat(stream.holdsPrepared()).isTrue();
    assertThat(ids(1, 5000, 5001).stream().map(stream::isPending))
        .containsExactly(true, true, false);

    watch.run("XA COMMIT 'big', 'b', 7");
    assertThat(stream.awaitPosition(watch.end(), TIMEOUT)).isFalse();
    assertThat(stream.take(0).position().offset()).isEqualTo(watch.start.offset());
    assertThat(insertedUpToTheEnd(stream)).hasSize(5000);
    assertThat(stream.holdsPrepared()).isFalse();
    assertThat(stream.take(0).position()).isEqualTo(watch.end());
  }

  @ParameterizedTest
  @ValueSource(strings = {"OFF", "ON"})
  void onlyCommittedInsertsCountAsInserted(String compression) {
    watch.run(
        "SET binlog_transaction_compression = " + compression,
        "XA START 'a'",
        "INSERT INTO t VALUES (1, 0)",
        "XA END 'a'",
        "XA PREPARE 'a'",
        "XA ROLLBACK 'a'",
        "XA START 'a'",
        "INSERT INTO t VALUES (2, 0)",
        "XA END 'a'",
        "XA COMMIT 'a' ONE PHASE",
        "BEGIN",
        "INSERT INTO t VALUES (3, 0)",
        "SAVEPOINT t",
        "INSERT INTO t VALUES (4, 0)",
        "ROLLBACK TO T",
        "INSERT INTO t VALUES (5, 0)",
        "COMMIT");
    Changes changes = watch.since(watch.start);
    assertThat(changes.keys()).containsExactlyElementsOf(ids(1, 2, 3, 5));
    assertThat(changes.inserted()).containsExactlyElementsOf(ids(2, 3, 5));
    assertThat(changes.position()).isEqualTo(watch.end());
  }

  @Test
  void readersAreNoReplicasAndLeaveNoThread() {
    ChangeStream full = watch.open(watch.start, 1);
    ChangeStream idle = watch.open();
    watch.run("INSERT INTO t VALUES (1, 0), (2, 0)");
    watch.catchUp(idle);
    assertThat(full.awaitPosition(watch.end(), TIMEOUT)).isFalse();
    assertThat(dumpThreads()).hasSizeGreaterThanOrEqualTo(2);
    assertThat(watch.writer.query("SHOW REPLICAS")).isEmpty();

    full.close();
    idle.close();
    await().atMost(TIMEOUT).until(() -> dumpThreads().isEmpty());
    await()
        .atMost(TIMEOUT)
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().equals("binlog-" + watch.table.name())));
  }

  @Test
  void aKilledConnectionIsALoss() {
    await().atMost(TIMEOUT).until(() -> dumpThreads().isEmpty());
    ChangeStream stream = watch.open();
    watch.run(
        "KILL "
            + await()
                .atMost(TIMEOUT)
                .until(this::dumpThreads, rows -> !rows.isEmpty())
                .get(0)
                .text(0));
    await()
        .atMost(TIMEOUT)
        .untilAsserted(
            () ->
                assertThatThrownBy(stream::pending)
                    .isInstanceOfSatisfying(
                        MySqlException.class, e -> assertThat(e.isConnectionLoss()).isTrue()));
  }

  private List<Row> dumpThreads() {
    return watch.writer.query(
        "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'");
  }

  private Set<Key> insertedUpToTheEnd(ChangeStream stream) {
    Set<Key> inserted = new HashSet<>();
    LogPosition end = watch.end();
    boolean done = false;
    for (int round = 0; round < 100 && !done; round++) {
      done = stream.awaitPosition(end, TIMEOUT);
      inserted.addAll(stream.take(Integer.MAX_VALUE).inserted());
    }
    return inserted;
  }
}
