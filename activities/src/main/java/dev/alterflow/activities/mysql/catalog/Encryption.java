package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;

/** Reads what is encrypted at rest. A schema or a table that does not exist is not. */
public final class Encryption {
  private Encryption() {}

  public static boolean isDefaultIn(TargetSession session, String schema) {
    return session
        .first(
            "SELECT 1 FROM information_schema.schemata WHERE schema_name = ? AND default_encryption = 'YES'",
            schema)
        .isPresent();
  }

  public static boolean covers(TargetSession session, TableName table) {
    return session
        .first(
            "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ?"
                + " AND UPPER(create_options) LIKE '%ENCRYPTION=_Y%'",
            table.schema(), table.name())
        .isPresent();
  }
}
