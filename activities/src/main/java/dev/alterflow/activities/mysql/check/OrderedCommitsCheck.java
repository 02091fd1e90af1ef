package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/**
 * MySQL sends a row event before its transaction is visible. A copy therefore commits a write of
 * its own before it reads that row, which helps only if commits become visible in the order of the
 * log.
 */
final class OrderedCommitsCheck {
  private static final String NAME = "binlog_order_commits";

  private OrderedCommitsCheck() {}

  static TargetCheck run(ServerState server) {
    return server.variables().isOn(NAME)
        ? Finding.passed(NAME, "Transactions commit in the order of the log")
        : Finding.wrongSetting(
            server.variables(),
            NAME,
            "binlog_order_commits is OFF, so a copy could read a row before its change is visible",
            "binlog_order_commits = ON");
  }
}
