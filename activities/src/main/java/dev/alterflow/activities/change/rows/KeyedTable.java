package dev.alterflow.activities.change.rows;

import com.google.common.collect.Streams;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A working table with a row key and some more columns, typed exactly as in another table. */
final class KeyedTable {
  private final TableName model;
  private final List<Column> columns;
  private final List<Index.Part> keyParts;
  private final RowKey key;

  KeyedTable(TableName name, RowKey modelKey, List<Index.Part> keyParts, List<Column> more) {
    this.model = modelKey.table();
    this.columns = Stream.concat(modelKey.columns().stream(), more.stream()).distinct().toList();
    this.keyParts = keyParts;
    Index primary = new Index("PRIMARY", true, "BTREE", true, keyParts);
    this.key =
        modelKey.in(
            new TableDefinition(
                name,
                "",
                "InnoDB",
                false,
                columns,
                List.of(primary),
                List.of(),
                List.of(),
                List.of()),
            columns.stream().collect(Collectors.toMap(Column::name, Column::name)));
  }

  /** Returns the parts of a table's own key, named as that key's columns are in another table. */
  static List<Index.Part> keyParts(TableDefinition table, RowKey own, RowKey named) {
    List<Index.Part> parts =
        table.indexes().stream()
            .filter(index -> index.name().equals(own.index()))
            .findFirst()
            .orElseThrow()
            .parts();
    return Streams.zip(
            parts.stream(),
            named.columns().stream(),
            (part, column) -> new Index.Part(column.name(), null, part.prefix(), part.descending()))
        .toList();
  }

  RowKey key() {
    return key;
  }

  List<Column> columns() {
    return columns;
  }

  /**
   * Returns the statement that makes it as a temporary table, under an empty SQL mode. The types
   * come from a SELECT, because the catalog prints some characters of ENUM and SET labels as "?".
   */
  String createTemporary(TableName name) {
    List<String> elements = new ArrayList<>();
    for (Column column : columns) {
      // The SELECT would bring a default along that names columns which are not here.
      if (Defaults.usesColumns(column)) {
        elements.add(
            Quote.identifier(column.name())
                + " "
                + column.columnType()
                + (column.collation() == null ? "" : " COLLATE " + column.collation())
                + (column.nullable() ? " NULL" : " NOT NULL"));
      }
    }
    elements.add(
        keyParts.stream()
            .map(KeyedTable::keyPartSql)
            .collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
    return "CREATE TEMPORARY TABLE %s (%s) ENGINE=InnoDB SELECT %s FROM %s LIMIT 0"
        .formatted(name.quoted(), String.join(", ", elements), names(columns), model.quoted());
  }

  static String names(Collection<Column> columns) {
    return columns.stream()
        .map(column -> Quote.identifier(column.name()))
        .collect(Collectors.joining(", "));
  }

  private static String keyPartSql(Index.Part part) {
    return Quote.identifier(Objects.requireNonNull(part.column()))
        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : "")
        + (part.descending() ? " DESC" : "");
  }
}
