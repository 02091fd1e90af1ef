package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import java.util.List;

/**
 * The tables whose changes can cascade into a stream's table, directly or through others. A table
 * that refers to itself is among them.
 *
 * @param mirrors further working tables, which only the job may change
 * @param from where in the log to start watching both kinds. A revert reads from further back, when
 *     the tables may have had other definitions.
 */
public record Parents(List<ParentTable> tables, List<TableName> mirrors, LogPosition from) {
  /** A position on the server before a failover lies before all that is read on this one. */
  boolean areWatchedAt(Boundary at) {
    return !from.serverUuid().equals(at.serverUuid()) || !from.isAfter(at.file(), at.offset());
  }
}
