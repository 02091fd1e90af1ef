package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/** The barrier holds only if a marker's commit makes all that was logged before it visible. */
final class OrderedCommitsCheck {
  private static final String NAME = "binlog_order_commits";

  private OrderedCommitsCheck() {}

  static TargetCheck run(ServerState server) {
    return server.variables().isOn(NAME)
        ? Finding.passed(NAME, "Transactions commit in the order of the log")
        : Finding.failed(
            NAME,
            "binlog_order_commits is OFF, so a copy could read a row before its change is visible",
            "SET PERSIST binlog_order_commits = ON");
  }
}
