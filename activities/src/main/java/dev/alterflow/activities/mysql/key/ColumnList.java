package dev.alterflow.activities.mysql.key;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Some columns of a table, whose values are read and looked up as those of a {@link RowKey} are.
 * They need not be unique or indexed, and may hold NULL.
 */
public final class ColumnList {
  private final RowKey asKey;

  /**
   * Text that the table indexes by a prefix only is looked up in a way that suits such an index.
   */
  public ColumnList(TableDefinition table, List<Column> columns) {
    asKey =
        new RowKey(
            table,
            "",
            columns.stream()
                .map(column -> KeyColumn.of(table.name(), column, uniquePart(table, column)))
                .toList());
  }

  /** Says why a column cannot be in such a list, if so. */
  public static Optional<String> obstacle(Column column) {
    return KeyColumn.obstacle(column);
  }

  /** Returns one expression for each column, for {@link #read}. */
  public String selectList() {
    return asKey.selectList();
  }

  public Key read(Row row, int firstColumn) {
    return asKey.read(row, firstColumn);
  }

  /** Returns a predicate in parentheses, in which NULL matches NULL. */
  public String matches(Collection<Key> values) {
    return asKey.matches(values);
  }

  /** Returns the values of a row whose INSERT names none of the columns. */
  public Key defaults(TargetSession session) {
    return asKey.defaults(session);
  }

  private static Index.Part uniquePart(TableDefinition table, Column column) {
    return table.indexes().stream()
        .filter(Index::unique)
        .flatMap(index -> index.parts().stream())
        .filter(part -> column.name().equalsIgnoreCase(part.column()))
        .findFirst()
        .orElse(new Index.Part(column.name(), null, 0, false));
  }
}
