package dev.alterflow.activities.jobs.claims;

import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the ties that a target's catalog holds now. */
record CatalogDependencies(TargetSession session, NameFolding folding) {
  /** Beyond this many tables it is cheaper to read their schemas whole. */
  private static final int MAX_LISTED_TABLES = 200;

  /** As MySQL prints it in a view's definition. */
  private static final Pattern FUNCTION_CALL =
      Pattern.compile("(?:`((?:[^`]|``){1,64})`\\.)?`((?:[^`]|``){1,64})`\\(");

  /**
   * Returns at least the foreign keys of these tables and schemas. It is one query, or a table that
   * a running job renames could be missed under both of its names.
   */
  List<Dependency> foreignKeysOf(Set<ObjectName> children) {
    if (children.isEmpty()) {
      return List.of();
    }
    List<String> arguments =
        new ArrayList<>(children.stream().map(ObjectName::schema).collect(toSet()));
    String sql =
        "SELECT constraint_schema, table_name, unique_constraint_schema, referenced_table_name"
            + " FROM information_schema.referential_constraints WHERE constraint_schema IN "
            + placeholders(arguments.size());
    if (children.size() <= MAX_LISTED_TABLES
        && children.stream().allMatch(child -> child.kind() == Kind.TABLE)) {
      sql += " AND table_name IN " + placeholders(children.size());
      children.forEach(child -> arguments.add(child.name()));
    }
    return session.query(sql, arguments.toArray()).stream()
        .map(
            row ->
                new Dependency(
                    Dependency.Kind.REFERENCES, name(Kind.TABLE, row, 0), name(Kind.TABLE, row, 2)))
        .toList();
  }

  List<Dependency> constraintsIn(String schema) {
    return ties(
        Dependency.Kind.BELONGS_TO,
        """
        SELECT IF(constraint_type = 'CHECK', 'CHECK', 'FOREIGN_KEY'), table_schema, constraint_name,
          'TABLE', table_schema, table_name
        FROM information_schema.table_constraints
        WHERE table_schema = ? AND constraint_type IN ('CHECK', 'FOREIGN KEY')
        """,
        schema);
  }

  List<Dependency> triggersIn(String schema) {
    return ties(
        Dependency.Kind.BELONGS_TO,
        """
        SELECT 'TRIGGER', trigger_schema, trigger_name, 'TABLE', trigger_schema, event_object_table
        FROM information_schema.triggers WHERE trigger_schema = ?
        """,
        schema);
  }

  List<Dependency> viewsIn(String schema) {
    List<Dependency> ties =
        new ArrayList<>(
            ties(
                Dependency.Kind.USES,
                """
                SELECT 'TABLE', view_schema, view_name, 'TABLE', table_schema, table_name
                FROM information_schema.view_table_usage WHERE view_schema = ?
                """,
                schema));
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
        ObjectName function = new ObjectName(Kind.FUNCTION, home, call.group(2).replace("``", "`"));
        ties.add(
            new Dependency(
                Dependency.Kind.USES, name(Kind.TABLE, view, 0), folding.name(function)));
      }
    }
    return ties;
  }

  /** Each row gives kind, schema and name, twice. */
  private List<Dependency> ties(Dependency.Kind kind, String sql, String schema) {
    return session.query(sql, schema).stream()
        .map(
            row ->
                new Dependency(
                    kind,
                    name(Kind.valueOf(row.text(0)), row, 1),
                    name(Kind.valueOf(row.text(3)), row, 4)))
        .toList();
  }

  private ObjectName name(Kind kind, Row row, int column) {
    return folding.name(new ObjectName(kind, row.text(column), row.text(column + 1)));
  }

  private static String placeholders(int count) {
    return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
  }
}
