package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Original.LaterJob;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.binlog.LaterSwaps;
import dev.alterflow.activities.mysql.binlog.LaterSwaps.Swap;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement.Rename;
import dev.alterflow.api.AlterflowException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Works out which tables have held the rows since a copy's swap, so that its revert can read the
 * application's writes across later changes that were reverted.
 *
 * <p>After a later copy, the writes went to that copy's new table, and its revert carried them
 * back. They are read from the new table's events, not from the revert's own: that deletes and
 * inserts each changed row, which would make an updated row look like a new one, without dropped
 * values.
 *
 * <p>After a later TRUNCATE or DROP TABLE, the rows were in the kept table. What was written under
 * the table's name meanwhile was discarded, even if it had the keys of our rows.
 */
public final class SwapHistory {
  /** A later job whose revert has yet to come, and the swap that this revert will make. */
  private record Pending(long jobId, Swap back) {}

  private final Original original;
  private final List<Swap> swaps = new ArrayList<>();
  private final Set<String> marks = new HashSet<>();
  private final Deque<Pending> pending = new ArrayDeque<>();
  private TableDefinition table;
  private RowKey key;

  private SwapHistory(Original original) {
    this.original = original;
    table = requireNonNull(original.plan().after());
    TableDefinition before = requireNonNull(original.plan().before());
    key =
        RowKey.clustered(before)
            .in(table, columnNames(before, requireNonNull(original.statement().alteration())));
  }

  /** Throws NOT_REVERTIBLE if the log cannot tell which rows were changed. */
  public static LaterSwaps since(Original original) {
    SwapHistory history = new SwapHistory(original);
    original.later().forEach(history::add);
    if (!history.pending.isEmpty()) {
      throw RevertPlan.refusal(
          original, "job " + history.pending.peek().jobId() + " is a newer change to its table");
    }
    return new LaterSwaps(List.copyOf(history.swaps), Set.copyOf(history.marks));
  }

  private void add(LaterJob job) {
    Plan plan = job.plan();
    Pending newest = pending.peek();
    if (!job.done()) {
      // A copy that never swapped may still have had triggers on the table for a moment.
      if (plan != null && plan.method() == Method.COPY) {
        marks.add(job.mark());
      }
    } else if (newest != null && Objects.equals(job.revertOf(), newest.jobId())) {
      moveTo(job, pending.pop().back());
    } else if (plan instanceof Plan.Copy copy && copy.before().name().equals(table.name())) {
      TableName kept = new WorkingTables(job.mark(), table.name(), copy.sideSchemas()).kept();
      leave(job, kept, copy.after(), keyAfter(job, copy));
    } else if (plan instanceof Plan.SetAside aside && aside.tables().contains(table.name())) {
      TableName kept =
          new WorkingTables(job.mark(), aside.tables().get(0), false)
              .kept(aside.tables().indexOf(table.name()));
      leave(job, kept, table.at(kept), key);
    }
  }

  private void leave(LaterJob job, TableName kept, TableDefinition next, RowKey nextKey) {
    pending.push(new Pending(job.id(), new Swap(new Rename(kept, table.name()), table, key)));
    moveTo(job, new Swap(new Rename(table.name(), kept), next, nextKey));
  }

  private void moveTo(LaterJob job, Swap swap) {
    swaps.add(swap);
    marks.add(job.mark());
    table = swap.table();
    key = swap.key();
  }

  /** The later copy may have gone by another key, and so may have dropped or converted ours. */
  private RowKey keyAfter(LaterJob job, Plan.Copy copy) {
    String cause =
        "job %d changed the key by which its rows are matched, so the writes made until that job's revert cannot be matched"
            .formatted(job.id());
    RowKey next;
    try {
      next = key.in(copy.after(), columnNames(copy.before(), requireNonNull(job.alteration())));
    } catch (AlterflowException e) {
      throw RevertPlan.refusal(original, cause);
    }
    if (!key.sortsLike(next)) {
      throw RevertPlan.refusal(original, cause);
    }
    // A minimal row image may leave out an INSERT's key, which is then taken from today's default.
    for (int i = 0; i < key.columns().size(); i++) {
      Column was = key.columns().get(i);
      Column is = next.columns().get(i);
      if (!Objects.equals(was.defaultValue(), is.defaultValue())
          || was.nullable() != is.nullable()) {
        throw RevertPlan.refusal(original, cause);
      }
    }
    return next;
  }

  /** Returns the new name of each column that the ALTER does not drop. */
  private static Map<String, String> columnNames(TableDefinition before, Alteration alteration) {
    Map<String, String> names = new HashMap<>();
    for (Column column : before.columns()) {
      String name = column.name().toLowerCase(Locale.ROOT);
      if (!alteration.droppedColumns().contains(name)) {
        names.put(column.name(), alteration.renamedColumns().getOrDefault(name, column.name()));
      }
    }
    return names;
  }
}
