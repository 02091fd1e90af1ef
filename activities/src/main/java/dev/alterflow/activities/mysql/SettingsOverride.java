package dev.alterflow.activities.mysql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Gives a session a user's settings for the time of one statement. */
final class SettingsOverride {
  private SettingsOverride() {}

  static <T> T run(
      TargetSession session, SessionSettings settings, String sql, Function<String, T> run) {
    // The driver always sends UTF-8, so another client character set would garble all but ASCII.
    String named = requireNonNullElse(settings.characterSet(), "utf8mb4");
    boolean harmless = named.startsWith("utf8") || sql.chars().allMatch(c -> c < 128);
    session.markChanged();
    session.execute(
        "SET sql_mode = ?, time_zone = ?, foreign_key_checks = ?, character_set_client = ?, "
            + (settings.collation() == null ? "character_set_connection" : "collation_connection")
            + " = ?",
        settings.sqlMode(),
        settings.timeZone(),
        settings.foreignKeyChecks() ? 1 : 0,
        harmless ? named : "utf8mb4",
        requireNonNullElse(settings.collation(), named));
    // If MySQL refuses the SET, none is assigned. It would refuse to restore them too, and the
    // connection that is then dropped would pass for an outage, to be retried without end.
    Map<String, String> assigned = Map.of();
    try {
      if (!settings.variables().isEmpty()) {
        session.execute("SET " + String.join(", ", assignments(settings.variables())));
        assigned = settings.variables();
      }
      return run.apply(sql);
    } finally {
      if (!session.isClosed()) {
        List<String> restored =
            new ArrayList<>(assignments(Maps.transformValues(assigned, value -> "DEFAULT")));
        // A function or a trigger can set a limit too, and the checks that follow would see no
        // rows.
        restored.add(Connections.LIMITS);
        restored.add(Connections.SEMANTICS);
        session.restore(String.join(", ", restored));
      }
    }
  }

  private static List<String> assignments(Map<String, String> variables) {
    return variables.entrySet().stream()
        .map(variable -> Quote.identifier(variable.getKey()) + " = " + variable.getValue())
        .toList();
  }
}
