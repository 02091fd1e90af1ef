package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;

/**
 * With the binary log on, MySQL lets only SUPER create triggers and functions, unless told to
 * trust.
 */
final class StoredProgramsCheck {
  private static final String NAME = "log_bin_trust_function_creators";

  private StoredProgramsCheck() {}

  static TargetCheck run(ServerState server) {
    return !server.variables().isOn("log_bin")
            || server.variables().isOn(NAME)
            || server.privileges().hasGlobal("SUPER")
        ? Finding.passed(NAME, "The account may create triggers and functions")
        : Finding.limited(
            NAME,
            "MySQL refuses the account's statements on triggers and functions with error 1419",
            "SET PERSIST " + NAME + " = ON");
  }
}
