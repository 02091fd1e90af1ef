package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;

/**
 * The optimizer's histogram of one column, which SHOW CREATE TABLE does not show.
 *
 * @param json as ANALYZE TABLE ... USING DATA takes it
 * @param buckets how many were asked for
 * @param autoUpdate whether MySQL refreshes it with the table's other statistics
 */
public record Histogram(String column, String json, long buckets, boolean autoUpdate) {
  public static List<Histogram> of(TargetSession session, TableName table) {
    return session
        .query(
            """
        SELECT column_name, histogram, histogram->>'$."number-of-buckets-specified"',
          histogram->>'$."auto-update"' = 'true'
        FROM information_schema.column_statistics WHERE schema_name = ? AND table_name = ?
        """,
            table.schema(),
            table.name())
        .stream()
        .map(row -> new Histogram(row.text(0), row.text(1), row.number(2), row.number(3) == 1))
        .toList();
  }
}
