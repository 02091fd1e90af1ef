package dev.alterflow.activities.mysql.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.TableName;
import java.util.List;
import java.util.Optional;

/**
 * A base table as it was at one moment. Plans store it as JSON.
 *
 * @param text SHOW CREATE TABLE in UTC, without the next AUTO_INCREMENT value, which inserts move
 * @param indexes in MySQL's own order, which puts the clustered one first
 * @param foreignKeys those in which this table is the child
 */
public record TableDefinition(
    TableName name,
    String text,
    String engine,
    boolean partitioned,
    List<Column> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<Trigger> triggers,
    List<Check> checks) {
  public TableDefinition {
    // The plans that version 0.1.0 stored lack these fields.
    foreignKeys = requireNonNullElse(foreignKeys, List.of());
    triggers = requireNonNullElse(triggers, List.of());
    checks = requireNonNullElse(checks, List.of());
  }

  /** Column names compare without regard to case. */
  public Optional<Column> column(String wanted) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(wanted)).findFirst();
  }

  /** The same definition under another name; the text stays as it is. */
  public TableDefinition at(TableName other) {
    return new TableDefinition(
        other, text, engine, partitioned, columns, indexes, foreignKeys, triggers, checks);
  }
}
