package dev.alterflow.activities.change;

import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a finished job keeps.
 *
 * @param serverUuid the server on which the table ids count
 * @param position where the binary log stood at the swap of a copy
 * @param replacement the definition of the table that the job left in their place, if any
 */
public record Kept(
    WorkingTables working,
    List<Table> tables,
    String serverUuid,
    @Nullable LogPosition position,
    @Nullable String replacement) {
  /** One table, with InnoDB's id for it if it has one. */
  public record Table(TableName original, TableName keptAs, long bytes, @Nullable Long innodbId) {}
}
