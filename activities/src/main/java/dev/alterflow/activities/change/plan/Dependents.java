package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.StoredSql;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the views and triggers that a change breaks. MySQL lets a column or table go although they
 * name it, and fails only the queries that use them afterwards.
 */
final class Dependents {
  private static final int MAX_WARNINGS = 20;

  /** A view, or a trigger with its table. */
  private record Dependent(ObjectName name, @Nullable TableName table, NamesUsed uses) {
    /** The view itself or the trigger's table, with which it is dropped or renamed. */
    TableName owner() {
      return table != null ? table : name.asTable();
    }

    @Override
    public String toString() {
      return (table == null ? "View " : "Trigger ") + name;
    }
  }

  private final Sandbox sandbox;

  /** As they would be after the statements that were applied, as far as they have been read. */
  private final Map<ObjectName, Dependent> known = new LinkedHashMap<>();

  /** The catalogue is out of date on these, or has been read for them. */
  private final Set<ObjectName> settled = new HashSet<>();

  private final Set<TableName> searched = new HashSet<>();

  Dependents(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /**
   * Returns the warnings for a statement that was just planned, and not yet applied here.
   *
   * @param after what an ALTER makes of its table
   */
  List<Warning> brokenBy(Statement statement, @Nullable TableDefinition after) {
    List<TableName> named = Sandbox.tables(statement.changes()).stream().map(this::fold).toList();
    Stream<Warning> warnings =
        switch (statement.type()) {
          case ALTER_TABLE -> altered(requireNonNull(statement.alteration()), after);
          case RENAME_TABLE -> renamed(statement.renames());
          case DROP_TABLE, DROP_VIEW ->
              named.stream()
                  .filter(sandbox::exists)
                  .flatMap(table -> namingTables(table, "drops", named::contains));
          case DROP_DATABASE -> {
            TableName all = wholeSchema(statement);
            yield namingTables(all, "drops", owner -> owner.schema().equals(all.schema()));
          }
          default -> Stream.empty();
        };
    return warnings.distinct().limit(MAX_WARNINGS).toList();
  }

  /** Returns the warnings for putting another definition in a table's place, as a revert does. */
  List<Warning> brokenByReplacing(TableDefinition table, TableDefinition replacement) {
    Stream<Warning> moved =
        fold(table.name()).equals(fold(replacement.name()))
            ? Stream.empty()
            : namingTables(fold(table.name()), "renames", owner -> false);
    return Stream.concat(moved, namingMissingColumns(table, replacement))
        .limit(MAX_WARNINGS)
        .toList();
  }

  /** Follows the views and triggers that a statement makes, drops or renames. */
  void apply(Statement statement) {
    ObjectName name = statement.changes().get(0);
    switch (statement.type()) {
      case CREATE_VIEW, ALTER_VIEW -> {
        Cursor cursor = statement.cursor();
        cursor.skipPast("AS");
        String schema = requireNonNullElse(statement.database(), name.schema());
        put(new Dependent(name, null, new NamesUsed(cursor, schema, false, this::fold)));
      }
      case CREATE_TRIGGER ->
          put(trigger(name, Sandbox.tables(statement.changes()).get(0), statement.cursor()));
      case DROP_TRIGGER -> {
        settled.add(key(name));
        known.remove(key(name));
      }
      case DROP_TABLE, DROP_VIEW ->
          Sandbox.tables(statement.changes()).forEach(table -> takeOwnedBy(fold(table)));
      case DROP_DATABASE -> takeOwnedBy(wholeSchema(statement));
      default -> statement.renames().forEach(this::rename);
    }
  }

  private Stream<Warning> altered(Alteration alteration, @Nullable TableDefinition after) {
    TableName table = fold(alteration.table());
    Set<String> columns = new TreeSet<>(alteration.droppedColumns());
    columns.addAll(alteration.renamedColumns().keySet());
    // CHANGE may keep the name, and another column may take it over.
    columns.removeIf(column -> after != null && after.column(column).isPresent());
    Stream<Warning> moved =
        table.equals(fold(alteration.result()))
            ? Stream.empty()
            : namingTables(table, "renames", owner -> false);
    return Stream.concat(
        moved,
        columns.stream()
            .flatMap(
                column ->
                    namingColumn(
                        table,
                        column,
                        alteration.droppedColumns().contains(column) ? "drops" : "renames")));
  }

  /**
   * A name that another table takes over in the same statement loses only the columns which that
   * lacks.
   */
  private Stream<Warning> renamed(List<Statement.Rename> renames) {
    Map<TableName, TableName> formerNames = new HashMap<>();
    List<TableName> vacated = new ArrayList<>();
    for (Statement.Rename rename : renames) {
      TableName former =
          requireNonNullElse(formerNames.remove(fold(rename.from())), fold(rename.from()));
      formerNames.put(fold(rename.to()), former);
      vacated.add(former);
    }
    return vacated.stream()
        .flatMap(
            table -> {
              TableName successor = formerNames.get(table);
              return successor == null
                  ? namingTables(table, "renames", owner -> false)
                  : sandbox.definition(table).stream()
                      .flatMap(
                          old ->
                              sandbox.definition(successor).stream()
                                  .flatMap(next -> namingMissingColumns(old, next)));
            });
  }

  private Stream<Warning> namingMissingColumns(TableDefinition table, TableDefinition replacement) {
    return table.columns().stream()
        .filter(column -> replacement.column(column.name()).isEmpty())
        .flatMap(column -> namingColumn(fold(table.name()), column.name(), "removes"));
  }

  /** {@code goesToo} tells the tables and views that the statement drops, with their triggers. */
  private Stream<Warning> namingTables(TableName gone, String verb, Predicate<TableName> goesToo) {
    return search(gone).stream()
        .filter(dependent -> !goesToo.test(fold(dependent.owner())))
        .flatMap(
            dependent ->
                dependent.uses().tables().stream()
                    .filter(table -> covers(gone, table))
                    .map(table -> warning(dependent, table.toString(), verb)));
  }

  private Stream<Warning> namingColumn(TableName table, String column, String verb) {
    return search(table).stream()
        .filter(
            dependent ->
                (fold(dependent.owner()).equals(table) && dependent.uses().namesRowColumn(column))
                    || dependent.uses().namesColumn(table, column, this::hasColumn))
        .map(dependent -> warning(dependent, "column " + table + "." + column, verb));
  }

  private boolean hasColumn(TableName table, String column) {
    return sandbox.definition(table).flatMap(found -> found.column(column)).isPresent();
  }

  private static Warning warning(Dependent dependent, String what, String verb) {
    String effect =
        dependent.table() == null
            ? "Queries of the view"
            : "Writes to " + dependent.table() + " that fire the trigger";
    return Warning.of(
        WarningCode.BREAKS_DEPENDENT,
        "%s names %s, which this change %s. %s can fail until it is redefined or dropped"
            .formatted(dependent, what, verb, effect));
  }

  private void rename(Statement.Rename rename) {
    search(fold(rename.from()));
    for (Dependent moved : takeOwnedBy(fold(rename.from()))) {
      put(
          moved.table() == null
              ? new Dependent(ObjectName.of(rename.to()), null, moved.uses())
              : new Dependent(moved.name(), rename.to(), moved.uses()));
    }
  }

  /** The owner must have been searched for, as {@link #brokenBy} does for all that it can drop. */
  private List<Dependent> takeOwnedBy(TableName owner) {
    List<Dependent> owned =
        known.values().stream()
            .filter(dependent -> covers(owner, fold(dependent.owner())))
            .toList();
    owned.forEach(dependent -> known.remove(key(dependent.name())));
    return owned;
  }

  /** Returns all that are known, which then includes those that name the table or belong to it. */
  private Collection<Dependent> search(TableName table) {
    if (searched.add(table)) {
      for (StoredSql stored : StoredSql.mayName(sandbox.session(), table)) {
        if (!settled.contains(key(stored.name()))) {
          Cursor cursor = stored.cursor();
          TableName owner = stored.table();
          put(
              owner != null
                  ? trigger(stored.name(), owner, cursor)
                  : new Dependent(
                      stored.name(),
                      null,
                      new NamesUsed(cursor, stored.name().schema(), false, this::fold)));
        }
      }
    }
    return List.copyOf(known.values());
  }

  private Dependent trigger(ObjectName name, TableName table, Cursor createTrigger) {
    createTrigger.skipPast("FOR", "EACH", "ROW");
    return new Dependent(
        name, table, new NamesUsed(createTrigger, name.schema(), true, this::fold));
  }

  private void put(Dependent dependent) {
    settled.add(key(dependent.name()));
    known.put(key(dependent.name()), dependent);
  }

  private ObjectName key(ObjectName name) {
    TableName folded = fold(name.asTable());
    return new ObjectName(
        name.kind(),
        folded.schema(),
        name.kind() == ObjectName.Kind.TRIGGER
            ? name.name().toLowerCase(Locale.ROOT)
            : folded.name());
  }

  /** The empty name stands for every table of the schema. */
  private static boolean covers(TableName pattern, TableName table) {
    return pattern.name().isEmpty()
        ? pattern.schema().equals(table.schema())
        : pattern.equals(table);
  }

  private TableName wholeSchema(Statement statement) {
    return fold(statement.changes().get(0).asTable());
  }

  private TableName fold(TableName table) {
    return sandbox.schemas().fold(table);
  }
}
