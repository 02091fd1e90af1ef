package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.ColumnList;
import dev.alterflow.activities.mysql.key.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the reader needs to watch {@link Parents}.
 *
 * @param itself reads the stream's table in place of its usual reader, if that is a parent too
 */
record WatchedParents(
    Parents parents, List<WatchedTable> others, List<RowEvents> rows, @Nullable RowEvents itself) {

  static WatchedParents of(
      Parents parents,
      TableName source,
      Function<TableDefinition, WatchedTable> watch,
      TargetSession session) {
    List<WatchedTable> others = new ArrayList<>();
    List<RowEvents> rows = new ArrayList<>();
    RowEvents itself = null;
    for (ParentTable parent : parents.tables()) {
      WatchedTable table = watch.apply(parent.definition());
      Key defaults = new ColumnList(parent.definition(), parent.columns()).defaults(session);
      if (table.name().is(source)) {
        itself = new RowEvents(table, parent, defaults, true);
      } else {
        others.add(table);
        rows.add(new RowEvents(table, parent, defaults, false));
      }
    }
    return new WatchedParents(parents, others, rows, itself);
  }
}
