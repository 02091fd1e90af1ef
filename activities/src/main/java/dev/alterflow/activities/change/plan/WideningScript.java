package dev.alterflow.activities.change.plan;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.EmptyCopy;
import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * MySQL refuses to change the type of a column at one end of a foreign key alone. This writes the
 * script that changes all ends: drop the keys, alter each table, and add the keys again.
 */
final class WideningScript {
  private static final int INCOMPATIBLE_COLUMNS = 3780;

  /** A longer script helps nobody inside an error message. */
  private static final int MAX_KEYS = 50;

  private record Place(TableName table, String column) {}

  private record OwnedKey(TableName child, ForeignKey key) {}

  private final Sandbox sandbox;
  private final PlanRequest request;
  private final TableName table;
  private final Set<OwnedKey> keys = new LinkedHashSet<>();

  /** For each column that has to change, a column that has its new type. */
  private final Map<Place, Column> types = new LinkedHashMap<>();

  private WideningScript(Sandbox sandbox, PlanRequest request) {
    this.sandbox = sandbox;
    this.request = request;
    table = request.alteration().table();
  }

  /** Returns MySQL's refusal of an ALTER, with the script if that is the way out. */
  static AlterflowException explain(
      AlterflowException refusal, Sandbox sandbox, PlanRequest request) {
    Problem problem = refusal.problem();
    Alteration alteration = request.alteration();
    boolean keepsNames =
        alteration.renamedTo() == null
            && alteration.renamedColumns().entrySet().stream()
                .allMatch(name -> name.getKey().equalsIgnoreCase(name.getValue()));
    if (!Objects.equals(problem.mysqlErrno(), INCOMPATIBLE_COLUMNS)
        || !keepsNames
        || !request.statement().parents().isEmpty()) {
      return refusal;
    }
    return new WideningScript(sandbox, request)
        .write()
        .map(
            script ->
                problem.message().replaceFirst("\\.?$", ".")
                    + " Both ends of a foreign key must change together. Submit this script instead. It runs online,"
                    + " but the keys that it drops neither check nor cascade until it has added them again:\n"
                    + script)
        .map(
            message ->
                new AlterflowException(
                    new Problem(problem.code(), message, problem.mysqlErrno()), refusal))
        .orElse(refusal);
  }

  private Optional<String> write() {
    List<Column> changed = changedColumns();
    changed.forEach(column -> types.put(place(table, column.name()), column));
    Set<Place> byStatement = Set.copyOf(types.keySet());
    changed.forEach(column -> spread(place(table, column.name()), column));
    if (keys.isEmpty() || keys.size() > MAX_KEYS) {
      return Optional.empty();
    }
    List<String> script = new ArrayList<>();
    keys.forEach(
        owned ->
            script.add(
                alter(owned.child(), "DROP FOREIGN KEY " + Quote.identifier(owned.key().name()))));
    script.add(request.alteration().on(table));
    types.keySet().stream()
        .filter(place -> !byStatement.contains(place))
        .collect(
            Collectors.groupingBy(
                Place::table,
                LinkedHashMap::new,
                Collectors.mapping(this::modification, joining(", "))))
        .forEach((other, clauses) -> script.add(alter(other, clauses)));
    keys.forEach(owned -> script.add(alter(owned.child(), ForeignKeyDdl.addition(owned.key()))));
    return Optional.of(script.stream().collect(joining(";\n", "", ";")));
  }

  /** Tries the statement on a clone that has no foreign keys. */
  private List<Column> changedColumns() {
    ScratchSchemas schemas = sandbox.schemas();
    TableName probe = schemas.of(new TableName(table.schema(), schemas.mark()));
    TableDefinition before = sandbox.definition(table).orElseThrow();
    try {
      schemas.run(
          EmptyCopy.LENIENT,
          table.schema(),
          "CREATE TABLE " + probe.quoted() + " LIKE " + schemas.of(table).quoted());
      schemas.run(request.statement().session(), table.schema(), request.alteration().on(probe));
      return Catalog.table(sandbox.session(), probe).orElseThrow().columns().stream()
          .filter(
              column ->
                  before
                      .column(column.name())
                      .filter(old -> !typeOf(old).equals(typeOf(column)))
                      .isPresent())
          .toList();
    } catch (AlterflowException e) {
      return List.of();
    } finally {
      WorkingTables.drop(sandbox.session(), probe);
    }
  }

  /** Follows every key that has the column at either end. */
  private void spread(Place from, Column type) {
    sandbox.cloneWithRelatives(from.table());
    List<TableName> children = new ArrayList<>(List.of(from.table()));
    children.addAll(sandbox.attachments(from.table()).childTables());
    for (TableName child : children) {
      for (ForeignKey key :
          sandbox.definition(child).map(TableDefinition::foreignKeys).orElse(List.of())) {
        for (int i = 0; i < key.columns().size() && keys.size() <= MAX_KEYS; i++) {
          List<Place> ends =
              List.of(
                  place(child, key.columns().get(i)),
                  place(key.parent(), key.parentColumns().get(i)));
          if (ends.contains(from) && sandbox.exists(key.parent())) {
            keys.add(new OwnedKey(child, key));
            for (Place end : ends) {
              if (types.putIfAbsent(end, type) == null) {
                spread(end, type);
              }
            }
          }
        }
      }
    }
  }

  /** MODIFY replaces all of a column's definition, so the rest of it is repeated. */
  private String modification(Place place) {
    TableDefinition definition = sandbox.definition(place.table()).orElseThrow();
    Column column = definition.column(place.column()).orElseThrow();
    String name = Quote.identifier(column.name());
    String rest =
        CreateText.parse(definition.text())
            .items()
            .get(column.position())
            .text()
            .substring(name.length() + 1 + column.columnType().length())
            .replaceFirst("^( CHARACTER SET \\w+)?( COLLATE \\w+)?", "");
    Column wanted = Objects.requireNonNull(types.get(place));
    String type = typeOf(wanted);
    // The ends of a key may differ in length, and a parent has values that no child refers to.
    if (wanted.dataType().matches("(var)?char|varbinary")
        && column.characterLength() > wanted.characterLength()) {
      type = type.replaceFirst("\\d+", Long.toString(column.characterLength()));
    }
    return "MODIFY " + name + " " + type + rest;
  }

  private static String typeOf(Column column) {
    return column.columnType()
        + (column.collation() == null ? "" : " COLLATE " + column.collation());
  }

  private static Place place(TableName table, String column) {
    return new Place(table, column.toLowerCase(Locale.ROOT));
  }

  private static String alter(TableName table, String clauses) {
    return "ALTER TABLE " + table.quoted() + " " + clauses;
  }
}
