package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.rows.BridgeTriggers;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.catalog.Trigger;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.api.WaitCode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The triggers that keep a shadow in step with its source inside each of the application's
 * transactions, for the last seconds of a copy. A shadow that is synced from the log lags, and a
 * snapshot that opens meanwhile would read it stale after the swap. With the bridge standing, every
 * new snapshot sees both tables alike, so the swap only has to wait for the older ones.
 *
 * <p>The bridge serves snapshots only. The binary log still decides which rows are compared or
 * synced before the swap, so a trigger that fails loses nothing.
 */
final class Bridge {
  static final int TRIGGERS = 3;

  /** The shadow has differed from the source although the bridge stood. */
  static final class MissedWrite extends RuntimeException {}

  private final CopyTables tables;
  private final String prefix;

  Bridge(CopyTables tables) {
    this.tables = tables;
    prefix = tables.shadowMark() + "_bridge_";
  }

  /** The session must hold both tables, and have drained the log into the shadow. */
  void build(TargetSession session, RowMapping mapping) {
    new BridgeTriggers(mapping).create(session, prefix);
  }

  /** Returns the names of those of its triggers that are on the table. */
  List<String> triggers(TargetSession session, TableName table) {
    return StoredPrograms.allTriggers(session, table).stream()
        .map(Trigger::name)
        .filter(name -> name.startsWith(prefix))
        .toList();
  }

  /**
   * Whether a trigger has swallowed an error. The shadow then differed from the source, perhaps
   * only until the next write of that row, which no comparison would show.
   */
  boolean missedAWrite(TargetSession session) {
    return session
        .first(
            """
            SELECT 1 FROM performance_schema.events_statements_summary_by_program
            WHERE object_type = 'TRIGGER' AND object_schema = ? AND LEFT(object_name, ?) = ?
              AND sum_errors > 0
            """,
            tables.source().name().schema(),
            prefix.length(),
            prefix)
        .isPresent();
  }

  /** Drops the triggers from a table that the session holds, or that no application uses. */
  void drop(TargetSession session, TableName table) {
    for (String name : triggers(session, table)) {
      // Replication filters go by the default database.
      session.execute("USE " + Quote.identifier(table.schema()));
      session.execute("DROP TRIGGER " + new TableName(table.schema(), name).quoted());
    }
  }

  /** Takes whatever stands of the bridge off the source, or throws {@link Stopped}. */
  void remove(TargetSession session) {
    TableName source = tables.source().name();
    if (triggers(session, source).isEmpty()) {
      return;
    }
    Supervisor supervisor = tables.context().supervisor();
    Optional<String> holder =
        LockWaits.awaitGap(supervisor, session, List.of(ObjectName.of(source)));
    if (holder.isPresent()) {
      supervisor.checkStop();
      supervisor.waitFor(
          WaitCode.METADATA_LOCK, holder.get() + ", and the copy must take its triggers off it");
      throw new Stopped("a metadata lock");
    }
    Watchdog.Limits limits = new Watchdog.Limits(LockWaits.maxWait(supervisor.options()), null);
    try (Watchdog watchdog =
        Watchdog.watch(tables.context().target(), session, limits, () -> false)) {
      Renames.holding(
          session,
          List.of(source),
          () -> {
            supervisor.between("remove-bridge", () -> drop(session, source));
            return source;
          });
    }
    supervisor.stopWaitingFor(Set.of(WaitCode.METADATA_LOCK));
  }
}
