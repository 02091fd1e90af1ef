package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The transactions and the statements that write a shadow, on one session. */
final class ShadowWrites {
  /** Each deadlock lets another chunk through, so this many in a row mean something else. */
  private static final int MAX_DEADLOCKS = 20;

  private final RowMapping mapping;
  private final TargetSession session;
  private final Runnable guard;
  private final @Nullable Stash stash;
  private final String insertHead;

  ShadowWrites(RowMapping mapping, TargetSession session, Runnable guard) {
    this.mapping = mapping;
    this.session = session;
    this.guard = guard;
    this.stash = mapping.stash().orElse(null);
    this.insertHead = insertHead(mapping);
    // The swap runs this under LOCK TABLES, which BEGIN would release and autocommit = 0 does not.
    session.change("SET autocommit = 0, " + mapping.projection().settings());
  }

  <T> T commit(Supplier<T> work) {
    return transaction(work, "COMMIT");
  }

  /** Does the work and rolls it back, to see which error or duplicate it meets. */
  <T> T dryRun(Supplier<T> work) {
    return transaction(work, "ROLLBACK");
  }

  long delete(Selection rows) {
    if (stash != null) {
      session.execute(stash.save(rows));
    }
    return delete(mapping.shadowKey(), rows);
  }

  /** Deletes rows along with their stashed values, as their keys now belong to other rows. */
  long forget(Selection rows) {
    unstash(rows);
    return delete(mapping.shadowKey(), rows);
  }

  long unstash(Selection rows) {
    return stash == null ? 0 : delete(stash.key(), rows);
  }

  long insert(Selection rows) {
    return insert(rows, "");
  }

  /**
   * Inserts rows, and for each that meets a duplicate evaluates an expression in its place. That
   * drops rows, so it is only for {@link #dryRun}.
   */
  long insertOrEvaluate(Selection rows, String expression) {
    // An integer is sure to come through IF unchanged.
    Column any =
        mapping.projection().carried().keySet().stream()
            .map(ColumnPair::to)
            .min(
                Comparator.comparing((Column column) -> !TypeFamily.INTEGER.includes(column))
                    .thenComparing(column -> !mapping.shadowKey().columns().contains(column)))
            .orElseThrow();
    return insert(
        rows,
        " ON DUPLICATE KEY UPDATE %1$s = IF((%2$s) IS NULL, %1$s, %1$s)"
            .formatted(mapping.shadowKey().table().column(any.name()), expression));
  }

  private long insert(Selection rows, String ending) {
    if (stash != null) {
      session.execute(stash.save(rows));
      session.execute(stash.complete(mapping.sourceKey(), mapping.projection().filled(), rows));
    }
    return session.execute(insertHead + rows.in(mapping.sourceKey()) + ending);
  }

  private long delete(RowKey key, Selection rows) {
    return session.execute(key.deleteWhere(rows.in(key)));
  }

  private <T> T transaction(Supplier<T> work, String ending) {
    for (int deadlocks = 0; ; deadlocks++) {
      try {
        guard.run();
        T result = work.get();
        session.execute(ending);
        return result;
      } catch (RuntimeException e) {
        rollBack(e);
        if (!(e instanceof MySqlException error)
            || error.errno() != MySqlException.DEADLOCK
            || deadlocks == MAX_DEADLOCKS) {
          throw e;
        }
      }
    }
  }

  private void rollBack(RuntimeException cause) {
    try {
      session.execute("ROLLBACK");
    } catch (MySqlException e) {
      // The next COMMIT on this session must not keep half of the work.
      session.abort();
      cause.addSuppressed(e);
    }
  }

  private static String insertHead(RowMapping mapping) {
    Map<Column, String> values = new LinkedHashMap<>();
    mapping.projection().carried().forEach((pair, value) -> values.put(pair.to(), value));
    String from = mapping.sourceKey().from();
    if (mapping.stash().isPresent()) {
      Stash stash = mapping.stash().get();
      stash.dropped().forEach(column -> values.put(column, stash.table().column(column.name())));
      from +=
          " STRAIGHT_JOIN %s ON %s"
              .formatted(stash.key().from(), mapping.sourceKey().equalTo(stash.key()));
    } else {
      values.putAll(mapping.projection().filled());
    }
    return "INSERT INTO %s (%s) SELECT %s FROM %s WHERE "
        .formatted(
            mapping.shadowKey().table().quoted(),
            KeyedTable.names(values.keySet()),
            String.join(", ", values.values()),
            from);
  }
}
