package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.cascade.Ancestry;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Optional;

/** Knows when a copy or its revert could not follow the cascades into a table. */
final class CascadeRules {
  private CascadeRules() {}

  /**
   * Throws the refusal if a cascade could change a row unnoticed.
   *
   * @param key by which the copy tells the table's rows apart
   */
  static void requireTraceable(Sandbox sandbox, TableDefinition table, RowKey key) {
    Ancestry.of(
        table,
        key,
        parent -> followed(sandbox, parent),
        ServerFacts.read(sandbox.session()).foldsNames());
  }

  /** Returns an ancestor's definition, and throws the refusal if its changes cannot be seen. */
  static Optional<TableDefinition> followed(Sandbox sandbox, TableName ancestor) {
    // In a preview, it may exist only as the clone that an earlier statement made.
    if (Catalog.exists(sandbox.session(), ancestor)) {
      ServerChecks.requireForAncestor(sandbox.session(), ancestor);
    }
    return sandbox.definition(ancestor);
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
