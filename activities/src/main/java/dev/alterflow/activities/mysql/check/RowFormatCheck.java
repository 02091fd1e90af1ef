package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/** A write that is logged as a statement names no keys, so a copy could not follow it. */
final class RowFormatCheck {
  private static final String NAME = "binlog_format";

  private RowFormatCheck() {}

  static TargetCheck run(ServerState server) {
    String format = server.variables().text(NAME);
    // The variable is deprecated: a server without it logs only rows.
    return format.equals("ROW") || format.isEmpty()
        ? Finding.passed(NAME, "The binary log holds rows")
        : Finding.wrongSetting(
            server.variables(),
            NAME,
            "binlog_format is "
                + format
                + ", not ROW; applications must reconnect after the change",
            "binlog_format = 'ROW'");
  }
}
