package dev.alterflow.activities.change.cascade;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.key.ColumnList;
import dev.alterflow.activities.mysql.key.KeyType;
import java.util.List;
import java.util.Optional;

/** A foreign key with a CASCADE or SET NULL rule, between two numbered tables of an ancestry. */
record Link(
    ForeignKey key, int child, List<Column> columns, int parent, List<Column> parentColumns) {

  static boolean cascadesDeletes(ForeignKey key) {
    return key.onDelete().equals("CASCADE");
  }

  static boolean cascadesUpdates(ForeignKey key) {
    return key.onUpdate().equals("CASCADE");
  }

  static boolean actsOnDelete(ForeignKey key) {
    return cascadesDeletes(key) || key.onDelete().equals("SET NULL");
  }

  /** Whether it can give the child's columns other values. */
  static boolean rewritesColumns(ForeignKey key) {
    return cascadesUpdates(key)
        || key.onUpdate().equals("SET NULL")
        || key.onDelete().equals("SET NULL");
  }

  /** Returns the child's columns that refer to these of the parent. */
  List<Column> columnsFor(List<Column> ofParent) {
    return ofParent.stream().map(column -> columns.get(parentColumns.indexOf(column))).toList();
  }

  /**
   * Says why the parent's values would not find the child's rows, if so. InnoDB matches stored
   * bytes, and accepts some pairs of types that SQL compares differently.
   */
  Optional<String> obstacle() {
    for (int i = 0; i < columns.size(); i++) {
      Column ours = columns.get(i);
      Column theirs = parentColumns.get(i);
      Optional<String> unusable = ColumnList.obstacle(ours).or(() -> ColumnList.obstacle(theirs));
      if (unusable.isPresent()) {
        return Optional.of("its column " + ours.name() + " " + unusable.get());
      } else if (!compareAlike(ours, theirs)) {
        return Optional.of(
            "its column %s differs in type or collation from the column that it refers to"
                .formatted(ours.name()));
      }
    }
    return Optional.empty();
  }

  private static boolean compareAlike(Column one, Column other) {
    KeyType type = KeyType.of(one).orElseThrow();
    if (type != KeyType.of(other).orElseThrow()) {
      return false;
    }
    boolean sameType = one.dataType().equals(other.dataType());
    String collation = requireNonNullElse(one.collation(), "");
    return switch (type) {
      // In the 0900 collations the padding of a CHAR counts for InnoDB, and not for a query.
      case TEXT ->
          collation.equals(other.collation()) && (sameType || !collation.contains("_0900_"));
      case BYTES, ENUM, SET -> true;
      default ->
          sameType
              && one.unsigned() == other.unsigned()
              && one.precision() == other.precision()
              && one.scale() == other.scale()
              && one.fractionalDigits() == other.fractionalDigits();
    };
  }
}
