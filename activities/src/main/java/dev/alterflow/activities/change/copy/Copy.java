package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.check.UnloggedWrites;
import dev.alterflow.activities.mysql.key.Key;
import java.time.Instant;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt's hold on a copy: its fence, its tables and its checkpoint. */
final class Copy {
  private final Fence fence;
  private final CopyTables tables;
  private final ProgressMeter meter;
  private final long epoch;
  private volatile Checkpoint checkpoint;

  Copy(Fence fence, CopyTables tables, Checkpoint checkpoint) {
    this.fence = fence;
    this.tables = tables;
    this.checkpoint = checkpoint;
    meter = new ProgressMeter(tables.rowsEstimated());
    epoch = fence.epoch();
    supervisor().report(this::status);
  }

  Supervisor supervisor() {
    return tables.context().supervisor();
  }

  Target target() {
    return tables.context().target();
  }

  Fence fence() {
    return fence;
  }

  CopyTables tables() {
    return tables;
  }

  /** Always true of the shadow, and so safe to store at any moment. */
  Checkpoint checkpoint() {
    return checkpoint;
  }

  void advance(@Nullable Key frontier, long moreRows) {
    checkpoint = checkpoint.advanced(frontier, moreRows);
  }

  void synced(LogPosition position, Collection<Key> deferred) {
    checkpoint = checkpoint.synced(position, deferred);
  }

  /** Fails if the server may have applied writes to the table that the binary log does not show. */
  void requireWritesLogged(TargetSession session) {
    checkpoint =
        checkpoint.withLogging(
            UnloggedWrites.requireNone(session, tables.source().name(), checkpoint.logging()));
  }

  /** Stores the checkpoint. Once that has committed, all that was in the log before is visible. */
  void save() {
    fence.recordCheckpoint(checkpoint);
  }

  /** Runs the work with a log reader and workers, and keeps what it did even if it is stopped. */
  void withApplier(Consumer<Applier> work) {
    requireWritesLogged(fence.session());
    try (Applier applier = new Applier(this)) {
      work.accept(applier);
    } catch (Stopped e) {
      saveAndReport();
      throw e;
    }
    saveAndReport();
  }

  private void saveAndReport() {
    save();
    supervisor().report(this::status);
  }

  private Supervisor.CopyStatus status() {
    Checkpoint now = checkpoint;
    return new Supervisor.CopyStatus(
        epoch, now, meter.read(Instant.now(), now.rows(), now.phase() != Phase.BACKFILL));
  }
}
