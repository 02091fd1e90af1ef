package dev.alterflow.activities.mysql.binlog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The table that holds the watched rows at the reader's position. It changes at each later swap.
 */
final class FollowedTable {
  private final LaterSwaps later;
  private final LogCursor cursor;
  private final BiFunction<TableDefinition, RowKey, RowEvents> rowsOf;
  private final Function<TableDefinition, OutsideChanges> outsideOf;
  private RowEvents rows;
  private OutsideChanges outside;
  private List<RowEvents> parentRows = List.of();

  FollowedTable(
      TableDefinition table,
      RowKey key,
      LaterSwaps later,
      LogCursor cursor,
      BiFunction<TableDefinition, RowKey, RowEvents> rowsOf,
      Function<TableDefinition, OutsideChanges> outsideOf) {
    this.later = later;
    this.cursor = cursor;
    this.rowsOf = rowsOf;
    this.outsideOf = outsideOf;
    LaterSwaps.Swap last =
        cursor.swapsPassed() == 0 ? null : later.swaps().get(cursor.swapsPassed() - 1);
    rows = last == null ? rowsOf.apply(table, key) : rowsOf.apply(last.table(), last.key());
    outside = outsideOf.apply(last == null ? table : last.table());
  }

  /** Reads the rest of a table map. */
  void map(long id, TableName name, EventBody event) throws IOException {
    rows.map(id, name, event);
    for (RowEvents parent : parentRows) {
      parent.map(id, name, event);
    }
  }

  /** Returns the reader of the row events with this table id, if they are of a watched table. */
  @Nullable RowEvents rows(long id) {
    return rows.isFor(id) ? rows : Iterables.find(parentRows, parent -> parent.isFor(id), null);
  }

  /** Watches the parents too from here on, which must be after the last of the later swaps. */
  void watch(WatchedParents parents) {
    rows = requireNonNullElse(parents.itself(), rows);
    parentRows = parents.rows();
    outside.watchParents(parents.others());
  }

  /**
   * Moves on to the next table if the statement is its swap, and fails if it is an outside change.
   */
  void check(LoggedStatement statement, Boundary at) {
    int passed = cursor.swapsPassed();
    if (passed < later.swaps().size() && later.swaps().get(passed).isMadeBy(statement.text())) {
      LaterSwaps.Swap swap = later.swaps().get(passed);
      cursor.passSwap();
      rows = rowsOf.apply(swap.table(), swap.key());
      outside = outsideOf.apply(swap.table());
    } else if (later.marks().stream().noneMatch(statement.text()::contains)) {
      outside.check(statement, at);
    }
  }
}
