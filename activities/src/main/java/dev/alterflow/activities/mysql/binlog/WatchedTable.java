package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;

/** The table whose changes are read, and how the server compares names. */
record WatchedTable(TableDefinition definition, boolean foldsNames) {
  TableName name() {
    return definition.name();
  }

  boolean is(String schema, String table) {
    return same(table, name().name()) && isIn(schema);
  }

  boolean isIn(String schema) {
    return same(schema, name().schema());
  }

  AlterflowException changedOutside(String how, String wayOut) {
    return new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE, "Cannot follow " + name() + ": " + how + ". " + wayOut);
  }

  /** A name that Java could not decode may be any name that is not plain ASCII. */
  private boolean same(String logged, String own) {
    return (foldsNames ? logged.equalsIgnoreCase(own) : logged.equals(own))
        || (logged.indexOf(0xFFFD) >= 0 && own.chars().anyMatch(c -> c > 127));
  }
}
