package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.api.TargetCheck;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Checks that performance_schema records the locks and transactions that jobs must wait for. */
final class InstrumentationCheck {
  /** A query that counts what is switched off, and the statement that switches it on. */
  private record Switch(String countOff, String fix) {
    static Switch of(String table, String column, String rows) {
      String name = "performance_schema." + table;
      return new Switch(
          "SELECT COUNT(*) FROM %s WHERE %s AND %s <> 'YES'".formatted(name, rows, column),
          "UPDATE %s SET %s = 'YES' WHERE %s".formatted(name, column, rows));
    }
  }

  private static final List<Switch> LOCKS =
      List.of(
          Switch.of("setup_instruments", "enabled", "name = 'wait/lock/metadata/sql/mdl'"),
          Switch.of("setup_consumers", "enabled", "name = 'global_instrumentation'"));

  private static final List<Switch> TRANSACTIONS =
      List.of(
          Switch.of("setup_instruments", "enabled", "name = 'transaction'"),
          Switch.of("setup_instruments", "timed", "name = 'transaction'"),
          Switch.of(
              "setup_consumers",
              "enabled",
              "name IN ('global_instrumentation', 'thread_instrumentation', 'events_transactions_current')"),
          // setup_actors applies to new connections, and threads to those that are open.
          new Switch(
              "SELECT COUNT(*) = 0 FROM performance_schema.setup_actors WHERE host = '%' AND user = '%'",
              "INSERT INTO performance_schema.setup_actors VALUES ('%', '%', '%', 'YES', 'YES')"),
          Switch.of("setup_actors", "enabled", "TRUE"),
          Switch.of("threads", "instrumented", "name = 'thread/sql/one_connection'"));

  private InstrumentationCheck() {}

  /** A job that cannot see a long transaction's lock stalls the application on every try. */
  static TargetCheck locks(ServerState server) {
    return run(server, "lock_instrumentation", "metadata locks", LOCKS);
  }

  /** A swap that cannot see an older snapshot would let it read stale rows from the new table. */
  static TargetCheck transactions(ServerState server) {
    return run(server, "transaction_instrumentation", "open transactions", TRANSACTIONS);
  }

  private static TargetCheck run(
      ServerState server, String name, String what, List<Switch> switches) {
    if (!server.variables().isOn("performance_schema")) {
      return Finding.failed(
          name,
          "The server does not record "
              + what
              + "; "
              + (server.variables().isRds()
                  ? "set performance_schema = 1 in the DB parameter group, and reboot"
                  : "restart it with performance_schema=ON"),
          null);
    }
    Optional<List<Row>> counts =
        server
            .session()
            .queryIfPermitted(
                switches.stream().map(Switch::countOff).collect(joining("), (", "SELECT (", ")")));
    if (counts.isEmpty()) {
      return Finding.failed(
          name,
          "The account cannot see " + what + " in performance_schema",
          Grant.LOCKS.statement(server));
    }
    String fixes =
        IntStream.range(0, switches.size())
            .filter(i -> counts.get().get(0).number(i) > 0)
            .mapToObj(i -> switches.get(i).fix())
            .collect(joining("; "));
    return fixes.isEmpty()
        ? Finding.passed(name, "performance_schema records " + what)
        : Finding.failed(name, "performance_schema does not record all " + what, fixes);
  }
}
