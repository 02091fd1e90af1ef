package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.shadow.Histograms;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.StatementType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** DROP TABLE or TRUNCATE by one rename, which keeps the tables for a revert. */
public final class SetAside implements NativeChange {
  private final ChangeContext context;
  private final Statement statement;
  private final List<TableName> tables;
  private final WorkingTables working;

  public SetAside(ChangeContext context, Plan.SetAside plan) {
    this.context = context;
    statement = context.statement();
    tables = plan.tables();
    working = new WorkingTables(context.mark(), tables.get(0), false);
  }

  @Override
  public Verdict verdict(Fence fence) {
    return Catalog.exists(fence.session(), working.kept(0)) ? Verdict.APPLIED : Verdict.NOT_APPLIED;
  }

  /**
   * The job may have waited long for its lock, and a rename would take new triggers and foreign
   * keys along.
   */
  @Override
  public boolean prepare(Fence fence) {
    TargetSession session = fence.session();
    for (ObjectName named : statement.changes()) {
      TableName table = named.asTable();
      if (Catalog.exists(session, table) != tables.contains(table)
          || !Catalog.triggers(session, table).isEmpty()
          || !Catalog.foreignKeys(session, table).isEmpty()) {
        return false;
      }
    }
    if (truncates()) {
      working.dropScratch(session);
      ShadowTable.createLike(session, working.source(), working.shadow());
      Histograms.copyAll(session, working.source(), working.shadow());
    }
    return true;
  }

  @Override
  public void run(TargetSession session) {
    List<Statement.Rename> renames = new ArrayList<>(asides());
    if (!truncates()) {
      Renames.run(session, renames);
      return;
    }
    renames.add(new Statement.Rename(working.shadow(), working.source()));
    Renames.holding(
        session,
        List.of(working.source(), working.shadow()),
        () -> {
          // A snapshot that opened since the empty table was made would find it empty, though the
          // rows were still there. This makes the table younger than every such snapshot, which
          // then gets error 1412, as after MySQL's own TRUNCATE.
          session.execute("USE " + Quote.identifier(working.source().schema()));
          session.execute("TRUNCATE TABLE " + working.shadow().quoted());
          Renames.run(session, renames);
          return renames;
        });
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    if (truncates() && !applied) {
      working.dropScratch(session);
    }
  }

  @Override
  public Applied describe(TargetSession session) {
    Kept kept =
        Kept.describe(session, working, asides(), null, truncates() ? working.source() : null);
    return NativeChange.describeByFingerprints(session, context, kept);
  }

  private List<Statement.Rename> asides() {
    return IntStream.range(0, tables.size())
        .mapToObj(n -> new Statement.Rename(tables.get(n), working.kept(n)))
        .toList();
  }

  private boolean truncates() {
    return statement.type() == StatementType.TRUNCATE_TABLE;
  }
}
