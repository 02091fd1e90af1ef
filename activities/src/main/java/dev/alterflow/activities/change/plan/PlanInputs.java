package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.Definitions;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the plans of a script depend on in one database. Two databases of one server that have equal
 * inputs get the same methods, warnings and errors, so one plan serves both.
 *
 * @param definitions of the objects that the script names, of their triggers, and of the tables
 *     that foreign keys tie to them, without the database's own name
 * @param circumstances the rest: how large the tables are, the views, and the database's defaults
 */
public record PlanInputs(String definitions, String circumstances) {

  /**
   * Reads the inputs in {@code database} of statements that were read for database {@code home}.
   */
  public static PlanInputs read(
      TargetSession session, List<Statement> statements, String home, String database) {
    List<ObjectName> named =
        statements.stream()
            .flatMap(statement -> statement.named().stream())
            .distinct()
            .map(
                name ->
                    name.schema().equals(home)
                        ? new ObjectName(name.kind(), database, name.name())
                        : name)
            .toList();
    Set<ObjectName> objects = new LinkedHashSet<>(named);
    List<Object> circumstances = new ArrayList<>();
    for (ObjectName name : named) {
      if (name.kind() == ObjectName.Kind.TABLE
          && Catalog.engine(session, name.asTable())
              .filter(engine -> !engine.isEmpty())
              .isPresent()) {
        TableSize size = TableSize.read(session, name.asTable());
        circumstances.add(List.of(size.rows() == 0, size.tiny(), size.small()));
        Catalog.triggers(session, name.asTable())
            .forEach(
                trigger ->
                    objects.add(new ObjectName(ObjectName.Kind.TRIGGER, name.schema(), trigger)));
      }
    }
    objects.addAll(family(session, named, database));
    circumstances.add(Schemas.defaults(session, database));
    for (String view :
        StoredPrograms.viewUses(session, database).stream()
            .map(use -> use.view().name())
            .distinct()
            .sorted()
            .toList()) {
      circumstances.add(Definitions.read(session, ObjectName.of(new TableName(database, view))));
    }
    String definitions =
        objects.stream()
            .flatMap(name -> Definitions.read(session, name).stream())
            .map(Definitions::withoutImpliedCollations)
            .collect(joining(";\n"));
    return new PlanInputs(
        without(database, definitions), without(database, circumstances.toString()));
  }

  /** Takes the database's name out of definitions. */
  public static String without(String database, String definitions) {
    String quoted = Quote.identifier(database);
    return definitions.replace(quoted + ".", "").replace("DATABASE " + quoted, "DATABASE");
  }

  /** Returns the children of the tables, and all their ancestors, from which cascades come. */
  private static List<ObjectName> family(
      TargetSession session, List<ObjectName> named, String database) {
    Set<ObjectName> tables =
        named.stream().filter(name -> name.kind() == ObjectName.Kind.TABLE).collect(toSet());
    Set<ObjectName> lineage = new HashSet<>(tables);
    for (Set<ObjectName> next = tables; !next.isEmpty(); ) {
      next =
          Constraints.linksFrom(session, next).stream()
              .map(link -> ObjectName.of(link.parent()))
              .filter(lineage::add)
              .collect(toSet());
    }
    // A parent in a shared database has a child in every member, which is no input of this one.
    Set<ObjectName> own =
        tables.stream().filter(name -> name.schema().equals(database)).collect(toSet());
    return Stream.concat(
            lineage.stream(),
            Constraints.linksTo(session, own).stream().map(link -> ObjectName.of(link.child())))
        .sorted(
            Comparator.comparing(
                    (ObjectName name) -> name.schema().equals(database) ? "" : name.schema())
                .thenComparing(ObjectName::name))
        .toList();
  }
}
