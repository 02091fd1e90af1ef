package dev.alterflow.activities.change.statement;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.alterflow.activities.change.Plan;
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
import dev.alterflow.activities.mysql.catalog.Check;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.catalog.Trigger;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The statements that move foreign keys, triggers and named CHECKs when tables are set aside, and
 * when they come back. RENAME TABLE takes all of these along: the keys would stay in force, the
 * children would follow, and the names would stay taken. So a kept table loses its keys and
 * triggers, and if it has named CHECKs, which only a copy could give back, it moves on into a
 * schema of its own.
 *
 * <p>The empty table of a TRUNCATE gets them all. Until it has, a guard of three triggers refuses
 * every write to it with error 1205.
 */
final class Belongings {
  private final List<Plan.Linked> linked;
  private final List<TableName> relatives;
  private final boolean truncates;
  private final boolean hidden;
  private final WorkingTables working;
  private final String guardPrefix;

  /**
   * @param mark that of the job which sets the tables aside, in its revert too
   * @param hidden whether all tables are kept in the job's own schema, whatever their CHECKs
   */
  Belongings(Plan.SetAside plan, String mark, boolean truncates, boolean hidden) {
    this.hidden = hidden;
    this.truncates = truncates;
    linked = plan.linked();
    relatives = plan.relatedTables();
    working =
        new WorkingTables(
            mark, plan.tables().get(0), linked.stream().anyMatch(Plan.Linked::hasNamedChecks));
    guardPrefix = mark + "_guard_";
  }

  WorkingTables working() {
    return working;
  }

  /** Where the n-th table is kept in the end. The rename leaves it at {@code working.kept(n)}. */
  TableName kept(int n) {
    boolean moves = hidden || (n < linked.size() && linked.get(n).hasNamedChecks());
    return moves ? working.hidden(working.kept(n)) : working.kept(n);
  }

  /** Whether the first table has been renamed, and has not come back. */
  boolean isAside(TargetSession session) {
    return KeptSchema.find(session, working, working.kept(0)).isPresent();
  }

  /** The parents and children, other than the tables themselves. */
  List<TableName> relatives(TargetSession session) {
    return relatives.stream().filter(table -> Catalog.exists(session, table)).toList();
  }

  /** The keys of the n-th table that refer to a table which is not set aside with it. */
  List<ForeignKey> outsideKeys(int n) {
    return linked.get(n).table().foreignKeys().stream()
        .filter(key -> numberOf(key.parent()) < 0)
        .toList();
  }

  void addGuard(StatementBatch batch, TableName table) {
    TriggerDdl.guard(batch, table, guardPrefix);
  }

  /**
   * Returns what is left to do once the tables are renamed. It goes by the catalog alone, so it
   * finishes a job that was cut short at any statement, and likewise undoes such a revert.
   */
  StatementBatch settle(TargetSession session) {
    StatementBatch batch = new StatementBatch();
    List<Integer> beside =
        IntStream.range(0, linked.size())
            .filter(n -> Catalog.exists(session, working.kept(n)))
            .boxed()
            .toList();
    for (int n : beside) {
      TableName table = working.kept(n);
      ForeignKeyDdl.drop(batch, table, ForeignKeyDdl.names(session, table));
      Catalog.triggers(session, table).forEach(name -> TriggerDdl.drop(batch, table, name));
    }
    for (int n : beside) {
      if (!kept(n).equals(working.kept(n))) {
        rename(batch, working.kept(n), kept(n));
      }
    }
    List<String> guard =
        truncates && !linked.isEmpty()
            ? TriggerDdl.names(session, working.source(), guardPrefix)
            : List.of();
    if (!guard.isEmpty()) {
      equipEmptyTable(batch, session, linked.get(0));
    }
    for (int n = 0; n < linked.size(); n++) {
      moveChildren(batch, session, n, linked.get(n).table().name());
    }
    guard.forEach(name -> TriggerDdl.drop(batch, working.source(), name));
    return batch;
  }

  /**
   * Returns the part of a revert that touches no table in use, and so runs before the lock. Under
   * the lock, many dropped tables would stall their parents. After a TRUNCATE this is nothing, as
   * the empty table still has all the names.
   */
  StatementBatch prepareReturn(TargetSession session) {
    StatementBatch batch = new StatementBatch();
    if (!truncates) {
      equipKeptTables(batch, session);
    }
    return batch;
  }

  /** Where the n-th table is after {@link #prepareReturn}. */
  TableName returning(int n) {
    return truncates ? kept(n) : working.kept(n);
  }

  /** Returns the rest of a revert, up to its rename from {@code working.kept(n)}. */
  StatementBatch bringBack(TargetSession session) {
    StatementBatch batch = new StatementBatch();
    if (truncates) {
      stripEmptyTable(batch, linked.get(0));
      equipKeptTables(batch, session);
    }
    for (int n = 0; n < linked.size(); n++) {
      TableDefinition table = linked.get(n).table().at(working.kept(n));
      ForeignKeyDdl.replace(batch, table, List.of(), outsideKeys(n));
      moveChildren(batch, session, n, table.name());
    }
    return batch;
  }

