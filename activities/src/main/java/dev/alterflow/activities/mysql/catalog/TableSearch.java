package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.time.Duration;
import java.util.List;

/** Finds tables and triggers by something other than their full name. */
public final class TableSearch {
  private TableSearch() {}

  /** Returns the base tables whose own name, or whose schema's name, starts with the prefix. */
  public static List<TableName> startingWith(TargetSession session, String prefix) {
    String pattern = Catalog.likePrefix(prefix);
    return session
        .querySlowly(
            "SELECT table_schema, table_name FROM information_schema.tables"
                + " WHERE table_type = 'BASE TABLE'"
                + " AND (table_name LIKE ? ESCAPE '|' OR table_schema LIKE ? ESCAPE '|')",
            pattern,
            pattern)
        .stream()
        .map(row -> new TableName(row.text(0), row.text(1)))
        .toList();
  }

  /** Returns the triggers, in any schema, whose names start with the prefix. */
  public static List<ObjectName> triggersStartingWith(TargetSession session, String prefix) {
    return session
        .querySlowly(
            "SELECT trigger_schema, trigger_name FROM information_schema.triggers WHERE trigger_name LIKE ? ESCAPE '|'",
            Catalog.likePrefix(prefix))
        .stream()
        .map(row -> new ObjectName(ObjectName.Kind.TRIGGER, row.text(0), row.text(1)))
        .toList();
  }

  /** Whether a table of the schema is certainly older. MySQL keeps such times to the second. */
  public static boolean anyOlderThan(TargetSession session, String schema, Duration age) {
    return session
        .first(
            "SELECT 1 FROM information_schema.tables"
                + " WHERE table_schema = ? AND create_time < NOW() - INTERVAL ? SECOND LIMIT 1",
            schema,
            age.toSeconds() + 2)
        .isPresent();
  }
}
