package dev.alterflow.activities.change.foreignkey;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.Literals;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One foreign key, and the look-ups that find the values which its parent lacks. Each query names
 * one table once, since LOCK TABLES allows no alias that it was not given.
 *
 * @param child the key's columns in the table that is to get it
 * @param parent the columns that they refer to
 */
public record Reference(ForeignKey key, RowKey child, RowKey parent) {
  /** The most values in one statement. */
  static final int PAGE = 1000;

  /** Throws UNSUPPORTED_TABLE if SQL cannot look the values up as InnoDB would. */
  public static Reference of(ForeignKey key, TableDefinition child, TableDefinition parent) {
    Reference reference =
        new Reference(
            key, indexed(key, child, key.columns()), indexed(key, parent, key.parentColumns()));
    for (int i = 0; i < key.columns().size(); i++) {
      Column from = reference.child.columns().get(i);
      Column to = reference.parent.columns().get(i);
      if (!areStoredAlike(from, to)) {
        throw refusal(
            key,
            "%s is %s, and refers to a column that is %s"
                .formatted(from.name(), from.columnType(), to.columnType()));
      }
    }
    return reference;
  }

  /**
   * Returns the values of the next rows in the index. Further rows with the last one are skipped.
   */
  List<Key> page(TargetSession session, @Nullable Key after) {
    return child.keys(session, child.within(new KeyRange(after, null)), PAGE);
  }

  /** Returns the values that some rows have now. */
  List<Key> valuesOf(TargetSession session, RowKey rowKey, List<Key> rows) {
    return distinct(session, child, rowKey.from(), rowKey.matches(rows));
  }

  /** Returns those of the values that a child has and no parent. The session needs a snapshot. */
  List<Key> orphaned(TargetSession session, Collection<Key> values) {
    // A row with a NULL in the key refers to nothing.
    Set<Key> unmatched =
        values.stream()
            .filter(value -> !value.literals().contains(Literals.NULL))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    if (!unmatched.isEmpty()) {
      distinct(session, parent, parent.from(), parent.matches(unmatched))
          .forEach(unmatched::remove);
    }
    // Only MySQL knows whether the parent has the value in another spelling, such as 'A' for 'a'.
    return unmatched.stream()
        .filter(value -> has(session, child, value) && !has(session, parent, value))
        .toList();
  }

  /** Returns the key of a row that has the value. */
  Key rowWith(TargetSession session, RowKey rowKey, Key value) {
    return rowKey.read(
        session.one(
            "SELECT %s FROM %s WHERE %s LIMIT 1"
                .formatted(rowKey.selectList(), child.from(), child.matches(List.of(value)))),
        0);
  }

  private static boolean has(TargetSession session, RowKey key, Key value) {
    return session
        .first("SELECT 1 FROM " + key.from() + " WHERE " + key.matches(List.of(value)) + " LIMIT 1")
        .isPresent();
  }

  private static List<Key> distinct(
      TargetSession session, RowKey columns, String from, String predicate) {
    return session
        .query("SELECT DISTINCT " + columns.selectList() + " FROM " + from + " WHERE " + predicate)
        .stream()
        .map(row -> columns.read(row, 0))
        .toList();
  }

  static RowKey indexed(ForeignKey key, TableDefinition table, List<String> columns) {
    return RowKey.on(table, columns)
        .orElseThrow(
            () ->
                refusal(
                    key,
                    "the columns (%s) of %s need a visible index that starts with them, and must be neither virtual, FLOAT nor DOUBLE"
                        .formatted(String.join(", ", columns), table.name())));
  }

  /**
   * InnoDB compares the stored bytes, and MySQL accepts pairs in which equal values differ there.
   */
  private static boolean areStoredAlike(Column one, Column other) {
    if (one.dataType().endsWith("char") && other.dataType().endsWith("char")) {
      String collation = String.valueOf(one.collation());
      boolean ignoresPadding = !collation.contains("_0900_");
      return collation.equals(other.collation())
          && (ignoresPadding || one.dataType().equals(other.dataType()));
    }
    return one.dataType().equals(other.dataType())
        && one.unsigned() == other.unsigned()
        && (one.dataType().matches(".*int|varbinary|enum|set")
            || one.columnType().equals(other.columnType()));
  }

  static AlterflowException refusal(ForeignKey key, String cause) {
    return new AlterflowException(
        ErrorCode.UNSUPPORTED_TABLE,
        "Cannot check the foreign key " + key.name() + " online: " + cause);
  }
}
