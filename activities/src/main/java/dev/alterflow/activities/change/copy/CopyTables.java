package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.control.Effect;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.Histograms;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LaterSwaps;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The tables of a copy: a source that the application uses, and a shadow that takes its place. A
 * change and its revert differ only in what the two subclasses supply.
 */
public abstract sealed class CopyTables implements Effect permits ForwardCopy, ReverseCopy {
  private final ChangeContext context;
  private final TableDefinition source;
  private final TableDefinition result;
  private final WorkingTables working;
  private final long rowsEstimated;

  CopyTables(ChangeContext context, Plan plan, boolean sideSchemas) {
    this.context = context;
    source = requireNonNull(plan.before());
    result = requireNonNull(plan.after());
    working = new WorkingTables(context.mark(), source.name(), sideSchemas);
    rowsEstimated = plan.summary().rowsEstimated();
  }

  abstract TableName shadow();

  /** The mark of the job that made the shadow, which is in the name of each working table. */
  abstract String shadowMark();

  /** Tells the log reader which tables only this copy may change. */
  abstract OwnWrites ownWrites(LogPosition markedFrom);

  /** Returns the error that ends the job, with its way out, after a working table was changed. */
  abstract AlterflowException workingTableChanged(String cause);

  /** Fails if a row that differs, for no reason that the log shows, must not be copied again. */
  abstract void requireRepairable(String row);

  /** When the job that made the shadow started. */
  abstract Instant shadowSince();

  /** Makes the shadow ready for rows. The log stood at {@code now} before any of this. */
  abstract Checkpoint prepare(Fence fence, LogPosition now);

  abstract RowMapping mapping(TargetSession session);

  /** Whether a value that the shadow's type rounds fails the copy, unlike in an ALTER. */
  abstract boolean refusesRounding();

  /** Fails unless the swap would give the table the planned definition. */
  abstract void requireShadowAsPlanned(TargetSession session);

  /** Fails if the copy cannot be made again from the start. */
  abstract void requireRestartable();

  /** The swaps of other jobs that lie in the log between the copy's start position and now. */
  LaterSwaps laterSwaps() {
    return LaterSwaps.NONE;
  }

  /** Whether the shadow goes on from the source's next AUTO_INCREMENT value. */
  boolean carriesAutoIncrement() {
    return result.columns().stream().anyMatch(Column::autoIncrement);
  }

  /** The swap is one rename, and only it makes the kept table. */
  @Override
  public Verdict verdict(Fence fence) {
    return Catalog.exists(fence.session(), working.kept()) ? Verdict.APPLIED : Verdict.NOT_APPLIED;
  }

  @Override
  public void detach(TargetSession session) {
    new Bridge(this).remove(session);
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    // The triggers have left with the old table.
    new Bridge(this).drop(session, working.kept());
    working.dropScratch(session);
    working.dropIfEmpty(session);
  }

  @Override
  public Applied describe(TargetSession session) {
    LogPosition swapped = ControlRow.read(session, context.mark()).swapPosition();
    return new Applied(
        source.text(),
        result.text(),
        Kept.describe(session, working, swap().subList(0, 1), swapped, result.name()));
  }

  ChangeContext context() {
    return context;
  }

  TableDefinition source() {
    return source;
  }

  /** What the shadow is to be, under the name that it gets at the swap. */
  TableDefinition result() {
    return result;
  }

  WorkingTables working() {
    return working;
  }

  long rowsEstimated() {
    return rowsEstimated;
  }

  Alteration alteration() {
    return requireNonNull(context.statement().alteration());
  }

  void carryOverHistograms(TargetSession session) {
    Histograms.carryOver(session, source, result.at(shadow()), alteration());
  }

  List<Statement.Rename> swap() {
    return List.of(
        new Statement.Rename(source.name(), working.kept()),
        new Statement.Rename(shadow(), result.name()));
  }

  /** Returns the source's SHOW CREATE TABLE, if all about it is still as it was planned. */
  Optional<String> sourceAsPlanned(TargetSession session) {
    TableName name = source.name();
    if (!Catalog.exists(session, name)) {
      return Optional.empty();
    }
    String text = Catalog.showCreate(session, name);
    boolean same =
        Fingerprint.sameTable(text, source.text())
            && Catalog.triggers(session, name).isEmpty()
            && Catalog.foreignKeys(session, name).isEmpty();
    return same ? Optional.of(text) : Optional.empty();
  }

  AlterflowException outsideChange() {
    return new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE,
        "Cannot finish the copy of "
            + source.name()
            + ": its definition, triggers or foreign keys were changed outside Alterflow. Submit the change again");
  }
}
