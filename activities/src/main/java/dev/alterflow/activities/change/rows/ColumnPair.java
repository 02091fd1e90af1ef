package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** One column in the table that is read, and in the table that is written. */
record ColumnPair(Column from, Column to) {
  /** Pairs the columns that outlive an ALTER. One that is dropped and added again does not. */
  static List<ColumnPair> of(TableDefinition before, TableDefinition after, Alteration alteration) {
    List<ColumnPair> pairs = new ArrayList<>();
    for (Column column : before.columns()) {
      String name = column.name().toLowerCase(Locale.ROOT);
      if (!alteration.droppedColumns().contains(name)) {
        after
            .column(alteration.renamedColumns().getOrDefault(name, column.name()))
            .ifPresent(counterpart -> pairs.add(new ColumnPair(column, counterpart)));
      }
    }
    return pairs;
  }

  /** Returns the pairs whose values are copied; MySQL computes generated columns afresh. */
  static List<ColumnPair> carried(List<ColumnPair> pairs) {
    return pairs.stream().filter(pair -> !pair.to.generated()).toList();
  }

  /** Returns the stored columns of the written table that get no value from the other. */
  static List<Column> added(TableDefinition written, List<ColumnPair> pairs) {
    Set<Column> paired = pairs.stream().map(ColumnPair::to).collect(Collectors.toSet());
    return written.columns().stream()
        .filter(column -> !column.generated() && !paired.contains(column))
        .toList();
  }

  /** Returns the columns of the read table whose values are lost. */
  static List<Column> dropped(TableDefinition read, List<ColumnPair> pairs) {
    return added(read, carried(pairs).stream().map(ColumnPair::reversed).toList());
  }

  ColumnPair reversed() {
    return new ColumnPair(to, from);
  }

  boolean is(TypeFamily read, TypeFamily written) {
    return read.includes(from) && written.includes(to);
  }

  /** The catalog prints some characters of labels as "?", so such types may differ unseen. */
  boolean sameType() {
    return from.columnType().equals(to.columnType())
        && Objects.equals(from.characterSet(), to.characterSet())
        && !from.columnType().contains("?");
  }

  /** Whether a value passes between an instant and a local time. */
  boolean crossesZone() {
    return TypeFamily.TIMESTAMP.includes(from) != TypeFamily.TIMESTAMP.includes(to);
  }
}
