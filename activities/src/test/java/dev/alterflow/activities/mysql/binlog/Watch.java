package dev.alterflow.activities.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** A table called t in a schema of its own, a writer, and the streams that a test opens on it. */
final class Watch implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(60);
  static final String OWN_MARK = "_af_7_";
  static final String SHADOW = OWN_MARK + "new";

  final String schema;
  final TargetSession writer;
  final Target target;
  final TableDefinition table;
  final RowKey key;
  final LogPosition start;
  private final List<ChangeStream> streams = new ArrayList<>();

  Watch(MySqlServer server, String... setup) {
    schema = server.newDatabase();
    writer = server.root();
    writer.setTimeout(TIMEOUT);
    target = server.target();
    run("USE " + schema);
    run(setup);
    table = Catalog.table(writer, new TableName(schema, "t")).orElseThrow();
    key = RowKey.clustered(table);
    start = end();
  }

  static Key id(long id) {
    return new Key(List.of(Long.toString(id)));
  }

  static List<Key> ids(long... ids) {
    return LongStream.of(ids).mapToObj(Watch::id).toList();
  }

  /** Runs statements in which $db stands for the schema. */
  void run(String... statements) {
    for (String statement : statements) {
      writer.execute(statement.replace("$db", schema));
    }
  }

  LogPosition end() {
    return BinaryLog.end(writer);
  }

  OwnWrites own() {
    return new OwnWrites(
        OWN_MARK,
        List.of(new TableName(schema, SHADOW)),
        start,
        null,
        cause -> new AlterflowException(ErrorCode.OUTSIDE_CHANGE, cause));
  }

  ChangeStream open() {
    return open(start, 200_000);
  }

  ChangeStream open(LogPosition from, int capacity) {
    ChangeStream stream =
        ChangeStream.open(
            target, table, key, from, own(), LaterSwaps.NONE, null, capacity, 40L << 20);
    streams.add(stream);
    return stream;
  }

  void catchUp(ChangeStream stream) {
    assertThat(stream.awaitPosition(end(), TIMEOUT)).isTrue();
  }

  Changes drain(ChangeStream stream) {
    catchUp(stream);
    return stream.take(Integer.MAX_VALUE);
  }

  /** All that a new stream delivers from a position. */
  Changes since(LogPosition position) {
    try (ChangeStream stream = open(position, 200_000)) {
      return drain(stream);
    }
  }

  void assertFails(ChangeStream stream, ErrorCode code, String message) {
    assertThatThrownBy(() -> catchUp(stream))
        .isInstanceOfSatisfying(
            AlterflowException.class, e -> assertThat(e.is(code)).as(e.getMessage()).isTrue())
        .hasMessageContaining(message);
    assertThatThrownBy(() -> stream.take(1)).hasMessageContaining(message);
  }

  @Override
  public void close() {
    streams.forEach(ChangeStream::close);
    writer.close();
    target.close();
  }
}
