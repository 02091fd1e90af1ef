package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a job's kept tables out of the application's schema, into a schema of the job's own. Tools
 * that list a schema would take them for the application's: Flyway finds the schema not empty and
 * fails to clean it, and mysqldump, Liquibase and Django put them into their output.
 *
 * <p>A swap needs both tables in one schema, as MySQL moves no table with triggers to another. So
 * the tables move only after a change, and come back for its revert. They keep their names, and
 * each method goes by the catalog alone, so it is safe to run twice.
 */
public final class KeptSchema {
  private static final Logger LOG = LoggerFactory.getLogger(KeptSchema.class);

  private KeptSchema() {}

  /**
   * Moves the tables of a finished change out, if the target asks for that. A replica that applies
   * only the application's schema would stop at the rename, so in doubt they stay.
   */
  public static void hide(Target target, TargetSession session, WorkingTables working) {
    if (!target.settings().hideKeptTables() || beside(session, working).isEmpty()) {
      return;
    }
    Optional<String> doubt = ServerChecks.doubtAboutReplicas(target, session);
    doubt.ifPresentOrElse(cause -> warn(working, cause), () -> moveOut(session, working));
  }

  /** Moves the kept tables and the stash out. They must have lost their triggers. */
  public static void moveOut(TargetSession session, WorkingTables working) {
    List<Statement.Rename> renames =
        beside(session, working).stream()
            .map(table -> new Statement.Rename(table, working.hidden(table)))
            .toList();
    if (renames.isEmpty()) {
      return;
    }
    try {
      WorkingSchemas.createLike(session, working.source().schema(), working.keptSchema());
      Renames.run(session, renames);
    } catch (MySqlException e) {
      if (e.isTransient() || e.isReadOnly()) {
        throw e;
      }
      // The change has taken effect, so its job must not fail because of where the old rows lie.
      warn(working, e.getMessage());
      WorkingSchemas.dropIfEmpty(session, working.keptSchema());
    }
  }

  /** Moves whatever {@link #moveOut} has moved back into the application's schema. */
  public static void moveBack(TargetSession session, WorkingTables working) {
    String home = working.source().schema();
    List<Statement.Rename> renames =
        Schemas.baseTables(session, working.keptSchema(), working.mark()).stream()
            .map(table -> new Statement.Rename(table, new TableName(home, table.name())))
            .toList();
    if (!renames.isEmpty()) {
      Renames.run(session, renames);
    }
  }

  /** Returns where the table is now that a change has renamed to {@code keptAs}, if it exists. */
  public static Optional<TableName> find(
      TargetSession session, WorkingTables working, TableName keptAs) {
    return Stream.of(keptAs, working.hidden(keptAs))
        .distinct()
        .filter(table -> Catalog.exists(session, table))
        .findFirst();
  }

  private static List<TableName> beside(TargetSession session, WorkingTables working) {
    return Schemas.baseTables(session, working.source().schema(), working.mark()).stream()
        .filter(working::outlivesJob)
        .toList();
  }

  private static void warn(WorkingTables working, String cause) {
    LOG.warn(
        "The kept tables {}_* stay in the schema {}: {}",
        working.mark(),
        working.source().schema(),
        cause);
  }
}
