package dev.alterflow.activities.change.cascade;

import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.ParentChange;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The mirrors of an ancestry, through which a parent's logged change is traced to the rows that it
 * has changed by cascade. The caller owns the session's transaction, and has called {@link #setUp}.
 */
public final class Mirrors {
  /**
   * The keys of the table's rows that may have changed.
   *
   * @param complete false if there are more than one trace takes on
   */
  public record Traced(Set<Key> keys, boolean complete) {}

  private final Ancestry ancestry;
  private final Map<Integer, Mirror> byTable = new LinkedHashMap<>();

  private final Shadow shadow;

  /** All, or all but the table's own if the shadow stands in for that. */
  private final List<Mirror> toFill;

  public Mirrors(Ancestry ancestry, WorkingTables working, Shadow shadow) {
    this.ancestry = ancestry;
    this.shadow = shadow;
    ancestry
        .mirrored()
        .forEach(table -> byTable.put(table, new Mirror(ancestry, table, working.mirror(table))));
    toFill =
        ancestry.mirrored().stream()
            .filter(table -> table != Ancestry.TABLE || !shadow.canStandIn(ancestry))
            .map(byTable::get)
            .toList();
  }

  /** Makes a session fit for the mirrors, which must take any value that a table holds. */
  public static void setUp(TargetSession session) {
    session.change("SET autocommit = 0, sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'");
  }

  public List<TableName> names() {
    return byTable.values().stream().map(Mirror::name).toList();
  }

  public void create(TargetSession session) {
    byTable.values().forEach(mirror -> mirror.create(session));
  }

  /** How many of them need a row for each row of their table. */
  public int toFill() {
    return toFill.size();
  }

  /** The key of the table that the n-th of those is filled from. */
  public RowKey key(int n) {
    return toFill.get(n).key();
  }

  /**
   * Adds a range of its table's rows to the n-th mirror that is to be filled.
   *
   * @param again whether the mirror has been filled before
   */
  public void fill(TargetSession session, int n, KeyRange range, boolean again) {
    toFill.get(n).fill(session, range, again);
  }

  /**
   * Brings the mirrors up to date, and returns the rows that cascades may have changed. Commit only
   * after those rows are synced, as the mirrors then no longer tell of them.
   *
   * @param changed the table's rows that are about to be synced anyway
   */
  public Traced advance(
      TargetSession session, Collection<Key> changed, Collection<ParentChange> changes) {
    return new CascadeTrace(ancestry, byTable, session, null, shadow, Set.of())
        .run(changed, changes);
  }

  /**
   * Returns at least the rows that these changes have reached. It reads no parent table, as the
   * application may be writing those: a row that is inserted again would hide that it was gone. The
   * caller must roll back what this does to the mirrors.
   *
   * @param reader can read the table and its shadow, even if they are locked
   * @param seen keys that the table had a moment ago. Those that an update gave it are returned
   *     too.
   */
  public Traced preview(
      TargetSession session,
      TargetSession reader,
      Collection<ParentChange> changes,
      Set<Key> seen) {
    return new CascadeTrace(ancestry, byTable, session, reader, shadow, seen)
        .run(List.of(), changes);
  }
}
