package dev.alterflow.activities.change.rows;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.api.AlterflowException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the NULL that stopped MySQL's own ALTER from making a column NOT NULL. MySQL says only
 * "Invalid use of NULL value" in place, and "Data truncated ... at row 7" when it copies.
 */
public final class NullValues {
  private static final Logger LOG = LoggerFactory.getLogger(NullValues.class);

  /** This error names no column. */
  private static final int ER_INVALID_USE_OF_NULL = 1138;

  /** ER_BAD_NULL_ERROR, ER_WARN_NULL_TO_NOTNULL and WARN_DATA_TRUNCATED name one. */
  private static final Set<Integer> ERRORS_WITH_COLUMN = Set.of(1048, 1263, 1265);

  /** The search only improves a message, so it gives up well before the session's timeout. */
  private static final Duration SEARCH_LIMIT = Duration.ofSeconds(10);

  private NullValues() {}

  /** Returns a message that names the column, and the row if it can, if a NULL caused the error. */
  public static Optional<String> explain(
      TargetSession session,
      MySqlException error,
      TableDefinition before,
      TableDefinition after,
      Alteration alteration) {
    List<String> columns =
        ColumnPair.of(before, after, alteration).stream()
            .filter(pair -> pair.from().nullable() && !pair.to().nullable())
            .filter(pair -> !pair.to().autoIncrement() && isAbout(error, pair.to().name()))
            .map(pair -> pair.from().name())
            .toList();
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> cause = search(session, before, columns);
    if (cause.isEmpty() && error.errno() == ER_INVALID_USE_OF_NULL) {
      cause = Optional.of("a row has NULL in column " + String.join(" or ", columns));
    }
    return cause.map(
        found ->
            "Cannot alter %s: %s, which is to become NOT NULL. Give such rows a value, then submit again"
                .formatted(before.name(), found));
  }

  private static boolean isAbout(MySqlException error, String column) {
    return error.errno() == ER_INVALID_USE_OF_NULL
        || (ERRORS_WITH_COLUMN.contains(error.errno())
            && error.getMessage().contains("'" + column + "'"));
  }

  private static Optional<String> search(
      TargetSession session, TableDefinition table, List<String> columns) {
    Optional<RowKey> key = keyOf(table);
    List<String> tests =
        columns.stream().map(column -> table.name().column(column) + " IS NULL").toList();
    String query =
        "SELECT /*+ MAX_EXECUTION_TIME(%d) */ CASE %s END, %s FROM %s WHERE %s LIMIT 1"
            .formatted(
                SEARCH_LIMIT.toMillis(),
                IntStream.range(0, tests.size())
                    .mapToObj(i -> "WHEN " + tests.get(i) + " THEN " + i)
                    .collect(joining(" ")),
                key.map(RowKey::selectList).orElse("NULL"),
                table.name().quoted(),
                String.join(" OR ", tests));
    try {
      return session
          .first(query)
          .map(
              row ->
                  describe(key, row) + " has NULL in column " + columns.get((int) row.number(0)));
    } catch (MySqlException e) {
      LOG.info("Gave up the search for a NULL in {} at error {}", table.name(), e.errno());
      return Optional.empty();
    }
  }

  private static String describe(Optional<RowKey> key, Row row) {
    return key.map(found -> "the row (" + found.describe(found.read(row, 1)) + ")").orElse("a row");
  }

  private static Optional<RowKey> keyOf(TableDefinition table) {
    try {
      return Optional.of(RowKey.clustered(table));
    } catch (AlterflowException noUsableKey) {
      return Optional.empty();
    }
  }
}
