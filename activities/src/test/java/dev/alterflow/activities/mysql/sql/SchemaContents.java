package dev.alterflow.activities.mysql.sql;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads all that schemas define, to compare two ways of building them. */
public final class SchemaContents {
  private static final String OBJECTS =
      """
      SELECT IF(table_type = 'VIEW', 'VIEW', 'TABLE'), table_name
        FROM information_schema.tables WHERE table_schema = ?
      """;
  private static final List<String> PROGRAMS =
      List.of(
          """
          SELECT trigger_name, event_object_table, action_order, action_statement, sql_mode,
            character_set_client, collation_connection
          FROM information_schema.triggers WHERE trigger_schema = ? ORDER BY 1
          """,
          """
          SELECT routine_name, routine_type, routine_definition, routine_comment, sql_mode,
            character_set_client, collation_connection, database_collation
          FROM information_schema.routines WHERE routine_schema = ? ORDER BY 1, 2
          """,
          """
          SELECT event_name, event_definition, sql_mode, time_zone, collation_connection
          FROM information_schema.events WHERE event_schema = ? ORDER BY 1
          """,
          "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = ?");

  private SchemaContents() {}

  public static List<String> of(TargetSession session, String schema) {
    List<String> definitions = new ArrayList<>();
    for (Row object : session.query(OBJECTS + " ORDER BY 2", schema)) {
      String name = new TableName(schema, object.text(1)).quoted();
      definitions.add(text(session.one("SHOW CREATE " + object.text(0) + " " + name)));
    }
    for (String query : PROGRAMS) {
      session.query(query, schema).forEach(row -> definitions.add(text(row)));
    }
    return definitions;
  }

  private static String text(Row row) {
    return IntStream.range(0, row.size()).mapToObj(row::textOrNull).collect(joining(" | "));
  }
}
