package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.shadow.ForeignKeyDdl;
import dev.alterflow.activities.change.shadow.TriggerDdl;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.api.WaitCode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Ends a cut-over that was stopped at any statement. It goes by the catalog alone, so it can itself
 * be stopped and run again. Behind a whole guard, or after the rename, it finishes the swap.
 * Otherwise it leaves the application's tables as they were before the cut-over.
 */
final class SwapRecovery {
  private final CopyTables tables;
  private final TargetSession session;
  private final Supervisor supervisor;
  private final Handover handover;
  private final TableName source;

  SwapRecovery(CopyTables tables, TargetSession session) {
    this.tables = tables;
    this.session = session;
    supervisor = tables.context().supervisor();
    handover = new Handover(tables);
    source = tables.source().name();
  }

  /** Throws {@link Stopped} if it has to wait for a lock. */
  void run() {
    if (handover.isSwapped(session)) {
      settleKeys();
    } else if (handover.mustGoOn(session)) {
      hold("finish-swap", handover.statements(session), source, handover.shadow(session));
    } else {
      undo();
    }
  }

  private void settleKeys() {
    if (!tables.isStandalone()) {
      TableName old = handover.old(session);
      hold(
          "settle-keys",
          new ShadowKeys(tables).unsettled(session, old),
          tables.result().name(),
          old);
    }
  }

  /** The children need the bridge, and the shadow's keys are harmless only while it stands. */
  private void undo() {
    StatementBatch guard = new StatementBatch();
    handover.guard(session).forEach(name -> TriggerDdl.drop(guard, source, name));
    hold("remove-guard", guard, List.of(source));
    Bridge bridge = new Bridge(tables);
    TableName live = bridge.source(session);
    waitFor(new Children(tables, live).moveBack(session));
    StatementBatch batch = new StatementBatch();
    TableName shadow = tables.shadow();
    if (!tables.isStandalone()) {
      ForeignKeyDdl.drop(batch, shadow, ForeignKeyDdl.names(session, shadow));
      // A trigger that a rehearsal has left would fire for copied rows.
      TriggerDdl.names(session, shadow, tables.shadowMark())
          .forEach(name -> TriggerDdl.drop(batch, shadow, name));
    }
    boolean altersShadow = !batch.isEmpty();
    bridge.drop(batch, session);
    if (altersShadow) {
      hold("remove-bridge", batch, live, shadow);
    } else {
      hold("remove-bridge", batch, List.of(live));
    }
  }

  /**
   * Runs statements that change the foreign keys of the two tables, which locks their relatives.
   */
  private void hold(String point, StatementBatch batch, TableName live, TableName working) {
    if (batch.isEmpty()) {
      return;
    }
    hold(
        point,
        batch,
        Stream.concat(Stream.of(live, working), tables.relatives().stream())
            .filter(table -> Catalog.exists(session, table))
            .toList());
  }

  private void hold(String point, StatementBatch batch, List<TableName> locked) {
    if (!batch.isEmpty()) {
      waitFor(new ShortLock(tables.context(), session, locked).run(point, batch));
      supervisor.stopWaitingFor(Set.of(WaitCode.METADATA_LOCK));
    }
  }

  private void waitFor(Optional<String> obstacle) {
    if (obstacle.isPresent()) {
      supervisor.checkStop();
      supervisor.waitFor(
          WaitCode.METADATA_LOCK,
          obstacle.get() + ", and the copy must take its triggers and keys off it");
      throw new Stopped("a metadata lock");
    }
  }
}
