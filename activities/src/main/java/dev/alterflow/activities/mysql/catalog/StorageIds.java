package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;

/**
 * Reads the ids that InnoDB gives anew when it rebuilds or truncates a table. They mean something
 * only on the one server.
 */
public final class StorageIds {
  private static final String TABLESPACES =
      "SELECT space FROM information_schema.innodb_tablespaces_brief WHERE ";

  private StorageIds() {}

  /** Returns those of the table's own tablespaces, and none for a shared one. It is fast. */
  public static List<Long> tablespacesOf(TargetSession session, TableName table) {
    String name = table.schema() + "/" + table.name();
    // Partitions are spelled #P# before MySQL 8.0.19.
    return ids(
        session.query(
            TABLESPACES + "name = ? OR name LIKE ? ESCAPE '|' OR name LIKE ? ESCAPE '|'",
            name,
            Catalog.likePrefix(name + "#p#"),
            Catalog.likePrefix(name + "#P#")));
  }

  /**
   * Returns those of the tablespaces of a schema's tables, and none for shared ones. It is fast.
   */
  public static List<Long> tablespacesIn(TargetSession session, String schema) {
    return ids(
        session.query(TABLESPACES + "name LIKE ? ESCAPE '|'", Catalog.likePrefix(schema + "/")));
  }

  /** Returns those of a schema's tables. It is slow, as MySQL opens every table of the server. */
  public static List<Long> tablesIn(TargetSession session, String schema) {
    return ids(
        session.query(
            "SELECT table_id FROM information_schema.innodb_tables WHERE name LIKE ? ESCAPE '|'",
            Catalog.likePrefix(schema + "/")));
  }

  private static List<Long> ids(List<Row> rows) {
    return rows.stream().map(row -> row.number(0)).sorted().toList();
  }
}
