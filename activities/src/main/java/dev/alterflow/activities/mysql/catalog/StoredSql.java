package dev.alterflow.activities.mysql.catalog;

import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The text of a view, a trigger or a routine.
 *
 * @param table a trigger's table; otherwise null
 * @param sql a view's query, or else the whole CREATE statement
 */
public record StoredSql(ObjectName name, @Nullable TableName table, String sql, Dialect dialect) {
  private static final CharMatcher MAY_BE_ESCAPED = CharMatcher.anyOf("`\"\\");

  /** Takes a column with the object's schema, one with its text and one with its table's name. */
  private static final String MAY_NAME =
      """
      %1$s NOT IN ('sys', 'information_schema', 'performance_schema', 'mysql')
        AND (INSTR(LOWER(%1$s), ?) = 1 OR INSTR(LOWER(CONVERT(%2$s USING utf8mb4)), ?))
        AND (INSTR(LOWER(%3$s), ?) = 1 OR INSTR(LOWER(CONVERT(%2$s USING utf8mb4)), ?))
      """;

  /**
   * Returns at least the views and triggers, of any schema, that name the table, belong to it or
   * have its name. A table with the empty name stands for all of its schema.
   */
  public static List<StoredSql> mayName(TargetSession session, TableName table) {
    String schema = searchText(table.schema());
    String name = searchText(table.name());
    List<StoredSql> found = new ArrayList<>();
    for (Row row :
        session.query(
            "SELECT table_schema, table_name, view_definition FROM information_schema.views WHERE "
                + MAY_NAME.formatted("table_schema", "view_definition", "table_name"),
            schema,
            schema,
            name,
            name)) {
      found.add(
          new StoredSql(ObjectName.of(row.tableName(0)), null, row.text(2), Dialect.SHOW_CREATE));
    }
    for (Row row :
        session.query(
            "SELECT trigger_schema, event_object_table, trigger_name, sql_mode FROM information_schema.triggers WHERE "
                + MAY_NAME.formatted("trigger_schema", "action_statement", "event_object_table"),
            schema,
            schema,
            name,
            name)) {
      ObjectName trigger = new ObjectName(ObjectName.Kind.TRIGGER, row.text(0), row.text(2));
      Dialect dialect = Dialect.of(Dialect.ANY_VERSION, row.text(3));
      // ACTION_STATEMENT has lost the escapes of its strings, so it cannot be split into tokens.
      Definitions.read(session, trigger)
          .ifPresent(sql -> found.add(new StoredSql(trigger, row.tableName(0), sql, dialect)));
    }
    return found;
  }

  public Cursor cursor() {
    return new Cursor(sql, dialect);
  }

  /** Returns the start of a name that reads the same however the name is quoted. */
  private static String searchText(String name) {
    int end = MAY_BE_ESCAPED.indexIn(name);
    return (end < 0 ? name : name.substring(0, end)).toLowerCase(Locale.ROOT);
  }
}
