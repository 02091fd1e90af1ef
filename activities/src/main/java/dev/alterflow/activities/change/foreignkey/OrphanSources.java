package dev.alterflow.activities.change.foreignkey;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.binlog.ParentChange;
import dev.alterflow.activities.mysql.binlog.ParentTable;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.ColumnList;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The tables whose changes can make orphans: the parents, and the tables whose changes cascade into
 * a parent or into the child's key. A cascade leaves no event in the binary log, so only the change
 * that starts it can be seen.
 */
final class OrphanSources {
  /** The columns of a table that matter, and whether its deletes and updates start a cascade. */
  private static final class Watch {
    final TableDefinition table;
    final Set<Column> columns = new LinkedHashSet<>();
    boolean deletesCascade;
    boolean updatesCascade;

    Watch(TableDefinition table) {
      this.table = table;
    }
  }

  private record Visit(TableName table, List<String> columns, boolean deletes) {}

  private final RowKey childKey;
  private final Function<TableName, Optional<TableDefinition>> catalog;
  private final Map<TableName, Watch> byName = new LinkedHashMap<>();
  private final Set<Visit> visited = new HashSet<>();

  OrphanSources(RowKey childKey, Function<TableName, Optional<TableDefinition>> catalog) {
    this.childKey = childKey;
    this.catalog = catalog;
  }

  /** Watches the columns that a key refers to, and all that can cascade into them. */
  void addParent(TableDefinition parent, List<String> columns) {
    watch(parent, columns);
    follow(parent, columns, true);
  }

  /** Watches all that can give the child's columns other values. A deleted row is no orphan. */
  void addChild(TableDefinition child) {
    follow(child, child.columns().stream().map(Column::name).toList(), false);
  }

  /**
   * The reader of the log takes the child's own key from the first columns, if it is a parent too.
   */
  List<ParentTable> tables() {
    List<ParentTable> tables = new ArrayList<>();
    for (Watch watch : byName.values()) {
      tables.add(
          new ParentTable(
              tables.size(),
              watch.table,
              logged(watch),
              keyOf(watch).size(),
              List.copyOf(watch.columns)));
    }
    return tables;
  }

  /**
   * Returns the changed table, if the change may have cascaded to rows that the log does not name.
   */
  Optional<TableName> cascadesFrom(ParentChange change) {
    Watch watch = watchOf(change);
    boolean cascades =
        change.kind() == ParentChange.Kind.UPDATED ? watch.updatesCascade : watch.deletesCascade;
    return cascades ? Optional.of(watch.table.name()) : Optional.empty();
  }

  /**
   * Returns the values that the change has taken from these columns, if it is one of that table.
   */
  Optional<Key> valuesIn(ParentChange change, TableName table, List<String> columns) {
    Watch watch = watchOf(change);
    if (!watch.table.name().equals(table)) {
      return Optional.empty();
    }
    List<Column> logged = logged(watch);
    return Optional.of(
        new Key(
            columns.stream()
                .map(name -> logged.indexOf(watch.table.column(name).orElseThrow()))
                .map(change.values().literals()::get)
                .toList()));
  }

  private List<Column> keyOf(Watch watch) {
    return watch.table.name().equals(childKey.table()) ? childKey.columns() : List.of();
  }

  private List<Column> logged(Watch watch) {
    return Stream.concat(keyOf(watch).stream(), watch.columns.stream()).distinct().toList();
  }

  private Watch watchOf(ParentChange change) {
    return List.copyOf(byName.values()).get(change.table());
  }

  private void follow(TableDefinition table, List<String> columns, boolean deletes) {
    if (!visited.add(new Visit(table.name(), columns, deletes))) {
      return;
    }
    for (ForeignKey key : table.foreignKeys()) {
      boolean overlaps =
          key.columns().stream()
              .anyMatch(name -> columns.stream().anyMatch(name::equalsIgnoreCase));
      boolean onUpdate = overlaps && Set.of("CASCADE", "SET NULL").contains(key.onUpdate());
      boolean onDelete =
          deletes
              && (key.onDelete().equals("CASCADE")
                  || (overlaps && key.onDelete().equals("SET NULL")));
      Optional<TableDefinition> parent =
          onUpdate || onDelete ? catalog.apply(key.parent()) : Optional.empty();
      if (parent.isPresent()) {
        Watch watch = watch(parent.get(), key.parentColumns());
        watch.updatesCascade |= onUpdate;
        watch.deletesCascade |= onDelete;
        follow(
            parent.get(),
            onUpdate ? key.parentColumns() : List.of(),
            onDelete || (deletes && onUpdate));
      }
    }
  }

  private Watch watch(TableDefinition table, List<String> columns) {
    Watch watch = byName.computeIfAbsent(table.name(), name -> new Watch(table));
    for (String name : columns) {
      Column column = watch.table.column(name).orElseThrow();
      Optional<String> obstacle = ColumnList.obstacle(column);
      if (obstacle.isPresent()) {
        throw new AlterflowException(
            ErrorCode.UNSUPPORTED_TABLE,
            "Cannot follow the changes of %s: its column %s %s"
                .formatted(table.name(), name, obstacle.get()));
      }
      watch.columns.add(column);
    }
    return watch;
  }
}
