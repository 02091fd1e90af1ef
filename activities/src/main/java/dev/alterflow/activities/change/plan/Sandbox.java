package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.catalog.Trigger;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The target as it would be after the statements that were tried so far. A table is cloned when a
 * statement first concerns it; until then the real one answers for it. All names that go in and
 * come out are the user's.
 */
final class Sandbox implements AutoCloseable {
  /**
   * What an empty clone cannot tell.
   *
   * @param rowsIn the real table that holds its rows; null if it would be empty
   * @param triggers the names of the triggers that it would have
   * @param definedTriggers the triggers of the real table
   */
  private record Origin(
      @Nullable TableName rowsIn,
      List<String> triggers,
      List<Trigger> definedTriggers,
      Clones.Likeness likeness) {
    static final Origin NEW = new Origin(null, List.of(), List.of(), new Clones.Likeness.Exact());
  }

  private final TargetSession session;
  private final ScratchSchemas schemas;
  private final Map<TableName, Origin> cloned = new HashMap<>();
  private final Set<TableName> clonedWithRelatives = new HashSet<>();
  private final Set<String> droppedSchemas = new HashSet<>();

  Sandbox(TargetSession session, String mark) {
    this.session = session;
    this.schemas = new ScratchSchemas(session, mark);
  }

  TargetSession session() {
    return session;
  }

  ScratchSchemas schemas() {
    return schemas;
  }

  /** Clones every table that can decide whether MySQL accepts the statement. */
  void prepareFor(Statement statement) {
    tables(statement.changes()).stream().filter(this::isCloned).forEach(this::disconnect);
    tables(statement.changes()).forEach(this::cloneWithRelatives);
    tables(statement.reads()).forEach(this::cloneAlone);
    statement.parents().forEach(this::cloneAlone);
    RelatedTables.withConflictingConstraints(session, statement).forEach(this::cloneAlone);
  }

  void cloneWithRelatives(TableName table) {
    if (clonedWithRelatives.add(schemas.fold(table))) {
      cloneAlone(table);
      RelatedTables.byForeignKey(session, table).forEach(this::cloneAlone);
    }
  }

  void cloneAlone(TableName table) {
    if (!isCloned(table)) {
      Clones clones = new Clones(session, schemas);
      // Counts as cloned from here on, which ends the recursion if foreign keys form a cycle.
      put(table, Origin.NEW);
      clones.parentsToMakeFirst(table).forEach(this::cloneAlone);
      Clones.Likeness likeness = clones.make(table);
      List<Trigger> triggers = StoredPrograms.triggers(session, table);
      put(
          table,
          new Origin(table, triggers.stream().map(Trigger::name).toList(), triggers, likeness));
    }
  }

  /** Whether a table or a view has that name. */
  boolean exists(TableName table) {
    return Catalog.exists(session, locate(table));
  }

  void requireExists(TableName table) {
    if (!exists(table)) {
      throw ScratchSchemas.mysqlError(
          MySqlException.NO_SUCH_TABLE, "Table '" + table + "' doesn't exist");
    }
  }

  Optional<TableDefinition> definition(TableName table) {
    return Catalog.table(session, locate(table))
        .map(
            found ->
                new TableDefinition(
                    table,
                    schemas.inUsersTerms(found.text()),
                    found.engine(),
                    found.partitioned(),
                    found.columns(),
                    found.indexes(),
                    found.foreignKeys().stream().map(this::inUsersTerms).toList(),
                    triggers(table, found),
                    found.checks()));
  }

  Clones.Likeness likeness(TableName table) {
    cloneAlone(table);
    return origin(table).likeness();
  }

  TableSize size(TableName table) {
    TableName real = isCloned(table) ? origin(table).rowsIn() : table;
    return real == null ? TableSize.EMPTY : TableSize.read(session, real);
  }

  /** Returns the real table that holds the rows which this one would have. */
  Optional<TableDefinition> holderOfRows(TableName table) {
    return Optional.ofNullable(isCloned(table) ? origin(table).rowsIn() : table)
        .flatMap(real -> Catalog.table(session, real));
  }

  List<String> triggers(TableName table) {
    return isCloned(table) ? origin(table).triggers() : Catalog.triggers(session, table);
  }

  /** Returns the foreign keys that have the table at either end. */
  List<String> foreignKeys(TableName table) {
    if (isCloned(table)) {
      cloneWithRelatives(table);
    }
    return Catalog.foreignKeys(session, locate(table));
  }