  /** Gives the kept tables their triggers, and the keys by which they refer to each other. */
  private void equipKeptTables(StatementBatch batch, TargetSession session) {
    for (int n = 0; n < linked.size(); n++) {
      if (!kept(n).equals(working.kept(n))) {
        rename(batch, kept(n), working.kept(n));
      }
    }
    for (int n = 0; n < linked.size(); n++) {
      TableDefinition table = linked.get(n).table().at(working.kept(n));
      ForeignKeyDdl.replace(batch, table, List.of(), keysAmongKept(n));
      linked
          .get(n)
          .attachments()
          .triggers()
          .forEach(trigger -> TriggerDdl.create(batch, session, trigger, table.name()));
    }
  }

  private void equipEmptyTable(StatementBatch batch, TargetSession session, Plan.Linked wanted) {
    TableName name = working.source();
    TableDefinition found = Catalog.table(session, name).orElseThrow();
    if (wanted.hasNamedChecks() && found.checks().isEmpty()) {
      ForeignKeyDdl.alterEmpty(
          batch, name, wanted.table().checks().stream().map(Check::addition).toList());
    }
    if (found.foreignKeys().isEmpty()) {
      ForeignKeyDdl.replace(batch, found, List.of(), wanted.table().foreignKeys());
    }
    wanted.attachments().triggers().stream()
        .filter(
            definition ->
                found.triggers().stream()
                    .map(Trigger::name)
                    .noneMatch(definition.trigger().name()::equals))
        .forEach(definition -> TriggerDdl.create(batch, session, definition, name));
  }

  /** The last trigger goes first, so that those which are left keep their order with the rest. */
  private void stripEmptyTable(StatementBatch batch, Plan.Linked present) {
    TableName name = working.source();
    addGuard(batch, name);
    Lists.reverse(present.attachments().triggers())
        .forEach(definition -> TriggerDdl.drop(batch, name, definition.trigger().name()));
    ForeignKeyDdl.drop(
        batch, name, present.table().foreignKeys().stream().map(ForeignKey::name).toList());
    if (present.hasNamedChecks()) {
      dropChecks(batch, name, present.table().checks());
    }
  }

  /** The table must be empty, as an engine other than InnoDB copies it for this. */
  static void dropChecks(StatementBatch batch, TableName table, List<Check> checks) {
    ForeignKeyDdl.alterEmpty(
        batch,
        table,
        checks.stream().map(check -> "DROP CHECK " + Quote.identifier(check.name())).toList());
  }

  /** MySQL cannot drop and add one name in one statement, so each key has another for a moment. */
  private void moveChildren(StatementBatch batch, TargetSession session, int n, TableName parent) {
    List<ForeignKeyLink> links = linked.get(n).attachments().children();
    Set<TableName> places = ImmutableSet.of(linked.get(n).table().name(), working.kept(n), kept(n));
    for (int i = 0; i < links.size(); i++) {
      ForeignKeyLink link = links.get(i);
      String temporary = ForeignKeyDdl.temporaryName(link.name(), working.mark() + "_" + n, i);
      Optional<TableDefinition> child = Catalog.table(session, link.child());
      for (ForeignKey key : child.map(TableDefinition::foreignKeys).orElse(List.of())) {
        ForeignKey moved = ForeignKeyDdl.referringTo(key, parent, key.parentColumns());
        boolean halfway = key.name().equals(temporary);
        boolean elsewhere = places.contains(key.parent()) && !key.parent().equals(parent);
        if (!halfway && !(elsewhere && key.name().equals(link.name()))) {
          continue;
        }
        if (!halfway) {
          ForeignKeyDdl.replace(
              batch,
              child.orElseThrow(),
              List.of(key.name()),
              List.of(ForeignKeyDdl.named(moved, temporary)));
        }
        ForeignKeyDdl.replace(
            batch,
            child.orElseThrow(),
            List.of(temporary),
            List.of(ForeignKeyDdl.named(moved, link.name())));
      }
    }
  }

  private List<ForeignKey> keysAmongKept(int n) {
    return linked.get(n).table().foreignKeys().stream()
        .filter(key -> numberOf(key.parent()) >= 0)
        .map(
            key ->
                ForeignKeyDdl.referringTo(
                    key, working.kept(numberOf(key.parent())), key.parentColumns()))
        .toList();
  }

  private int numberOf(TableName table) {
    return Iterables.indexOf(linked, each -> each.table().name().equals(table));
  }

  static void rename(StatementBatch batch, TableName from, TableName to) {
    Statement.Rename rename = new Statement.Rename(from, to);
    batch.add(Renames.applicationSide(rename), Renames.statement(List.of(rename)));
  }
}
