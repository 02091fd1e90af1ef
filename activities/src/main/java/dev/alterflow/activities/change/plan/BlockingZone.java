package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import java.util.Optional;

/**
 * Finds the time zone for MySQL's own copy. In a zone with summer time that copy moves each
 * TIMESTAMP of the repeated hour, and in UTC it does not.
 */
final class BlockingZone {
  private BlockingZone() {}

  /** Returns a zone that gives the statement its meaning and keeps every instant, if any does. */
  static Optional<String> find(TargetSession session, PlanRequest request, Trial trial) {
    Alteration alteration = request.alteration();
    String zone = request.statement().session().timeZone();
    // Partition commands move rows as they are.
    if (request.command() != Command.NONE
        || !RowMapping.movesInstants(session, trial.before(), trial.after(), alteration, zone)) {
      return Optional.of(zone);
    }
    boolean needsZone =
        RowMapping.dependsOnZone(trial.before(), trial.after(), alteration)
            || mayHoldLocalTime(request, trial.after());
    return needsZone ? Optional.empty() : Optional.of(SessionSettings.UTC);
  }

  /** A TIMESTAMP default and a partition's bound are read in the zone of their statement. */
  private static boolean mayHoldLocalTime(PlanRequest request, TableDefinition after) {
    return request.mentions("unix_timestamp")
        || after.columns().stream()
            .filter(column -> column.dataType().equals("timestamp"))
            .filter(column -> requireNonNullElse(column.defaultValue(), "").matches("[12].*"))
            .anyMatch(column -> request.mentions(column.name()));
  }
}
