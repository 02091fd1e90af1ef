package dev.alterflow.activities.change.copy;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.ProgressMeter;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.copy.Checkpoint.Recheck;
import dev.alterflow.activities.change.copy.Checkpoint.Trust;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.check.SqlLogBin;
import dev.alterflow.activities.mysql.check.UnloggedWrites;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A copy as one attempt sees it: its fence, its tables and its checkpoint. */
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

  /** Notes what the backfill has yet to copy. Nothing ends the phase. */
  void backfilled(List<KeyRange> uncopied, long moreRows) {
    checkpoint = checkpoint.backfilled(uncopied, moreRows);
  }

  void verified(Key upTo) {
    checkpoint = checkpoint.withFrontier(upTo);
  }

  void enter(Phase phase) {
    checkpoint = checkpoint.at(phase);
  }

  void synced(LogPosition position, Collection<Key> deferred) {
    checkpoint = checkpoint.synced(position, deferred);
  }

  void mirrored(MirrorState state) {
    checkpoint = checkpoint.withMirrors(state);
  }

  void endBackfillAt(Key lastKey) {
    checkpoint = checkpoint.withLastKey(lastKey);
  }

  /** Fails if the server may have applied writes to the table that the binary log does not show. */
  void requireWritesLogged(TargetSession session) {
    Trust trust = trust();
    UnloggedWrites.Baseline logging =
        UnloggedWrites.requireNone(session, tables.source().name(), trust.logging());
    checkpoint = checkpoint.withTrust(new Trust(trust.markedFrom(), trust.recheck(), logging));
  }

  /**
   * Makes sure that outside writes to the working tables can be told from ours from now on. That
   * was not so under Alterflow 0.1.0, and a promoted replica may have logged our writes without
   * their mark. What was verified until now then has to be verified again.
   */
  void requireMarkedLog() {
    LogPosition end = BinaryLog.end(fence.session());
    Trust trust = checkpoint.trust();
    // A revert insists on the marks even then, as only the log shows a change to a dropped column.
    if (trust == null
        || (tables instanceof ForwardCopy
            && !trust.markedFrom().serverUuid().equals(end.serverUuid()))) {
      boolean verified = checkpoint.phase().compareTo(Phase.VERIFY) >= 0;
      checkpoint =
          checkpoint.withTrust(new Trust(end, verified ? Recheck.DUE : Recheck.IF_UNLOGGED, null));
      save();
    }
  }

  /**
   * Sends the copy back to its verification if the log may have missed a write since. That happens
   * once for each request to cut over, or a busy server could keep the copy from ever swapping.
   */
  void verifyAgainIfInDoubt() {
    Recheck recheck = trust().recheck();
    Duration age = Duration.between(tables.context().startedAt(), Instant.now());
    if (recheck == Recheck.DUE
        || (recheck == Recheck.IF_UNLOGGED && SqlLogBin.mayHaveBeenSet(fence.session(), age))) {
      setRecheck(Recheck.BEGUN);
      checkpoint = checkpoint.at(Phase.VERIFY);
      if (checkpoint.mirrors() != null) {
        mirrored(checkpoint.mirrors().toFillAgain());
      }
      save();
      throw new Stopped.CopyBehind();
    }
  }

  /** Notes that the job is ready or paused, which may last days, so the last recheck goes stale. */
  void noteLongWait() {
    if (trust().recheck() == Recheck.BEGUN) {
      setRecheck(Recheck.IF_UNLOGGED);
    }
  }

  /**
   * Whether cascades may have changed rows before the mirrors existed, as between a swap and its
   * revert. Only the first verification can find those rows.
   */
  boolean hasUntracedCascades() {
    return tables instanceof ReverseCopy
        && checkpoint.mirrors() != null
        && !checkpoint.mirrors().again();
  }

  Trust trust() {
    return requireNonNull(checkpoint.trust());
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
      if (supervisor().toldToStop()) {
        noteLongWait();
      }
      saveAndReport();
      throw e;
    }
    saveAndReport();
  }

  /** Like {@link #withApplier}, for work that goes through the whole table. */
  void withChunks(BiConsumer<Applier, Chunks> work) {
    withApplier(
        applier -> {
          try (Chunks chunks = new Chunks(this)) {
            work.accept(applier, chunks);
          }
        });
  }

  private void setRecheck(Recheck recheck) {
    checkpoint = checkpoint.withTrust(new Trust(trust().markedFrom(), recheck, trust().logging()));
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
