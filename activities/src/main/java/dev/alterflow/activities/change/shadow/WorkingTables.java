package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Schemas;

/**
 * The names of all that a job makes on its target. Every method is safe to run twice.
 *
 * @param mark unique to the job, such as _af_42_1f3a9c0d, and part of each name or its schema's
 * @param sideSchemas whether the shadow and the kept table each live under the source's name in a
 *     schema of their own. The names of CHECK constraints are unique in a schema.
 */
public record WorkingTables(String mark, TableName source, boolean sideSchemas) {
  private static final String NEW = "_new";
  private static final String OLD = "_old";
  private static final String MIRROR = "_mirror";

  /** The table that takes the source's place. */
  public TableName shadow() {
    return place(NEW);
  }

  /** Where the source goes at the swap. */
  public TableName kept() {
    return place(OLD);
  }

  /** Where the n-th table of a DROP goes. */
  public TableName kept(int n) {
    return new TableName(source.schema(), mark + OLD + n);
  }

  /** The job's own schema for the tables that it keeps. */
  public String keptSchema() {
    return mark + OLD;
  }

  /** Where a kept table or the stash lies once {@link KeptSchema} has moved it out. */
  public TableName hidden(TableName table) {
    return new TableName(keptSchema(), table.name());
  }

  /** Whether this is a kept table or the stash, by its name in the source's schema. */
  boolean outlivesJob(TableName table) {
    return table.name().startsWith(mark + OLD) || table.name().equals(stash().name());
  }

  /** Holds the values of dropped columns during a revert. */
  public TableName stash() {
    return new TableName(source.schema(), mark + "_stash");
  }

  /** Holds the keys of the n-th table that cascades pass on their way into the source. */
  public TableName mirror(int n) {
    return new TableName(source.schema(), mark + MIRROR + n);
  }

  /** Drops every {@link #mirror}. */
  public void dropMirrors(TargetSession session) {
    Schemas.baseTables(session, source.schema(), mark + MIRROR)
        .forEach(mirror -> drop(session, mirror));
  }

  /** Makes the schema of {@link #kept()}, if it has one of its own. */
  public void prepareKept(TargetSession session) {
    prepare(session, kept());
  }

  /** Makes the schema of {@link #shadow()}, if it has one of its own. */
  public void prepareShadow(TargetSession session) {
    prepare(session, shadow());
  }

  /** Drops the shadow, the mirrors and any clones, but no kept table. */
  public void dropScratch(TargetSession session) {
    drop(session, shadow());
    if (sideSchemas) {
      WorkingSchemas.dropIfEmpty(session, shadow().schema());
    }
    dropMirrors(session);
    WorkingSchemas.dropClones(session, mark);
  }

  /** Drops {@link #kept()}, the stash, and each {@link #kept(int)} up to {@code count}. */
  public void dropKept(TargetSession session, int count) {
    drop(session, kept());
    drop(session, stash());
    for (int n = 0; n <= count; n++) {
      drop(session, kept(n));
    }
    if (sideSchemas) {
      WorkingSchemas.dropIfEmpty(session, kept().schema());
    }
  }

  /** Drops the side schemas that hold nothing. */
  public void dropIfEmpty(TargetSession session) {
    if (sideSchemas) {
      WorkingSchemas.dropIfEmpty(session, shadow().schema());
    }
    WorkingSchemas.dropIfEmpty(session, keptSchema());
  }

  /** Returns a message of MySQL's with the user's table in place of the shadow. */
  public String inUsersTerms(String message) {
    return message.replace(mark + NEW, sideSchemas ? source.schema() : source.name());
  }

  void prepare(TargetSession session, TableName table) {
    if (sideSchemas) {
      WorkingSchemas.createLike(session, source.schema(), table.schema());
    }
  }

  /** Looks first, as even a DROP that finds nothing is logged and flushed. */
  public static void drop(TargetSession session, TableName table) {
    if (Catalog.exists(session, table)) {
      // Replication filters go by the default database.
      session.execute("USE " + Quote.identifier(table.schema()));
      session.execute("DROP TABLE IF EXISTS " + table.quoted());
    }
  }

  private TableName place(String suffix) {
    return sideSchemas
        ? new TableName(mark + suffix, source.name())
        : new TableName(source.schema(), mark + suffix);
  }
}
