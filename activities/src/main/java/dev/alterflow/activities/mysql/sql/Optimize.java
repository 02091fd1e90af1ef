package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.Quote;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads OPTIMIZE TABLE as the ALTER TABLE ... FORCE that InnoDB makes of it. As written, it could
 * not be given an ALGORITHM or be run by a copy, and would report a failure only in its result.
 */
final class Optimize {
  private Optimize() {}

  /** Returns a statement for each table, at least one. */
  static List<Source> asRebuilds(Source statement) {
    Cursor cursor = new Cursor(statement);
    cursor.expect("OPTIMIZE");
    skipToTables(cursor);
    List<Source> rebuilds = new ArrayList<>();
    do {
      String table = Quote.identifier(cursor.name());
      if (cursor.accept(".")) {
        table += "." + Quote.identifier(cursor.name());
      }
      if (rebuilds.size() == Names.LIMIT) {
        throw Names.tooMany(statement.firstLine());
      }
      rebuilds.add(
          new Source(
              "ALTER TABLE " + table + " FORCE", statement.firstLine(), statement.dialect()));
    } while (cursor.accept(","));
    cursor.expectEnd();
    return rebuilds;
  }

  /** Passes over what stands between OPTIMIZE or ANALYZE and the first table. */
  static void skipToTables(Cursor cursor) {
    cursor.acceptAny("NO_WRITE_TO_BINLOG", "LOCAL");
    if (!cursor.acceptAny("TABLE", "TABLES")) {
      throw cursor.unexpected("TABLE");
    }
  }
}
