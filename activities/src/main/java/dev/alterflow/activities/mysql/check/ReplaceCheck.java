package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.TargetCheck;

/**
 * In MySQL 9.6, a REPLACE of a parent's row leaves its children alone, though it deletes the row. A
 * swap's triggers repeat that as a DELETE and an INSERT, and the DELETE would cascade. A trigger
 * cannot tell the two apart, so a parent that is known to be written by REPLACE is not copied.
 */
final class ReplaceCheck {
  private static final String NAME = "replace_on_parent";
  private static final int SQL_LAYER_KEYS_SINCE = 90600;

  private ReplaceCheck() {}

  static TargetCheck run(ServerState server, TableName parent) {
    if (server.facts().version() < SQL_LAYER_KEYS_SINCE || !isAffected(server.session(), parent)) {
      return Finding.passed(NAME, "No REPLACE is known that would skip its foreign keys");
    }
    return Finding.failed(
        NAME,
        "It has children and is written by REPLACE, which ignores them on this version of MySQL but"
            + " would cascade during the swap. Restart the server with innodb_native_foreign_keys,"
            + " or drop the children's foreign keys first",
        null);
  }

  private static boolean isAffected(TargetSession session, TableName parent) {
    String name = Quote.identifier(parent.name());
    return session
        .first(
            """
            SELECT 1 FROM performance_schema.events_statements_summary_by_digest
            WHERE NOT @@innodb_native_foreign_keys
              AND (digest_text LIKE 'REPLACE %' OR digest_text LIKE 'LOAD DATA % REPLACE %')
              AND ((schema_name = ? AND LOCATE(?, digest_text)) OR LOCATE(?, digest_text))
            LIMIT 1
            """,
            parent.schema(), name, Quote.identifier(parent.schema()) + " . " + name)
        .isPresent();
  }
}
