package dev.alterflow.activities.mysql.check;

import dev.alterflow.api.TargetCheck;
import java.util.List;

/**
 * With the binary log on, MySQL lets only accounts with SUPER create triggers and functions, unless
 * log_bin_trust_function_creators is on. Users' scripts create them, and so does a copy's swap.
 */
final class StoredProgramsCheck {
  private static final String NAME = "log_bin_trust_function_creators";

  private StoredProgramsCheck() {}

  /** A table with triggers or children cannot be swapped without creating triggers. */
  static TargetCheck forSwap(ServerState server) {
    return isRefused(server)
        ? Finding.wrongSetting(
            server.variables(),
            NAME,
            "The account cannot create triggers (error 1419)",
            NAME + " = ON")
        : Finding.passed(NAME, "The account may create triggers");
  }

  private static boolean isRefused(ServerState server) {
    return server.variables().isOn("log_bin")
        && !server.variables().isOn(NAME)
        && !server.privileges().hasGlobal("SUPER");
  }

  static TargetCheck run(ServerState server) {
    Variables variables = server.variables();
    if (isRefused(server)) {
      return Finding.optional(
          Finding.wrongSetting(
              variables,
              NAME,
              "The account cannot create triggers or functions (error 1419). Statements that do so fail,"
                  + " and a copy's swap must wait for a quiet moment, when no transaction has an older snapshot",
              NAME + " = ON"));
    }
    return server.privileges().placesWith(List.of("TRIGGER")).isEmpty()
        ? Finding.optional(
            Finding.failed(
                NAME,
                "The account cannot create triggers, as it has TRIGGER in no schema of yours",
                Grant.TABLES.statement(server)))
        : Finding.passed(NAME, "The account may create triggers and functions");
  }
}
