package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.api.TargetCheck;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A filter that hides a schema from the log would hide a copy's markers or the table's changes. */
final class LogFilterCheck {
  private static final String NAME = "log_filters";
  private static final int RENAMED_IN = 80200;

  private LogFilterCheck() {}

  static TargetCheck run(ServerState server, List<String> schemas) {
    Optional<List<Row>> status = status(server);
    if (status.isEmpty()) {
      return Finding.failed(
          NAME,
          "The account cannot read the binary log's filters",
          Grant.LOG_POSITION.statement(server));
    }
    for (Row row : status.get()) {
      // No list can name the working schemas, and a swap from an unlogged one breaks every replica.
      if (!row.text("binlog_do_db").isEmpty()) {
        return hidden("Alterflow's schemas", "binlog-do-db");
      }
      for (String schema : schemas) {
        if (lists(server, row.text("binlog_ignore_db"), schema)) {
          return hidden(schema, "binlog-ignore-db=" + schema);
        }
      }
    }
    return Finding.passed(
        NAME, "No filter keeps " + String.join(" or ", schemas) + " out of the log");
  }

  /** Whether binlog-ignore-db names any schema at all. */
  static boolean ignoresAnySchema(ServerState server) {
    return status(server).orElse(List.of()).stream()
        .anyMatch(row -> !row.text("binlog_ignore_db").isEmpty());
  }

  private static Optional<List<Row>> status(ServerState server) {
    return server
        .session()
        .queryIfPermitted(
            server.facts().version() >= RENAMED_IN
                ? "SHOW BINARY LOG STATUS"
                : "SHOW MASTER STATUS");
  }

  private static boolean lists(ServerState server, String list, String schema) {
    UnaryOperator<String> fold =
        name -> server.facts().foldsNames() ? name.toLowerCase(Locale.ROOT) : name;
    return fold.apply("," + list + ",").contains(fold.apply("," + schema + ","));
  }

  private static TargetCheck hidden(String schema, String option) {
    return Finding.failed(
        NAME,
        "The binary log leaves out " + schema + "; restart the server without " + option,
        null);
  }
}
