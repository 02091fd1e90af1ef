package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;

/** How big a table is: counted if it is small, and otherwise estimated. */
record TableSize(long rows, long bytes) {
  static final TableSize EMPTY = new TableSize(0, 0);

  /** MySQL copies about 35 rows with a few indexes in a millisecond, so this takes 150 ms. */
  private static final long SMALL_ROWS = 5000;

  private static final long SMALL_BYTES = 8L << 20;

  /** So few rows add nothing to the time that any DDL statement takes. */
  private static final long TINY_ROWS = 100;

  private static final long TINY_BYTES = 1L << 20;

  private static final int TABLESPACE_DISCARDED = 1814;

  static TableSize read(TargetSession session, TableName table) {
    if (!Catalog.exists(session, table)) {
      return EMPTY;
    }
    Catalog.Size estimate = Catalog.size(session, table);
    if (estimate.rows() > 2 * SMALL_ROWS || estimate.bytes() > SMALL_BYTES) {
      return new TableSize(estimate.rows(), estimate.bytes());
    }
    // Statistics lag: a table that was just filled can pass for empty.
    long counted = count(session, table);
    long rows = counted > SMALL_ROWS ? Math.max(counted, estimate.rows()) : counted;
    return new TableSize(rows, estimate.bytes());
  }

  boolean small() {
    return rows <= SMALL_ROWS && bytes <= SMALL_BYTES;
  }

  boolean tiny() {
    return rows <= TINY_ROWS && bytes <= TINY_BYTES;
  }

  private static long count(TargetSession session, TableName table) {
    String some = "SELECT 1 FROM " + table.quoted() + " LIMIT " + (SMALL_ROWS + 1);
    try {
      return session.one("SELECT COUNT(*) FROM (" + some + ") AS counted").number(0);
    } catch (MySqlException e) {
      if (e.errno() == TABLESPACE_DISCARDED) {
        return 0;
      }
      throw e;
    }
  }
}
