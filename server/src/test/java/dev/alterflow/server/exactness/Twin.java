package dev.alterflow.server.exactness;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.List;

/** A database that starts like the live one and gets MySQL's own ALTER. */
final class Twin implements AutoCloseable {
  /** For changes whose outcome depends on the zone. It has no hour that comes twice. */
  static final String ZONE = "+05:30";

  private final Stack stack;
  private final String database;
  private final TargetSession session;

  Twin(Stack stack, List<String> setUp) {
    this.stack = stack;
    database = stack.mysql().newDatabase();
    session = connect(stack, database);
    // Nobody reads these writes, and the jobs' log readers have enough to skip.
    session.execute("SET sql_log_bin = 0");
    setUp.forEach(session::execute);
  }

  /** In UTC, each instant has a literal of its own. */
  static TargetSession connect(Stack stack, String database) {
    TargetSession session = stack.connect(database);
    session.execute("SET time_zone = '+00:00'");
    return session;
  }

  TargetSession session() {
    return session;
  }

  Snapshot snapshot() {
    return stack.snapshot(database);
  }

  /** Returns MySQL's error number, or 0. */
  int alter(RandomAlter alter) {
    session.execute("SET old_alter_table = ON, time_zone = ?", ZONE);
    int error = Application.errorOf(session, alter.sql());
    session.execute("SET time_zone = '+00:00'");
    return error;
  }

  /** Moves the rows back into the original definition, after a change that lost nothing. */
  void revert(String create, Relatives relatives, RandomTable altered) {
    List<Field> kept = altered.fields().stream().filter(field -> field.origin() != null).toList();
    String key = altered.key().stream().map(KeyPart::name).collect(joining(", ", "", ", tag"));
    String columns = key + relatives.columns();
    String values = kept.stream().map(Field::quoted).collect(joining(", "));
    // A rename would take the table's child along.
    session.execute("CREATE TABLE altered SELECT %s, %s FROM t".formatted(columns, values));
    session.execute("SET foreign_key_checks = 0");
    session.execute("DROP TABLE t");
    session.execute(relatives.create(create));
    session.execute(
        "INSERT INTO t (%s, %s) SELECT %s, %s FROM altered"
            .formatted(
                columns,
                kept.stream().map(field -> Quote.identifier(field.origin())).collect(joining(", ")),
                columns,
                values));
    session.execute("SET foreign_key_checks = 1");
    relatives.createTriggers().forEach(session::execute);
    session.execute("DROP TABLE altered");
  }

  @Override
  public void close() {
    try (session) {
      session.execute("ROLLBACK");
      session.execute("DROP DATABASE " + Quote.identifier(database));
    }
  }
}
