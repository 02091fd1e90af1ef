package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;

/** The table whose changes are read. */
record WatchedTable(TableDefinition definition, WatchedName name) {
  AlterflowException changedOutside(String how, String wayOut) {
    return new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE, "Cannot follow " + name.table() + ": " + how + ". " + wayOut);
  }
}
