package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.shadow.Histograms;
import dev.alterflow.activities.change.shadow.KeptSchema;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * DROP TABLE or TRUNCATE by one rename, which keeps the tables for a revert. Their {@link
 * Belongings} are moved after it.
 */
public final class SetAside implements NativeChange {
  private final ChangeContext context;
  private final Statement statement;
  private final Plan.SetAside plan;
  private final List<TableName> tables;
  private final Belongings belongings;
  private final WorkingTables working;

  /** The empty table that takes the place of a truncated one. */
  private final TableName twin;

  public SetAside(ChangeContext context, Plan.SetAside plan) {
    this.context = context;
    this.plan = plan;
    statement = context.statement();
    tables = plan.tables();
    belongings = new Belongings(plan, context.mark(), truncates(), /* hidden= */ false);
    working = belongings.working();
    twin = new WorkingTables(context.mark(), tables.get(0), false).shadow();
  }

  @Override
  public Verdict verdict(Fence fence) {
    return belongings.isAside(fence.session()) ? Verdict.APPLIED : Verdict.NOT_APPLIED;
  }

  /**
   * The job may have waited long for its lock, and a rename would take new triggers and foreign
   * keys along.
   */
  @Override
  public boolean prepare(Fence fence) {
    TargetSession session = fence.session();
    for (ObjectName named : statement.changes()) {
      if (Catalog.exists(session, named.asTable()) != tables.contains(named.asTable())) {
        return false;
      }
    }
    if (!isAsPlanned(session)) {
      return false;
    }
    working.prepareKept(session);
    if (truncates()) {
      createTwin(session);
    }
    return true;
  }

  @Override
  public void run(TargetSession session) {
    List<Statement.Rename> renames = new ArrayList<>(renamesTo(working::kept));
    if (!truncates()) {
      // Until they are taken off it, the kept table's keys act as if it had not been dropped yet.
      Renames.run(session, renames);
      return;
    }
    renames.add(new Statement.Rename(twin, working.source()));
    Renames.holding(
        session,
        Stream.concat(Stream.of(working.source(), twin), belongings.relatives(session).stream())
            .toList(),
        () -> {
          // A snapshot that opened since the empty table was made would find it empty, though the
          // rows were still there. This makes the table younger than every such snapshot, which
          // then gets error 1412, as after MySQL's own TRUNCATE.
          session.execute("USE " + Quote.identifier(working.source().schema()));
          session.execute("TRUNCATE TABLE " + twin.quoted());
          Renames.run(session, renames);
          context.supervisor().reach("after-rename");
          settleUnderLock(session);
          return renames;
        });
  }

  @Override
  public void detach(TargetSession session) {
    if (!plan.linked().isEmpty() && belongings.isAside(session)) {
      List<TableName> locked =
          Stream.concat(tables.stream(), belongings.relatives(session).stream()).toList();
      CleanUp.run(
          context,
          session,
          locked,
          belongings.settle(session),
          "take the keys and triggers off the kept table");
    }
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    if (applied) {
      KeptSchema.hide(context.target(), session, working);
    } else if (truncates()) {
      dropTwin(session);
    }
    working.dropIfEmpty(session);
  }

  @Override
  public Applied describe(TargetSession session) {
    Kept kept =
        Kept.describe(
            session,
            working,
            renamesTo(belongings::kept),
            null,
            truncates() ? working.source() : null);
    return NativeChange.describeByFingerprints(session, context, kept);
  }

  /**
   * Spares the application the guard's errors. The change is made, so an error here is no verdict
   * on it.
   */
  private void settleUnderLock(TargetSession session) {
    try {
      StatementBatch batch = belongings.settle(session);
      if (!batch.isEmpty()) {
        Fence.runShielded(session, context.mark(), batch);
      }
    } catch (MySqlException e) {
      if (e.isConnectionLoss()) {
        throw e;
      }
      // What is left, detach does.
    }
  }

  private boolean isAsPlanned(TargetSession session) {
    if (plan.linked().isEmpty()) {
      return tables.stream()
          .allMatch(
              table ->
                  Catalog.triggers(session, table).isEmpty()
                      && Catalog.foreignKeys(session, table).isEmpty());
    }
    return plan.linked().stream()
        .allMatch(
            planned ->
                Catalog.table(session, planned.table().name())
                    .map(
                        table ->
                            Plan.Linked.of(table, Attachments.read(session, table.name()), tables))
                    .filter(
                        now ->
                            Fingerprint.sameTable(now.table().text(), planned.table().text())
                                && now.attachments().equals(planned.attachments()))
                    .isPresent());
  }

  private void createTwin(TargetSession session) {
    dropTwin(session);
    StatementBatch batch = new StatementBatch();
    TableName made = working.shadow();
    working.prepareShadow(session);
    ShadowTable.createLike(session, working.source(), made);
    Histograms.copyAll(session, working.source(), made);
    if (working.sideSchemas()) {
      // The names of its CHECKs are taken in the table's schema, until the table has left.
      Belongings.dropChecks(batch, made, Catalog.table(session, made).orElseThrow().checks());
      Belongings.rename(batch, made, twin);
    }
    if (!plan.linked().isEmpty()) {
      belongings.addGuard(batch, twin);
    }
    batch.run(session);
  }

  private void dropTwin(TargetSession session) {
    WorkingTables.drop(session, twin);
    working.dropScratch(session);
  }

  private List<Statement.Rename> renamesTo(IntFunction<TableName> place) {
    return IntStream.range(0, tables.size())
        .mapToObj(n -> new Statement.Rename(tables.get(n), place.apply(n)))
        .toList();
  }

  private boolean truncates() {
    return statement.type() == StatementType.TRUNCATE_TABLE;
  }
}
