package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * A table whose changes can cascade, and the columns that matter for that.
 *
 * @param number by which its changes name it
 * @param columns its key, if cascades reach it too, and then its foreign keys and {@code
 *     referenced}
 * @param keySize how many of the columns are the key; 0 if no cascade reaches the table
 * @param referenced the columns that its children refer to
 */
public record ParentTable(
    int number,
    TableDefinition definition,
    List<Column> columns,
    int keySize,
    List<Column> referenced) {

  /** The values of the columns in a row event, and which of the table's columns it has at all. */
  record Image(Key values, BitSet present) {}

  void inserted(Image row, Transaction into) {
    // A new row matters only if a cascade can remove it again, and so without an event.
    if (keySize > 0) {
      add(ParentChange.Kind.INSERTED_OR_DELETED, row, into);
    }
  }

  void deleted(Image row, Transaction into) {
    requireReferenced(row);
    add(ParentChange.Kind.INSERTED_OR_DELETED, row, into);
  }

  void updated(Image before, Image after, Transaction into) {
    List<Column> changed =
        columns.stream().filter(column -> mayDiffer(column, before, after)).toList();
    if (changed.isEmpty()) {
      return;
    }
    ParentChange.Kind kind = ParentChange.Kind.UNCHANGED;
    if (!Collections.disjoint(changed, referenced)) {
      requireReferenced(before);
      kind = ParentChange.Kind.UPDATED;
    }
    add(kind, before, into);
    add(kind, after, into);
  }

  private boolean mayDiffer(Column column, Image before, Image after) {
    int place = columns.indexOf(column);
    return after.present().get(column.position())
        && (!before.present().get(column.position())
            || !before.values().literals().get(place).equals(after.values().literals().get(place)));
  }

  private void add(ParentChange.Kind kind, Image row, Transaction into) {
    into.add(new ParentChange(number, kind, row.values()).queued(), false);
  }

  /** A minimal row image has only the primary key, and a child may refer to another key. */
  private void requireReferenced(Image before) {
    for (Column column : referenced) {
      if (!before.present().get(column.position())) {
        throw new AlterflowException(
            ErrorCode.UNSUPPORTED_SERVER,
            ("Cannot follow the cascades from %s: a change was logged without the column %s, which a"
                    + " foreign key refers to. Set binlog_row_image to FULL, and submit again")
                .formatted(definition.name(), column.name()));
      }
    }
  }
}
