package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads which triggers, views, routines and events exist, and what they depend on. */
public final class StoredPrograms {
  /** As MySQL prints it in a view's definition. */
  private static final Pattern FUNCTION_CALL =
      Pattern.compile("(?:`((?:[^`]|``){1,64})`\\.)?`((?:[^`]|``){1,64})`\\(");

  private static final String TRIGGERS =
      "SELECT trigger_schema, event_object_table, trigger_name FROM information_schema.triggers"
          + " WHERE trigger_schema = ?";

  private StoredPrograms() {}

  /** A view, and a table, view or function that its query names. */
  public record ViewUse(TableName view, ObjectName used) {}

  /**
   * Returns the table's triggers, without those that a copy has for its last seconds. Those of one
   * timing and event come in the order they fire in.
   */
  public static List<Trigger> triggers(TargetSession session, TableName table) {
    return allTriggers(session, table).stream()
        .filter(trigger -> !trigger.name().startsWith(Target.WORKING_PREFIX))
        .toList();
  }

  public static List<Trigger> allTriggers(TargetSession session, TableName table) {
    return session
        .query(
            """
            SELECT trigger_name, action_timing, event_manipulation FROM information_schema.triggers
            WHERE event_object_schema = ? AND event_object_table = ?
            ORDER BY action_timing, event_manipulation, action_order
            """,
            table.schema(),
            table.name())
        .stream()
        .map(row -> new Trigger(row.text(0), row.text(1), row.text(2)))
        .toList();
  }

  public static List<TableMember> triggersIn(TargetSession session, String schema) {
    return session.query(TRIGGERS, schema).stream()
        .map(
            row ->
                new TableMember(
                    new ObjectName(ObjectName.Kind.TRIGGER, row.text(0), row.text(2)),
                    row.tableName(0)))
        .toList();
  }

  public static Optional<TableName> tableOfTrigger(TargetSession session, ObjectName trigger) {
    return session
        .first(TRIGGERS + " AND trigger_name = ?", trigger.schema(), trigger.name())
        .map(row -> row.tableName(0));
  }

  /** Whether that procedure, function or event exists. */
  public static boolean exists(TargetSession session, ObjectName name) {
    String query =
        name.kind() == ObjectName.Kind.EVENT
            ? "SELECT 'EVENT' FROM information_schema.events WHERE event_schema = ? AND event_name = ?"
            : "SELECT routine_type FROM information_schema.routines WHERE routine_schema = ? AND routine_name = ?";
    return session.query(query, name.schema(), name.name()).stream()
        .anyMatch(row -> row.text(0).equals(name.kind().name()));
  }

  /** Returns what the views of a schema read and call. */
  public static List<ViewUse> viewUses(TargetSession session, String schema) {
    List<ViewUse> uses = new ArrayList<>();
    for (Row row :
        session.query(
            """
        SELECT view_schema, view_name, table_schema, table_name
        FROM information_schema.view_table_usage WHERE view_schema = ?
        """,
            schema)) {
      uses.add(new ViewUse(row.tableName(0), ObjectName.of(row.tableName(2))));
    }
    // VIEW_ROUTINE_USAGE leaves out functions of other schemas, and those that were dropped.
    for (Row view :
        session.query(
            """
        SELECT table_schema, table_name, view_definition FROM information_schema.views
        WHERE table_schema = ? AND view_definition LIKE '%`(%'
        """,
            schema)) {
      for (Matcher call = FUNCTION_CALL.matcher(view.text(2)); call.find(); ) {
        String home = call.group(1) == null ? schema : call.group(1).replace("``", "`");
        String function = call.group(2).replace("``", "`");
        uses.add(
            new ViewUse(
                view.tableName(0), new ObjectName(ObjectName.Kind.FUNCTION, home, function)));
      }
    }
    return uses;
  }
}
