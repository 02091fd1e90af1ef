package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;
import java.util.Optional;

/** Reads which schemas exist, and what they hold. */
public final class Schemas {
  private Schemas() {}

  /** What a new table takes from its schema. */
  public record Defaults(String collation, boolean encrypted) {}

  /** Returns nothing if the schema does not exist. */
  public static Optional<Defaults> defaults(TargetSession session, String schema) {
    // Servers before 8.0.16 lack default_encryption, hence the star.
    return session
        .first("SELECT * FROM information_schema.schemata WHERE schema_name = ?", schema)
        .map(
            row ->
                new Defaults(
                    row.text("default_collation_name"),
                    "YES".equals(row.textOrNull("default_encryption"))));
  }

  /**
   * The index on schemas starts with the catalog. Without naming that, each job would read the
   * names of all schemas, of which a server with one for each tenant has thousands.
   */
  public static List<String> startingWith(TargetSession session, String prefix) {
    return session
        .query(
            "SELECT schema_name FROM information_schema.schemata"
                + " WHERE catalog_name = 'def' AND schema_name LIKE ? ESCAPE '|'",
            Catalog.likePrefix(prefix))
        .stream()
        .map(row -> row.text(0))
        .toList();
  }

  /** Returns the schema's tables, without its views. */
  public static List<TableName> baseTables(TargetSession session, String schema) {
    return baseTables(session, schema, "");
  }

  /** Returns those of the schema's tables whose names start with the prefix. */
  public static List<TableName> baseTables(TargetSession session, String schema, String prefix) {
    return session
        .query(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = 'BASE TABLE'"
                + " AND table_name LIKE ? ESCAPE '|'",
            schema,
            Catalog.likePrefix(prefix))
        .stream()
        .map(row -> new TableName(schema, row.text(0)))
        .toList();
  }

  /** Whether the schema exists, and holds no table, view, routine or event. */
  public static boolean isEmpty(TargetSession session, String schema) {
    return session
        .first(
            """
            SELECT 1 FROM information_schema.schemata WHERE schema_name = ?
              AND NOT EXISTS (SELECT 1 FROM information_schema.tables WHERE table_schema = ?)
              AND NOT EXISTS (SELECT 1 FROM information_schema.routines WHERE routine_schema = ?)
              AND NOT EXISTS (SELECT 1 FROM information_schema.events WHERE event_schema = ?)
            """,
            schema,
            schema,
            schema,
            schema)
        .isPresent();
  }
}
