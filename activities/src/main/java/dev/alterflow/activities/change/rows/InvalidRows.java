package dev.alterflow.activities.change.rows;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the row that the shadow's definition has no room for. */
final class InvalidRows {
  private static final int RENUMBERED = 1242;

  /**
   * Errors about a value that have no SQLSTATE to say so: NULLs, truncation, bad characters,
   * results that are too big, partitions, geometry, CHECKs and functional indexes.
   */
  private static final Set<Integer> ABOUT_A_VALUE =
      Set.of(
          1048,
          1118,
          1210,
          RENUMBERED,
          1265,
          1300,
          1301,
          1366,
          1411,
          1525,
          1526,
          1591,
          3020,
          3643,
          3673,
          3751,
          3752,
          3819,
          3854,
          3903,
          3904,
          3905,
          3906,
          3907);

  private final RowMapping mapping;
  private final TargetSession session;
  private final ShadowWrites writes;

  InvalidRows(RowMapping mapping, TargetSession session, ShadowWrites writes) {
    this.mapping = mapping;
    this.session = session;
    this.writes = writes;
  }

  /** Whether the error is about a row's values, and not about the server or the connection. */
  static boolean isMisfit(MySqlException error) {
    return ABOUT_A_VALUE.contains(error.errno())
        || (error.getCause() instanceof SQLException cause
            && !error.isTransient()
            && Strings.nullToEmpty(cause.getSQLState()).startsWith("22"));
  }

  /**
   * Throws DATA_DOES_NOT_FIT for the first of these rows that does not fit, if one still doesn't.
   */
  void blame(Selection rows) {
    List<Key> page = page(rows, null);
    while (!page.isEmpty()) {
      bisect(page);
      page = page.size() < Selection.MOST_KEYS ? List.of() : page(rows, Iterables.getLast(page));
    }
  }

  private List<Key> page(Selection rows, @Nullable Key after) {
    return writes.rehearse(() -> rows.page(session, mapping.sourceKey(), after));
  }

  private void bisect(List<Key> keys) {
    try {
      writes.rehearse(
          () -> {
            writes.delete(Selection.of(keys));
            return writes.insertOrEvaluate(Selection.of(keys), "NULL");
          });
    } catch (MySqlException e) {
      if (!isMisfit(e) && !mapping.arrayIndexes().raised(e)) {
        throw e;
      }
      if (keys.size() > 1) {
        bisect(keys.subList(0, keys.size() / 2));
        bisect(keys.subList(keys.size() / 2, keys.size()));
      } else if (isMisfit(e)) {
        throw misfit(keys.get(0), e);
      }
    }
  }

  private AlterflowException misfit(Key key, MySqlException error) {
    String cause =
        mapping.projection().carried().keySet().stream()
            .filter(pair -> error.errno() == RENUMBERED && Conversions.becomesAutoIncrement(pair))
            .map(
                pair -> "AUTO_INCREMENT would renumber its 0 or NULL in column " + pair.to().name())
            .findFirst()
            .orElseGet(() -> mapping.explain(error));
    String message =
        "%s: the row (%s) does not fit: %s. Change or delete the row, then resume the job if it is paused, or else submit again"
            .formatted(mapping.failure(), mapping.sourceKey().describe(key), cause);
    return new AlterflowException(
        new Problem(ErrorCode.DATA_DOES_NOT_FIT.name(), message, error.errno()), error);
  }
}
