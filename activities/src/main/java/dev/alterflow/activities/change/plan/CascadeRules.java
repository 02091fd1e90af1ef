package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.cascade.Ancestry;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.key.RowKey;

/** Knows when a copy or its revert could not follow the cascades into a table. */
final class CascadeRules {
  private CascadeRules() {}

  /**
   * Throws the refusal if a cascade could change a row unnoticed.
   *
   * @param key by which the copy tells the table's rows apart
   */
  static void requireTraceable(Sandbox sandbox, TableDefinition table, RowKey key) {
    TargetSession session = sandbox.session();
    Ancestry.of(
        table,
        key,
        parent -> {
          // In a preview, a parent may exist only as the clone that an earlier statement made.
          if (Catalog.exists(session, parent)) {
            ServerChecks.requireForCascades(session, parent);
          }
          return sandbox.definition(parent);
        },
        ServerFacts.read(session).foldsNames());
  }

  /**
   * Whether a revert could give a row the old values of another. No log shows the keys that
   * cascades have changed since the swap, and a row may have taken over the key of another.
   */
  static boolean mayMixUpRows(TableDefinition live, RowMapping backward) {
    return Ancestry.cascadesInto(backward.sourceKey(), live)
        && (backward.stashTable().isPresent() || backward.converts());
  }
}