  /**
   * Returns the children that a cloned table would have, and those of its triggers that are real.
   */
  Attachments attachments(TableName table) {
    List<ForeignKeyLink> children =
        Constraints.children(session, locate(table)).stream()
            .map(link -> new ForeignKeyLink(link.name(), inUsersTerms(link.child()), table))
            .toList();
    TableName real = origin(table).rowsIn();
    return new Attachments(
        children,
        real == null || triggers(table).isEmpty()
            ? List.of()
            : TriggerDefinition.readAll(session, real).stream()
                .filter(definition -> triggers(table).contains(definition.trigger().name()))
                .toList());
  }

  /** Returns the parents and children that MySQL, or a swap, locks besides a statement's tables. */
  List<TableName> relatedTables(Statement statement) {
    List<TableName> own = tables(statement.changes()).stream().map(schemas::fold).toList();
    Set<TableName> related = new LinkedHashSet<>(statement.parents());
    if (statement.type() != StatementType.CREATE_TABLE) {
      for (TableName table : own) {
        if (isCloned(table)) {
          cloneWithRelatives(table);
        }
        RelatedTables.byForeignKey(session, locate(table)).stream()
            .map(this::inUsersTerms)
            .forEach(related::add);
      }
    }
    return related.stream()
        .map(schemas::fold)
        .filter(table -> !own.contains(table))
        .distinct()
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  void renamed(TableName from, TableName to) {
    Origin origin = origin(from);
    dropped(from);
    put(to, origin);
  }

  void dropped(TableName table) {
    put(table, Origin.NEW);
  }

  void emptied(TableName table) {
    put(table, new Origin(null, triggers(table), origin(table).definedTriggers(), likeness(table)));
  }

  void droppedSchema(String schema) {
    droppedSchemas.add(schemas.fold(schema));
    cloned.keySet().removeIf(table -> table.schema().equals(schemas.fold(schema)));
  }

  boolean wasDropped(String schema) {
    return droppedSchemas.contains(schemas.fold(schema));
  }

  void setTriggers(TableName table, List<String> triggers) {
    cloneAlone(table);
    put(
        table,
        new Origin(
            origin(table).rowsIn(), triggers, origin(table).definedTriggers(), likeness(table)));
  }

  /** Returns the table that has a trigger. */
  Optional<TableName> tableOf(ObjectName trigger) {
    StoredPrograms.tableOfTrigger(session, trigger).ifPresent(this::cloneAlone);
    return cloned.keySet().stream()
        .filter(table -> table.schema().equals(schemas.fold(trigger.schema())))
        .filter(table -> triggers(table).stream().anyMatch(trigger.name()::equalsIgnoreCase))
        .findFirst();
  }

  static List<TableName> tables(List<ObjectName> names) {
    return names.stream()
        .filter(name -> name.kind() == ObjectName.Kind.TABLE)
        .map(ObjectName::asTable)
        .toList();
  }

  @Override
  public void close() {
    schemas.close();
  }

  private ForeignKey inUsersTerms(ForeignKey key) {
    return ForeignKeyDdl.referringTo(key, inUsersTerms(key.parent()), key.parentColumns());
  }

  private TableName inUsersTerms(TableName clone) {
    return new TableName(schemas.inUsersTerms(clone.schema()), clone.name());
  }

  /** A clone has no triggers. Of those that the script creates, only the names are known. */
  private List<Trigger> triggers(TableName table, TableDefinition found) {
    if (!isCloned(table)) {
      return found.triggers();
    }
    return origin(table).definedTriggers().stream()
        .filter(trigger -> triggers(table).contains(trigger.name()))
        .toList();
  }

  private void disconnect(TableName table) {
    Origin origin = origin(table);
    new Clones(session, schemas)
        .disconnect(table)
        .ifPresent(
            likeness ->
                put(
                    table,
                    new Origin(
                        origin.rowsIn(), origin.triggers(), origin.definedTriggers(), likeness)));
  }

  private boolean isCloned(TableName table) {
    return cloned.containsKey(schemas.fold(table)) || wasDropped(table.schema());
  }

  private TableName locate(TableName table) {
    return isCloned(table) ? schemas.of(table) : table;
  }

  private Origin origin(TableName table) {
    return cloned.getOrDefault(schemas.fold(table), Origin.NEW);
  }

  private void put(TableName table, Origin origin) {
    cloned.put(schemas.fold(table), origin);
  }
}
