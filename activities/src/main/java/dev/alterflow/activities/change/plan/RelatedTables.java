package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Finds the real tables that a statement does not name, but that can make it fail. */
final class RelatedTables {
  private static final String FOREIGN_KEYS = " FROM information_schema.referential_constraints";

  private RelatedTables() {}

  /** Returns the table's parents and children. */
  static List<TableName> byForeignKey(TargetSession session, TableName table) {
    return names(
        session.query(
            "SELECT unique_constraint_schema, referenced_table_name"
                + FOREIGN_KEYS
                + " WHERE constraint_schema = ? AND table_name = ?"
                + " UNION ALL SELECT constraint_schema, table_name"
                + FOREIGN_KEYS
                + " WHERE unique_constraint_schema = ? AND referenced_table_name = ?",
            table.schema(),
            table.name(),
            table.schema(),
            table.name()));
  }

  /** Returns the tables of a schema that have children in another. */
  static List<TableName> withChildrenOutside(TargetSession session, String schema) {
    return names(
        session.query(
            "SELECT unique_constraint_schema, referenced_table_name"
                + FOREIGN_KEYS
                + " WHERE unique_constraint_schema = ? AND constraint_schema <> ?",
            schema,
            schema));
  }

  /**
   * Returns the tables that hold a constraint name which the statement may need. Without them a
   * copy would learn only at its swap that the name is taken.
   */
  static List<TableName> withRivalConstraints(TargetSession session, Statement statement) {
    Alteration alteration = statement.alteration();
    boolean moves = alteration != null && alteration.renamedTo() != null;
    if (!moves
        && statement.constraints().isEmpty()
        && !statement.sql().toUpperCase(Locale.ROOT).contains("CHECK")) {
      return List.of();
    }
    TableName table =
        alteration != null ? alteration.result() : statement.changes().get(0).asTable();
    Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    statement.constraints().forEach(name -> wanted.add(name.name()));
    if (alteration != null && !alteration.table().schema().equals(table.schema())) {
      constraints(session, alteration.table().schema()).stream()
          .filter(row -> row.text(1).equals(alteration.table().name()))
          .forEach(row -> wanted.add(row.text(2)));
    }
    return names(
        constraints(session, table.schema()).stream()
            .filter(
                row ->
                    wanted.contains(row.text(2)) || row.text(2).startsWith(table.name() + "_chk_"))
            .toList());
  }

  private static List<Row> constraints(TargetSession session, String schema) {
    return session.query(
        "SELECT table_schema, table_name, constraint_name FROM information_schema.table_constraints"
            + " WHERE table_schema = ? AND constraint_type IN ('CHECK', 'FOREIGN KEY')",
        schema);
  }

  private static List<TableName> names(List<Row> rows) {
    return rows.stream().map(row -> new TableName(row.text(0), row.text(1))).distinct().toList();
  }
}
