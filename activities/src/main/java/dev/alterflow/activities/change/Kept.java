package dev.alterflow.activities.change;

import dev.alterflow.activities.change.shadow.KeptSchema;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.InnoDbTable;
import dev.alterflow.activities.mysql.sql.Statement;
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

  /**
   * Describes the tables that a change has just put aside.
   *
   * @param renames from each table's own name to the one that it is kept under
   * @param replacement the table that took their place, if one did
   */
  public static Kept describe(
      TargetSession session,
      WorkingTables working,
      List<Statement.Rename> renames,
      @Nullable LogPosition position,
      @Nullable TableName replacement) {
    List<Table> tables =
        renames.stream()
            .map(
                rename -> {
                  TableName keptAs =
                      KeptSchema.find(session, working, rename.to()).orElse(rename.to());
                  return new Table(
                      rename.from(),
                      keptAs,
                      Catalog.size(session, keptAs).bytes(),
                      innodbId(session, keptAs));
                })
            .toList();
    return new Kept(
        working,
        tables,
        ServerFacts.read(session).uuid(),
        position,
        replacement == null ? null : definition(session, replacement));
  }

  /** Whether the table lies in the job's own schema, and so does not go with any database. */
  public boolean liesApart(Table table) {
    return table.keptAs().schema().equals(working.keptSchema());
  }

  /** Whether the table exists and is the recorded one, not another that has its name. */
  public boolean isIntact(TargetSession session, Table table) {
    return isAt(session, table, table.keptAs());
  }

  /** Whether the recorded table has its own name again. */
  public boolean isBack(TargetSession session, Table table) {
    return isAt(session, table, table.original());
  }

  private boolean isAt(TargetSession session, Table table, TableName name) {
    Long id = table.innodbId();
    return Catalog.exists(session, name)
        && (id == null
            || !ServerFacts.read(session).uuid().equals(serverUuid)
            || id.equals(innodbId(session, name)));
  }

  /** The highest id of the table's partitions. A rebuild or a new table has a higher one. */
  private static @Nullable Long innodbId(TargetSession session, TableName table) {
    return InnoDbTable.find(session, table).stream()
        .map(InnoDbTable::id)
        .max(Long::compare)
        .orElse(null);
  }

  /** A table that is gone again already matches no later one. */
  private static String definition(TargetSession session, TableName table) {
    return Catalog.exists(session, table)
        ? Catalog.withoutAutoIncrement(Catalog.showCreate(session, table))
        : "";
  }
}
