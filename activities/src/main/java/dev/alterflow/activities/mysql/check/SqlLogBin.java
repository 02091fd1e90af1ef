package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;

/** Looks in the statement digests for sessions that have turned their binary logging off. */
public final class SqlLogBin {
  private SqlLogBin() {}

  /**
   * Whether any session may have run SET sql_log_bin within that time. The answer is also yes if
   * the digests cannot tell: they are off, their table is full, or the server has restarted.
   */
  public static boolean mayHaveBeenSet(TargetSession session, Duration within) {

    return session
        .queryIfPermitted(
            """
            SELECT 1 FROM performance_schema.events_statements_summary_by_digest
            WHERE last_seen >= NOW(6) - INTERVAL ? MICROSECOND
              AND (digest IS NULL OR LOWER(digest_text) LIKE 'set %sql_log_bin%')
            UNION ALL SELECT 1 FROM DUAL WHERE NOT EXISTS (
              SELECT 1 FROM performance_schema.setup_consumers
              WHERE name = 'statements_digest' AND enabled = 'YES')
            UNION ALL SELECT 1 FROM performance_schema.global_status
            WHERE variable_name = 'Uptime' AND variable_value + 1 < ?
            """,
            within.toMillis() * 1000, within.toSeconds())
        .map(rows -> !rows.isEmpty())
        .orElse(true);
  }
}
