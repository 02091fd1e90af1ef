package dev.alterflow.activities.change.statement;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.foreignkey.LiveChild;
import dev.alterflow.activities.change.foreignkey.OrphanCheck;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.shadow.Renames;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The revert of a DROP TABLE or TRUNCATE of tables that had foreign keys, triggers or named CHECKs.
 * The kept tables get these back first, and the rename comes last. Whatever stops the revert before
 * the rename, {@link Belongings#settle} undoes.
 */
public final class LinkedRestore implements OneStep {
  private final ChangeContext context;
  private final Supervisor supervisor;
  private final Original original;
  private final List<TableName> tables;
  private final boolean truncated;
  private final Belongings belongings;
  private final Restore restore;

  public LinkedRestore(ChangeContext context) {
    this.context = context;
    supervisor = context.supervisor();
    original = Objects.requireNonNull(context.original());
    Plan.SetAside plan = (Plan.SetAside) original.plan();
    tables = plan.tables();
    truncated = original.kept().replacement() != null;
    Kept kept = original.kept();
    boolean hidden = kept.tables().stream().allMatch(kept::liesApart);
    belongings = new Belongings(plan, kept.working().mark(), truncated, hidden);
    restore = new Restore(context);
  }

  @Override
  public Applied apply() {
    try (Fence fence = Fence.take(context, context.target().connect())) {
      TargetSession session = fence.session();
      if (verdict(fence) != Verdict.APPLIED) {
        detach(session);
        restore.prepare(fence);
        fence.recordIntent(Fingerprint.take(session, context.statement()));
        checkAndRestore(fence);
      }
      tidy(session, true);
      return describe(session);
    }
  }

  @Override
  public Verdict verdict(Fence fence) {
    return belongings.isAside(fence.session()) ? Verdict.NOT_APPLIED : restore.verdict(fence);
  }

  @Override
  public void detach(TargetSession session) {
    if (belongings.isAside(session)) {
      CleanUp.run(
          context,
          session,
          locked(session),
          belongings.settle(session),
          "take the keys and triggers off the kept table again");
    }
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    restore.tidy(session, applied);
  }

  @Override
  public Applied describe(TargetSession session) {
    return restore.describe(session);
  }

  /** A parent's rows may have been deleted while no key tied them to the kept ones. */
  private void checkAndRestore(Fence fence) {
    TargetSession session = fence.session();
    List<OrphanCheck> checks = new ArrayList<>();
    try (LiveChild child =
        new LiveChild(
            context,
            fence,
            orphan ->
                refusal(
                    orphan
                        + ". Add the parent, or delete the row from the kept table, and revert again"))) {
      refusingErrors(
          () ->
              CleanUp.run(
                  context,
                  session,
                  IntStream.range(0, tables.size()).mapToObj(belongings::kept).toList(),
                  belongings.prepareReturn(session),
                  "give the kept table its triggers and keys back"));
      for (int n = 0; n < tables.size(); n++) {
        List<ForeignKey> keys = belongings.outsideKeys(n);
        if (!keys.isEmpty()) {
          TableDefinition kept = Catalog.table(session, belongings.returning(n)).orElseThrow();
          ServerChecks.requireForCopy(context.target(), session, keys.get(0).parent().schema());
          checks.add(
              new OrphanCheck(
                  context,
                  session,
                  OrphanCheck.Tables.of(kept, LiveChild.rowKey(kept, keys.get(0))),
                  keys,
                  start -> OwnWrites.none(context.mark(), start),
                  child));
        }
      }
      StatementBatch batch = belongings.bringBack(session);
      new CheckedLock(context, fence, locked(session), checks)
          .run(deadline -> bringBack(session, batch, deadline));
    } catch (AlterflowException e) {
      throw e.is(ErrorCode.UNSUPPORTED_TABLE) ? refusal(e.problem().message()) : e;
    } catch (Stopped e) {
      detach(session);
      throw e;
    } finally {
      checks.forEach(OrphanCheck::close);
    }
  }

  private void bringBack(TargetSession session, StatementBatch batch, Watchdog deadline) {
    List<Statement.Rename> renames = new ArrayList<>();
    if (truncated) {
      renames.add(restore.makeWay(session));
    }
    for (int n = 0; n < tables.size(); n++) {
      renames.add(new Statement.Rename(belongings.working().kept(n), tables.get(n)));
    }
    deadline.close();
    Watchdog.Limits limits = new Watchdog.Limits(LockWaits.maxWait(supervisor.options()), null);
    try (Watchdog watchdog = Watchdog.watch(context.target(), session, limits, () -> false)) {
      refusingErrors(
          () -> {
            Fence.runShielded(session, context.mark(), batch);
            supervisor.between("statement", () -> Renames.run(session, renames));
          });
    }
  }

  private void refusingErrors(Runnable statements) {
    try {
      statements.run();
    } catch (MySqlException e) {
      if (e.isContention()) {
        throw new Stopped("an interrupted revert");
      }
      throw e.isTransient() || e.isReadOnly()
          ? e
          : refusal(
              "MySQL refuses to give the table its keys, triggers or CHECKs back ("
                  + e.getMessage()
                  + "). Remove what is in the way, and revert again");
    }
  }

  private List<TableName> locked(TargetSession session) {
    List<TableName> locked = new ArrayList<>(truncated ? tables : List.of());
    IntStream.range(0, tables.size()).mapToObj(belongings::returning).forEach(locked::add);
    locked.addAll(belongings.relatives(session));
    return locked;
  }

  private AlterflowException refusal(String cause) {
    return RevertPlan.refusal(original, cause);
  }
}
