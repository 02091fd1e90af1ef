package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.PreparedTransactions;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Instant;
import java.util.List;

/** The copy that makes an ALTER: its shadow is a new, empty table. */
public final class ForwardCopy extends CopyTables {
  private final Plan.Copy plan;
  private final Supervisor supervisor;

  public ForwardCopy(ChangeContext context, Plan.Copy plan) {
    super(context, plan, plan.sideSchemas());
    this.plan = plan;
    supervisor = context.supervisor();
  }

  @Override
  TableName shadow() {
    return working().shadow();
  }

  @Override
  String shadowMark() {
    return context().mark();
  }

  @Override
  OwnWrites ownWrites(LogPosition markedFrom) {
    return new OwnWrites(
        shadowMark(), List.of(shadow()), markedFrom, null, this::workingTableChanged);
  }

  @Override
  AlterflowException workingTableChanged(String cause) {
    return new AlterflowException(
        ErrorCode.OUTSIDE_CHANGE,
        ("Cannot finish the copy of %s: %s. Your table is unchanged. Submit the change again, and"
                + " leave its working tables alone; cancelling a job frees their space")
            .formatted(source().name(), cause));
  }

  @Override
  void requireRepairable(String row) {
    // The source has all that the shadow needs.
  }

  @Override
  Instant shadowSince() {
    return context().startedAt();
  }

  @Override
  Checkpoint prepare(Fence fence, LogPosition now) {
    TargetSession session = fence.session();
    // The job may have waited for a slot for days.
    // From here on the log reader would see a trigger being replaced.
    if (sourceAsPlanned(session).isEmpty()
        || !TriggerDefinition.readAll(session, source().name()).equals(attachments().triggers())) {
      tidy(session, false);
      throw new Stopped.PlanOutdated();
    }
    supervisor.reach("before-shadow");
    List<String> builds;
    // Dropping the shadow of a copy that starts again may take long.
    try (Watchdog watchdog =
        Watchdog.watch(
            context().target(), session, Watchdog.Limits.LOCK_WAITS, supervisor::shouldStop)) {
      builds =
          ShadowTable.create(
              session, working(), context().statement(), source(), result(), plan.replicaSafe());
    }
    supervisor.reach("after-shadow");
    PreparedTransactions.await(session, supervisor);
    return Checkpoint.start(Phase.BACKFILL, now, 0, builds);
  }

  @Override
  RowMapping mapping(TargetSession session) {
    return RowMapping.forward(
        session,
        source(),
        result().at(shadow()),
        alteration(),
        context().statement().session(),
        context().startedAt());
  }

  @Override
  boolean refusesRounding() {
    return false;
  }

  @Override
  boolean carriesAutoIncrement() {
    return !alteration().setsAutoIncrement() && super.carriesAutoIncrement();
  }

  @Override
  void requireShadowAsPlanned(TargetSession session) {
    ShadowTable.requireAsPlanned(session, working(), result());
  }

  @Override
  void requireRestartable() {
    // The source has all that the shadow needs.
  }
}
