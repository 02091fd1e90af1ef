package dev.alterflow.activities.change.statement;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.control.OlderSnapshots;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The revert of a DROP TABLE or TRUNCATE: the kept tables come back by one rename. */
public final class Restore implements NativeChange {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);

  private final ChangeContext context;
  private final Original original;
  private final Kept kept;
  private final WorkingTables working;

  public Restore(ChangeContext context) {
    this.context = context;
    original = requireNonNull(context.original());
    kept = original.kept();
    working = new WorkingTables(context.mark(), kept.tables().get(0).original(), false);
  }

  @Override
  public Verdict verdict(Fence fence) {
    TargetSession session = fence.session();
    Kept.Table first = kept.tables().get(0);
    if (fence.found().intent() == null || Catalog.exists(session, first.keptAs())) {
      return Verdict.NOT_APPLIED;
    }
    // The kept table is also gone if somebody dropped it after an attempt had crashed.
    return Catalog.exists(session, working.kept()) || kept.isBack(session, first)
        ? Verdict.APPLIED
        : Verdict.NOT_APPLIED;
  }

  @Override
  public boolean prepare(Fence fence) {
    RevertPlan.requireIntact(fence.session(), original);
    if (kept.replacement() != null) {
      awaitSnapshots(fence);
    }
    return true;
  }

  /** A snapshot that was opened while the table was empty would find the old rows in it. */
  private void awaitSnapshots(Fence fence) {
    Supervisor supervisor = context.supervisor();
    fence.recordIntent(null);
    try (OlderSnapshots older =
        new OlderSnapshots(context, fence.session(), original.startedAt())) {
      for (Optional<String> open = older.stillOpen(); open.isPresent(); open = older.stillOpen()) {
        LockWaits.keepWaiting(
            supervisor, open.get() + ", and could read rows that were truncated then");
        supervisor.sleep(LOOK_INTERVAL);
      }
    }
  }

  @Override
  public void run(TargetSession session) {
    if (kept.replacement() == null) {
      Renames.run(
          session,
          kept.tables().stream()
              .map(table -> new Statement.Rename(table.keptAs(), table.original()))
              .toList());
      return;
    }
    TableName live = working.source();
    TableName old = kept.tables().get(0).keptAs();
    Renames.holding(
        session,
        List.of(live, old),
        () -> {
          Renames.run(session, List.of(makeWay(session), new Statement.Rename(old, live)));
          return live;
        });
  }

  /**
   * Returns the rename that discards a TRUNCATE's empty table. The session must hold both tables,
   * as only then is it certain that no row is discarded.
   */
  Statement.Rename makeWay(TargetSession session) {
    TableName live = working.source();
    TableName old = kept.tables().get(0).keptAs();
    RevertPlan.requireEmpty(session, original);
    Renames.carryAutoIncrement(
        session, Catalog.showCreate(session, live), Catalog.showCreate(session, old), old);
    return new Statement.Rename(live, working.kept());
  }

  @Override
  public Applied describe(TargetSession session) {
    return NativeChange.describeByFingerprints(session, context, null);
  }

  /** The table that a TRUNCATE left was empty when it was replaced. */
  @Override
  public void tidy(TargetSession session, boolean applied) {
    if (applied) {
      working.dropKept(session, 0);
      kept.working().dropIfEmpty(session);
    }
  }
}
