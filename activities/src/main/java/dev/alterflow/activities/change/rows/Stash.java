package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the values of dropped columns while a revert deletes and inserts their rows. A row is
 * stashed in the transaction that first deletes it, and stays, so no crash or eviction loses it.
 */
final class Stash {
  private final KeyedTable layout;
  private final RowKey keptKey;
  private final List<Column> dropped;

  Stash(TableName name, TableDefinition kept, RowKey keptKey, List<Column> dropped) {
    this.layout =
        new KeyedTable(name, keptKey, KeyedTable.keyParts(kept, keptKey, keptKey), dropped);
    this.keptKey = keptKey;
    this.dropped = dropped;
  }

  TableName table() {
    return key().table();
  }

  RowKey key() {
    return layout.key();
  }

  List<Column> dropped() {
    return dropped;
  }

  /**
   * Goes through a temporary table, as GTIDs forbid CREATE TABLE ... SELECT before MySQL 8.0.21.
   */
  void create(TargetSession session) {
    TableName model = new TableName(table().schema(), Target.WORKING_PREFIX + "stash_model");
    String mode = session.one("SELECT @@sql_mode").text(0);
    session.change("SET sql_mode = ''");
    try {
      session.execute(layout.createTemporary(model));
      session.execute("CREATE TABLE IF NOT EXISTS " + table().quoted() + " LIKE " + model.quoted());
    } finally {
      session.execute("DROP TEMPORARY TABLE IF EXISTS " + model.quoted());
      session.execute("SET sql_mode = " + Quote.text(mode));
    }
  }

  /** Returns the statement that saves the values of rows that are about to be deleted. */
  String save(Selection rows) {
    Map<Column, String> values = new LinkedHashMap<>();
    layout.columns().forEach(column -> values.put(column, keptKey.table().column(column.name())));
    return insertMissing(values, keptKey, rows);
  }

  /**
   * Returns the statement that gives new rows their defaults. With an entry for every row, one
   * statement can insert them all from one snapshot, so that two rows which collide there are known
   * to be real duplicates.
   */
  String complete(RowKey liveKey, Map<Column, String> filled, Selection rows) {
    Map<Column, String> values = new LinkedHashMap<>(filled);
    for (int i = 0; i < liveKey.columns().size(); i++) {
      values.put(keptKey.columns().get(i), liveKey.table().column(liveKey.columns().get(i).name()));
    }
    return insertMissing(values, liveKey, rows);
  }

  private String insertMissing(Map<Column, String> values, RowKey from, Selection rows) {
    String unchanged = table().column(key().columns().get(0).name());
    return "INSERT INTO %s (%s) SELECT %s FROM %s WHERE %s ON DUPLICATE KEY UPDATE %s = %s"
        .formatted(
            table().quoted(),
            KeyedTable.names(values.keySet()),
            String.join(", ", values.values()),
            from.from(),
            rows.in(from),
            unchanged,
            unchanged);
  }
}
