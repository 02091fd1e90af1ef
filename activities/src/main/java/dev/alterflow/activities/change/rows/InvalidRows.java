package dev.alterflow.activities.change.rows;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's error says that some row of a statement does not fit the new definition, but not which.
 * This finds the row by bisection, so that the user can be given its key.
 */
final class InvalidRows {

  private final RowMapping mapping;
  private final TargetSession session;
  private final ShadowWrites writes;

  InvalidRows(RowMapping mapping, TargetSession session, ShadowWrites writes) {
    this.mapping = mapping;
    this.session = session;
    this.writes = writes;
  }

  /**
   * Throws DATA_DOES_NOT_FIT for the first of these rows that does not fit, if one still doesn't.
   */
  void reportFirst(Selection rows) {
    List<Key> page = page(rows, null);
    while (!page.isEmpty()) {
      bisect(page);
      page = page.size() < Selection.MAX_KEYS ? List.of() : page(rows, Iterables.getLast(page));
    }
  }

  private List<Key> page(Selection rows, @Nullable Key after) {
    return writes.dryRun(() -> rows.page(session, mapping.sourceKey(), after));
  }

  private void bisect(List<Key> keys) {
    try {
      writes.dryRun(
          () -> {
            writes.delete(Selection.of(keys));
            return writes.insertOrEvaluate(Selection.of(keys), "NULL");
          });
    } catch (MySqlException e) {
      if (!RowErrors.isInvalidValue(e) && !mapping.arrayIndexes().raised(e)) {
        throw e;
      }
      if (keys.size() > 1) {
        bisect(keys.subList(0, keys.size() / 2));
        bisect(keys.subList(keys.size() / 2, keys.size()));
      } else if (RowErrors.isInvalidValue(e)) {
        throw doesNotFit(keys.get(0), e);
      }
    }
  }

  private AlterflowException doesNotFit(Key key, MySqlException error) {
    String cause =
        mapping.projection().carried().keySet().stream()
            .filter(pair -> error.errno() == RowErrors.RAISED_BY_COPY)
            .flatMap(pair -> whyRaised(pair).stream())
            .reduce((one, other) -> one + ", or " + other)
            .orElseGet(() -> mapping.explain(error));
    String message =
        "%s: the row (%s) does not fit: %s. Change or delete the row, then resume the job if it is paused, or else submit again"
            .formatted(mapping.failure(), mapping.sourceKey().describe(key), cause);
    return new AlterflowException(AlterErrors.of(mapping, error, message), error);
  }

  private Optional<String> whyRaised(ColumnPair pair) {
    Column column = pair.to();
    if (Conversions.becomesAutoIncrement(pair)) {
      return Optional.of("AUTO_INCREMENT would renumber its 0 or NULL in column " + column.name());
    }
    return mapping.shadowKey().recollatedColumns().contains(column) && Conversions.mayCut(pair)
        ? Optional.of(
            "%s would cut its key in column %s".formatted(column.columnType(), column.name()))
        : Optional.empty();
  }
}
