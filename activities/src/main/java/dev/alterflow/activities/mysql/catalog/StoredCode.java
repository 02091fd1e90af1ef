package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;

/** The names in one schema behind which MySQL runs stored SQL that a statement does not show. */
public record StoredCode(
    List<String> views, List<String> functions, List<String> tablesWithTriggers) {
  public static StoredCode read(TargetSession session, String schema) {
    return new StoredCode(
        names(session, "table_name FROM information_schema.views WHERE table_schema = ?", schema),
        names(
            session,
            "routine_name FROM information_schema.routines"
                + " WHERE routine_schema = ? AND routine_type = 'FUNCTION'",
            schema),
        names(
            session,
            "event_object_table FROM information_schema.triggers WHERE event_object_schema = ?",
            schema));
  }

  private static List<String> names(TargetSession session, String query, String schema) {
    return session.query("SELECT " + query, schema).stream().map(row -> row.text(0)).toList();
  }
}
