package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import java.util.List;
import java.util.Optional;

/**
 * A base table as it was at one moment.
 *
 * @param text SHOW CREATE TABLE in UTC, less the AUTO_INCREMENT counter, which inserts move
 * @param indexes in MySQL's own order, which puts the clustered one first
 */
public record TableDefinition(
    TableName name,
    String text,
    String engine,
    boolean partitioned,
    List<Column> columns,
    List<Index> indexes) {
  /** Column names compare without regard to case. */
  public Optional<Column> column(String wanted) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(wanted)).findFirst();
  }

  /** The same definition under another name; the text stays as it is. */
  public TableDefinition at(TableName other) {
    return new TableDefinition(other, text, engine, partitioned, columns, indexes);
  }
}
