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
import dev.alterflow.activities.change.shadow.KeptSchema;
import dev.alterflow.activities.change.shadow.TriggerDdl;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LaterSwaps;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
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

  private final Attachments attachments;
  private final List<TableName> relatedTables;

  CopyTables(ChangeContext context, Plan plan, boolean sideSchemas) {
    attachments = plan.attachments();
    relatedTables = plan.relatedTables();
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

  @Override
  public Verdict verdict(Fence fence) {
    return new Handover(this).isSwapped(fence.session()) ? Verdict.APPLIED : Verdict.NOT_APPLIED;
  }

  @Override
  public void detach(TargetSession session) {
    new SwapRecovery(this, session).run();
  }

  @Override
  public void tidy(TargetSession session, boolean applied) {
    new Handover(this).tidy(session);
    working.dropScratch(session);
    if (applied) {
      KeptSchema.hide(context.target(), session, working);
    }
    working.dropIfEmpty(session);
  }

  @Override
  public Applied describe(TargetSession session) {
    LogPosition swapped = ControlRow.read(session, context.mark()).swapPosition();
    return new Applied(
        source.text(),
        result.text(),
        Kept.describe(
            session,
            working,
            List.of(new Statement.Rename(source.name(), working.kept())),
            swapped,
            result.name()));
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

  Attachments attachments() {
    return attachments;
  }

  /** The table's parents and children. A change to its foreign keys, or to its name, locks them. */
  List<TableName> relatives() {
    return relatedTables.stream().filter(table -> !isCopiedTable(table)).toList();
  }

  /** Whether the table has no foreign keys, children or triggers, so that a rename is all. */
  boolean isStandalone() {
    return attachments.none() && source.foreignKeys().isEmpty() && result.foreignKeys().isEmpty();
  }

  boolean isCopiedTable(TableName table) {
    return isSame(table, source.name()) || isSame(table, result.name());
  }

  /** A statement may spell a name in another case than the catalog, if the server folds names. */
  boolean isSame(TableName one, TableName other) {
    if (one.equals(other) || !one.quoted().equalsIgnoreCase(other.quoted())) {
      return one.equals(other);
    }
    try (TargetSession session = context.target().borrow()) {
      return ServerFacts.read(session).foldsNames();
    }
  }

  /**
   * Fails unless the source's triggers can be created on the shadow, which nobody may be writing.
   */
  void rehearseTriggers(TargetSession session) {
    TriggerDdl.rehearse(session, attachments.triggers(), shadow(), shadowMark());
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
            && StoredPrograms.triggers(session, name).equals(source.triggers())
            && new Children(this).areAsPlanned(session);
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
