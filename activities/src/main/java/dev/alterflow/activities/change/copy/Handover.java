package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.change.shadow.EmptyCopy;
import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.change.shadow.KeptSchema;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.change.shadow.TriggerDdl;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;

/**
 * The statements that put the shadow in the source's place, with the source's triggers and keys.
 *
 * <p>A trigger cannot be renamed or moved, only dropped and created again. So that no write runs
 * with the wrong triggers if that is cut short, the source first gets a guard: three triggers that
 * refuse every write with error 1205. The guard leaves with the old table. Once it is whole the
 * rows cannot change, so any later attempt can finish the swap without a look at the log.
 */
final class Handover {

  private final CopyTables tables;
  private final TableName source;
  private final ShadowKeys keys;
  private final String guardPrefix;
  private final boolean guarded;

  /** Where the two tables are just before and after the rename. */
  private final TableName incoming;

  private final TableName outgoing;

  Handover(CopyTables tables) {
    this.tables = tables;
    source = tables.source().name();
    keys = new ShadowKeys(tables);
    guardPrefix = tables.shadowMark() + "_guard_";
    WorkingTables working = tables.working();
    // MySQL moves no table with triggers to another schema, and a parent needs its bridge or a
    // guard.
    boolean inSourceSchema = working.sideSchemas() && !tables.attachments().none();
    guarded = inSourceSchema || !tables.attachments().triggers().isEmpty();
    WorkingTables beside = new WorkingTables(working.mark(), source, false);
    incoming = inSourceSchema ? beside.shadow() : tables.shadow();
    outgoing = inSourceSchema ? beside.kept() : working.kept();
  }

  /** Whether the rename has happened. Nothing else makes the kept table. */
  boolean isSwapped(TargetSession session) {
    TableName kept = tables.working().kept();
    return KeptSchema.find(session, tables.working(), kept).isPresent()
        || (!outgoing.equals(kept) && Catalog.exists(session, outgoing));
  }

  /** Whether a swap was cut short behind a whole guard. */
  boolean mustGoOn(TargetSession session) {
    return guarded && guard(session).size() == TriggerDdl.EVENTS.size();
  }

  /** Returns the names of those of the guard's triggers that are on the source. */
  List<String> guard(TargetSession session) {
    return guarded ? TriggerDdl.names(session, source, guardPrefix) : List.of();
  }

  /** Returns the name that the shadow has now, before the rename. */
  TableName shadow(TargetSession session) {
    boolean moved = !incoming.equals(tables.shadow()) && Catalog.exists(session, incoming);
    return moved ? incoming : tables.shadow();
  }

  /** Returns the name that the old table has now, after the rename. */
  TableName old(TargetSession session) {
    return Catalog.exists(session, outgoing) ? outgoing : tables.working().kept();
  }

  /** Returns those of the swap's statements that have yet to run. */
  StatementBatch statements(TargetSession session) {
    StatementBatch batch = new StatementBatch();
    TableName shadow = shadow(session);
    if (!tables.result().foreignKeys().isEmpty()) {
      keys.addMissing(batch, ForeignKeyDdl.names(session, shadow));
    }
    if (guarded && guard(session).isEmpty()) {
      TriggerDdl.guard(batch, source, guardPrefix);
    }
    if (tables.working().sideSchemas()) {
      new Bridge(tables).drop(batch, session);
    }
    if (!shadow.equals(incoming)) {
      // The name of a CHECK is unique in its schema.
      List<String> drops =
          EmptyCopy.read(session, source).all(CreateText.Kind.CHECK).stream()
              .map(check -> "DROP CHECK " + Quote.identifier(check.name()))
              .toList();
      ForeignKeyDdl.alter(batch, source, drops);
      batch.add(source, Renames.statement(List.of(new Statement.Rename(shadow, incoming))));
    }
    moveTriggers(batch, session);
    batch.add(
        source,
        Renames.statement(
            List.of(
                new Statement.Rename(source, outgoing),
                new Statement.Rename(incoming, tables.result().name()))));
    keys.settle(batch, outgoing);
    return batch;
  }

  /** Takes the bridge and the guard off the old table, which they left with, and puts it away. */
  void tidy(TargetSession session) {
    TableName old = old(session);
    TableName kept = tables.working().kept();
    StatementBatch batch = new StatementBatch();
    TriggerDdl.names(session, old, tables.shadowMark())
        .forEach(name -> TriggerDdl.drop(batch, old, name));
    if (!old.equals(kept)) {
      batch.add(old, Renames.statement(List.of(new Statement.Rename(old, kept))));
    }
    batch.run(session);
  }

  private void moveTriggers(StatementBatch batch, TargetSession session) {
    List<TriggerDefinition> triggers = tables.attachments().triggers();
    if (triggers.isEmpty()) {
      return;
    }
    List<String> onSource = Catalog.triggers(session, source);
    List<String> moved = Catalog.triggers(session, incoming);
    for (TriggerDefinition definition : triggers) {
      String name = definition.trigger().name();
      if (onSource.contains(name)) {
        TriggerDdl.drop(batch, source, name);
      }
      if (!moved.contains(name)) {
        TriggerDdl.create(batch, session, definition, incoming);
      }
    }
  }
}
