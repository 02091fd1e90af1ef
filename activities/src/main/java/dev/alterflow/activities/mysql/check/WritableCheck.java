package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/**
 * A read-only server is most likely a replica, which an administrator's account could still change.
 */
final class WritableCheck {
  private static final String NAME = "read_only";

  private WritableCheck() {}

  static TargetCheck run(ServerState server) {
    if (server.variables().isOn("innodb_read_only")) {
      return Finding.failed(NAME, "InnoDB is read-only; restart without innodb_read_only", null);
    }
    return server.variables().isOn("read_only")
        ? Finding.wrongSetting(
            server.variables(),
            NAME,
            "The server is read-only; if it is a replica, point the target at the primary instead",
            server.variables().isRds()
                ? "read_only = OFF"
                : "super_read_only = OFF, read_only = OFF")
        : Finding.passed(NAME, "The server takes writes");
  }
}
