package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.plan.SwapHistory;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.KeptSchema;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LaterSwaps;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The copy that reverts an earlier one. Its shadow is the table that the earlier job kept, which
 * lacks only the writes made since that job's swap.
 */
public final class ReverseCopy extends CopyTables {
  private final Original original;
  private final WorkingTables kept;

  public ReverseCopy(ChangeContext context, Plan.ReverseCopy plan) {
    super(context, plan, plan.sideSchemas());
    original = requireNonNull(context.original());
    kept = original.kept().working();
  }

  @Override
  TableName shadow() {
    return kept.kept();
  }

  @Override
  String shadowMark() {
    return kept.mark();
  }

  @Override
  OwnWrites ownWrites(LogPosition markedFrom) {
    TableName former = kept.shadow();
    return new OwnWrites(
        shadowMark(),
        Stream.of(shadow(), kept.stash())
            .flatMap(table -> Stream.of(table, kept.hidden(table)))
            .distinct()
            .toList(),
        markedFrom,
        kept.sideSchemas() ? former.schema() : former.name(),
        this::workingTableChanged);
  }

  @Override
  AlterflowException workingTableChanged(String cause) {
    return new AlterflowException(
        ErrorCode.NOT_REVERTIBLE,
        ("Cannot revert job %d: %s. %s is unchanged, and what is left of the old rows is in %s."
                + " To get the old definition back, submit the opposite ALTER")
            .formatted(original.jobId(), cause, source().name(), shadow()));
  }

  /** If it is the live table that lost rows, a repair would destroy their last copy. */
  @Override
  void requireRepairable(String row) {
    throw workingTableChanged(
        "the row with "
            + row
            + " differs between the table and its kept table, and no write in the binary log explains that");
  }

  @Override
  LaterSwaps laterSwaps() {
    return SwapHistory.since(original);
  }

  @Override
  Instant shadowSince() {
    return original.startedAt();
  }

  @Override
  Checkpoint prepare(Fence fence, LogPosition now) {
    TargetSession session = fence.session();
    context().supervisor().between("move-back", () -> KeptSchema.moveBack(session, kept));
    rehearseTriggers(session);
    context().supervisor().between("stash", () -> mapping(session).prepare(session));
    return Checkpoint.start(
        Phase.VERIFY, RevertPlan.position(original), rowsEstimated(), List.of());
  }

  @Override
  RowMapping mapping(TargetSession session) {
    return RowMapping.backward(
        session,
        source(),
        result().at(shadow()),
        alteration(),
        context().statement().session(),
        original.startedAt(),
        kept.stash());
  }

  @Override
  boolean refusesRounding() {
    return true;
  }

  @Override
  void requireShadowAsPlanned(TargetSession session) {
    // The plan has checked that the kept table is the one that the original job left.
  }

  @Override
  void requireRestartable() {
    throw RevertPlan.logIsGone(original);
  }

  /** A revert that failed leaves the stash, which the next one needs. */
  @Override
  public void tidy(TargetSession session, boolean applied) {
    super.tidy(session, applied);
    if (applied) {
      WorkingTables.drop(session, kept.stash());
      kept.dropIfEmpty(session);
    } else if (original.kept().tables().stream().allMatch(original.kept()::liesApart)) {
      KeptSchema.moveOut(session, kept);
    }
  }
}
