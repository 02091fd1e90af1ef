package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.TableMember;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the real tables that a statement does not name, but that can make it fail. */
final class RelatedTables {

  private RelatedTables() {}

  /** Returns the tables at both ends of each foreign key that the table takes part in. */
  static List<TableName> byForeignKey(TargetSession session, TableName table) {
    return Constraints.links(session, table).stream()
        .flatMap(link -> Stream.of(link.parent(), link.child()))
        .distinct()
        .toList();
  }

  /** Returns the tables of a schema that have children in another. */
  static List<TableName> withChildrenOutside(TargetSession session, String schema) {
    return Constraints.links(session, schema).stream()
        .filter(link -> !link.child().schema().equals(schema))
        .map(ForeignKeyLink::parent)
        .distinct()
        .toList();
  }

  /**
   * Returns the tables that hold a constraint name which the statement may need. Without them a
   * copy would learn only at its swap that the name is taken.
   */
  static List<TableName> withConflictingConstraints(TargetSession session, Statement statement) {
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
      Constraints.inSchema(session, alteration.table().schema()).stream()
          .filter(constraint -> constraint.table().name().equals(alteration.table().name()))
          .forEach(constraint -> wanted.add(constraint.name().name()));
    }
    return Constraints.inSchema(session, table.schema()).stream()
        .filter(
            constraint ->
                wanted.contains(constraint.name().name())
                    || constraint.name().name().startsWith(table.name() + "_chk_"))
        .map(TableMember::table)
        .distinct()
        .toList();
  }
}
