package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;

/** The name of a table that is looked for in the log, and whether the server ignores its case. */
record WatchedName(TableName table, boolean foldsNames) {
  boolean is(TableName logged) {
    return same(logged.name(), table.name()) && isIn(logged.schema());
  }

  boolean isIn(String schema) {
    return same(schema, table.schema());
  }

  /** A name that Java could not decode may be any name that is not plain ASCII. */
  private boolean same(String logged, String own) {
    return (foldsNames ? logged.equalsIgnoreCase(own) : logged.equals(own))
        || (logged.indexOf(0xFFFD) >= 0 && own.chars().anyMatch(c -> c > 127));
  }
}
