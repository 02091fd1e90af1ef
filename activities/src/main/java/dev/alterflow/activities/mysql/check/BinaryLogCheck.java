package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/** A copy learns from the binary log which rows change while it runs. */
final class BinaryLogCheck {
  private static final String NAME = "log_bin";

  private BinaryLogCheck() {}

  static TargetCheck run(ServerState server) {
    return server.variables().isOn("log_bin")
        ? Finding.passed(NAME, "The binary log is on")
        : Finding.failed(
            NAME,
            "The binary log is off; "
                + (server.variables().isRds()
                    ? "turn on automated backups, or on Aurora set binlog_format in the cluster's parameter group"
                    : "restart the server with log_bin"),
            null);
  }
}
