package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.rows.BridgeTriggers;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.TriggerDdl;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.List;
import java.util.stream.Stream;

/**
 * The triggers that keep a shadow in step with its source inside each of the application's
 * transactions, for the last seconds of a copy. A shadow that is synced from the log lags, and a
 * snapshot that opens meanwhile would read it stale after the swap. With the bridge standing, every
 * new snapshot sees both tables alike, so the swap only has to wait for the older ones.
 *
 * <p>The binary log still decides which rows are compared or synced before the swap, so a trigger
 * that fails loses nothing, and swallows its error. A parent's bridge is different: its children
 * will refer to the shadow, which then has to restrict and cascade for the source. There a write
 * succeeds on both tables or on neither.
 */
final class Bridge {
  static final int TRIGGERS = 3;

  /** The shadow has differed from the source although the bridge stood. */
  static final class MissedWrite extends RuntimeException {}

  private final CopyTables tables;
  private final String prefix;
  private final boolean swallowsErrors;

  Bridge(CopyTables tables) {
    this.tables = tables;
    prefix = tables.shadowMark() + "_bridge_";
    swallowsErrors = tables.attachments().children().isEmpty();
  }

  /** Returns the statements for a session that holds both tables, and has drained the log. */
  StatementBatch build(RowMapping mapping) {
    StatementBatch batch = new StatementBatch();
    new BridgeTriggers(mapping, swallowsErrors).create(batch, prefix, tables.source().triggers());
    ShadowKeys keys = new ShadowKeys(tables);
    // A cascade fires no trigger, so it reaches the shadow only through keys of its own. A parent's
    // shadow is exact from now on, and altering it would take longer once it has the children.
    if (keys.anyCascades() || !swallowsErrors) {
      keys.add(batch);
    }
    return batch;
  }

  /** Returns the names of those of its triggers that are on the table. */
  List<String> triggers(TargetSession session, TableName table) {
    return TriggerDdl.names(session, table, prefix);
  }

  /**
   * Whether a trigger has swallowed an error. The shadow then differed from the source, perhaps
   * only until the next write of that row, which no comparison would show.
   */
  boolean missedAWrite(TargetSession session) {
    return swallowsErrors
        && session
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

  /**
   * Returns the name that the source has now. If someone renames it, the bridge goes along, and
   * would be left writing to a shadow that is dropped.
   */
  TableName source(TargetSession session) {
    TableName planned = tables.source().name();
    // This trigger is created first and dropped last.
    ObjectName trigger =
        new ObjectName(ObjectName.Kind.TRIGGER, planned.schema(), prefix + "delete");
    return StoredPrograms.tableOfTrigger(session, trigger)
        .filter(found -> !tables.isSame(found, planned))
        .orElse(planned);
  }

  /** Adds the removal of whatever stands of it on the source to the batch. */
  void drop(StatementBatch batch, TargetSession session) {
    TableName source = source(session);
    List<String> standing = triggers(session, source);
    Stream.of("insert", "update", "delete")
        .map(event -> prefix + event)
        .filter(standing::contains)
        .forEach(name -> TriggerDdl.drop(batch, source, name));
  }
}
