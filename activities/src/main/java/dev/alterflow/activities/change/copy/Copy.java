package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.workflows.Outcome;
import java.time.Instant;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One attempt's hold on a copy: its fence, its tables and its checkpoint. */
final class Copy {
  private final Attempt attempt;
  private final Fence fence;
  private final CopyTables tables;
  private volatile Checkpoint checkpoint;

  Copy(Attempt attempt, Fence fence, CopyTables tables, Checkpoint checkpoint) {
    this.attempt = attempt;
    this.fence = fence;
    this.tables = tables;
    this.checkpoint = checkpoint;
    ProgressMeter meter = new ProgressMeter(attempt.plan().rowsEstimated());
    long epoch = fence.epoch();
    attempt.mirrorFrom(
        () -> {
          Checkpoint now = this.checkpoint;
          return new Attempt.Mirror(
              epoch, now, meter.read(Instant.now(), now.rows(), now.phase() != Phase.BACKFILL));
        });
  }

  Attempt attempt() {
    return attempt;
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

  /** Stores the checkpoint, which is also the barrier. */
  void save() {
    fence.recordCheckpoint(checkpoint);
  }

  /** Runs the work with a log reader and workers, and keeps what it did even if it is stopped. */
  Outcome inRounds(Function<Applier, Outcome> work) {
    Outcome outcome;
    try (Applier rounds = new Applier(this)) {
      outcome = work.apply(rounds);
    } catch (Stopped e) {
      keep();
      throw e;
    }
    if (outcome.kind() != Outcome.Kind.APPLIED) {
      keep();
    }
    return outcome;
  }

  private void keep() {
    save();
    attempt.mirror();
  }
}
