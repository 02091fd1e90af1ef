package dev.alterflow.activities.mysql.key;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the index by which a table's rows are told apart, and its counterpart in another table. */
final class KeyChoice {
  private KeyChoice() {}

  static RowKey clustered(TableDefinition table) {
    String reason = "it has no NOT NULL unique key";
    for (Index index : table.indexes()) {
      if (!index.unique() || !isUsable(index) || !isOnRequiredColumns(table, index)) {
        continue;
      }
      List<KeyColumn> parts = new ArrayList<>();
      for (Index.Part part : index.parts()) {
        Column column = column(table, part).orElseThrow();
        Optional<String> obstacle = KeyColumn.obstacle(column);
        if (obstacle.isPresent()) {
          reason = "its key column " + column.name() + " " + obstacle.get();
        } else {
          parts.add(KeyColumn.of(table.name(), column, part));
        }
      }
      if (parts.size() == index.parts().size()) {
        return new RowKey(table, index.name(), parts);
      }
    }
    throw refusal(table.name(), reason);
  }

  static Optional<RowKey> on(TableDefinition table, List<String> names) {
    List<Column> columns = names.stream().flatMap(name -> table.column(name).stream()).toList();
    if (columns.size() < names.size()
        || columns.stream().anyMatch(column -> KeyColumn.obstacle(column).isPresent())) {
      return Optional.empty();
    }
    return table.indexes().stream()
        .filter(index -> isUsable(index) && startsWith(table, index, columns))
        .filter(
            index ->
                index.parts().stream().limit(columns.size()).allMatch(part -> part.prefix() == 0))
        .findFirst()
        .map(
            index ->
                new RowKey(
                    table,
                    index.name(),
                    IntStream.range(0, columns.size())
                        .mapToObj(
                            i -> KeyColumn.of(table.name(), columns.get(i), index.parts().get(i)))
                        .toList()));
  }

  static RowKey counterpart(List<KeyColumn> key, TableDefinition other, Map<String, String> names) {
    TableName table = key.get(0).table();
    List<Column> columns = new ArrayList<>();
    for (KeyColumn part : key) {
      String name = part.column().name();
      columns.add(
          Optional.ofNullable(names.get(name))
              .flatMap(other::column)
              .orElseThrow(() -> refusal(table, "the change drops its key column " + name)));
    }
    String reason =
        "no visible index of the new table starts with its key (%s). Keep such an index"
            .formatted(columns.stream().map(Column::name).collect(joining(", ")));
    for (Index index : other.indexes()) {
      if (isUsable(index) && startsWith(other, index, columns)) {
        List<KeyColumn> parts = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
          Column column = columns.get(i);
          int prefix = index.parts().get(i).prefix();
          KeyColumn part = key.get(i);
          if (KeyColumn.obstacle(column).isEmpty()
              && new KeyChange(part, part.as(other.name(), column, prefix)).keepsValues(names)) {
            parts.add(part.as(other.name(), column, prefix));
          } else {
            reason = alteredValues(part.column(), column);
          }
        }
        if (parts.size() == key.size()) {
          return new RowKey(other, index.name(), parts);
        }
      }
    }
    throw refusal(table, reason);
  }

  private static String alteredValues(Column before, Column after) {
    return after.dataType().equals("binary")
        ? "%s pads the values of its key column %s with zero bytes, which makes other keys of them"
            .formatted(after.columnType(), before.name())
        : "the change may alter the values or the order of its key column " + before.name();
  }

  private static boolean isUsable(Index index) {
    return index.visible() && index.type().equals("BTREE");
  }

  private static boolean isOnRequiredColumns(TableDefinition table, Index index) {
    return index.parts().stream()
        .allMatch(part -> column(table, part).filter(column -> !column.nullable()).isPresent());
  }

  private static boolean startsWith(TableDefinition table, Index index, List<Column> columns) {
    return index.parts().stream()
        .limit(columns.size())
        .map(part -> column(table, part))
        .toList()
        .equals(columns.stream().map(Optional::of).toList());
  }

  private static Optional<Column> column(TableDefinition table, Index.Part part) {
    return Optional.ofNullable(part.column()).flatMap(table::column);
  }

  /** The planner adds the way out, as only it knows which other method would do the change. */
  private static AlterflowException refusal(TableName table, String reason) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_TABLE, "Cannot copy " + table + ": " + reason);
  }
}
