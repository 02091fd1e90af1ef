package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.shadow.IndexBuilds;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.PositionLostException;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The steps of a shadow copy. Each starts from the checkpoint on the target and from nothing else,
 * so any node can take any of them over, and one that comes late finds nothing to do.
 *
 * <p>A step that returns is complete; one that cannot go on throws {@link Stopped}. Any of them may
 * find that an earlier attempt has swapped the tables, and then returns what that left.
 */
public final class ShadowCopy {
  /** A catch-up while ready must not hold a worker for long. */
  private static final Duration FOLLOW_LIMIT = Duration.ofSeconds(2);

  private final CopyTables tables;
  private final ChangeContext context;
  private final Supervisor supervisor;

  public ShadowCopy(CopyTables tables) {
    this.tables = tables;
    context = tables.context();
    supervisor = context.supervisor();
  }

  /** Makes the shadow, and takes the position in the binary log that the copy starts at. */
  public Optional<Applied> prepare() {
    return fenced(
        fence -> {
          if (fence.found().checkpoint() == null) {
            fence.killWorkers();
            LogPosition start = BinaryLog.end(fence.session());
            // Once this has committed, all that lies before the start is visible to readers.
            fence.recordCheckpoint(null);
            requireLogged(start, BinaryLog.end(fence.session()));
            new Copy(fence, tables, tables.prepare(fence, start)).save();
          }
        });
  }

  public Optional<Applied> backfill() {
    return inPhase(
        Phase.BACKFILL, copy -> copy.withApplier(applier -> new Backfill(copy, applier).run()));
  }

  public Optional<Applied> buildIndexes() {
    return inPhase(Phase.BUILD, this::build);
  }

  public Optional<Applied> verify() {
    return inPhase(
        Phase.VERIFY, copy -> copy.withApplier(applier -> new Verification(copy, applier).run()));
  }

  /** Catches up once with the application's writes. */
  public Optional<Applied> follow() {
    return inPhase(Phase.FOLLOW, copy -> copy.withApplier(ShadowCopy::catchUp));
  }

  public Optional<Applied> cutOver() {
    return inPhase(
        Phase.FOLLOW, copy -> copy.withApplier(applier -> new CutOver(copy, applier).run()));
  }

  private static void catchUp(Applier applier) {
    if (applier.throttled()) {
      return;
    }
    while (!applier.catchUp(FOLLOW_LIMIT)) {
      if (applier.canResume()) {
        throw new Stopped("catching up", Duration.ZERO);
      }
    }
  }

  /** Nothing is synced meanwhile: the changes wait in the binary log. */
  private void build(Copy copy) {
    TargetSession session = copy.fence().session();
    WorkingTables working = tables.working();
    IndexBuilds.widenSortBuffer(session, copy.checkpoint().rows());
    supervisor.stopWaitingAfter(Duration.ofSeconds(2));
    for (String build : ShadowTable.remaining(session, working, copy.checkpoint().builds())) {
      try (Watchdog watchdog =
          Watchdog.watch(context.target(), session, Watchdog.Limits.NONE, supervisor::toldToStop)) {
        supervisor.between(
            "statement",
            () ->
                session.executeAs(context.statement().session(), working.shadow().schema(), build));
      } catch (MySqlException e) {
        supervisor.checkStop();
        throw e;
      }
    }
    copy.advance(null, 0);
    copy.save();
  }

  private Optional<Applied> inPhase(Phase phase, Consumer<Copy> work) {
    return fenced(
        fence -> {
          String stored = fence.found().checkpoint();
          if (stored == null) {
            throw restart(fence, "its checkpoint is not on this server");
          }
          Checkpoint checkpoint = Json.read(stored, Checkpoint.class);
          if (checkpoint.phase().compareTo(phase) < 0) {
            throw new Stopped.CopyBehind(); // As on a promoted replica.
          }
          if (checkpoint.phase() == phase) {
            resume(fence, checkpoint, work);
          }
        });
  }

  private void resume(Fence fence, Checkpoint checkpoint, Consumer<Copy> work) {
    fence.shutOutWorkers();
    try {
      if (BinaryLog.isAvailable(fence.session(), checkpoint.position())) {
        work.accept(new Copy(fence, tables, checkpoint));
        return;
      }
    } catch (PositionLostException e) {
      fence.killWorkers();
    } catch (MySqlException e) {
      if (e.errno() == MySqlException.NO_SUCH_TABLE || e.errno() == MySqlException.UNKNOWN_COLUMN) {
        throw tables.outsideChange(); // A query met the change before the log reader did.
      }
      throw e;
    }
    throw restart(fence, "its position in the binary log is purged or on another server");
  }

  private Stopped restart(Fence fence, String cause) {
    tables.requireRestartable();
    supervisor.warn(WarningCode.COPY_RESTARTED, "The copy started again, as " + cause);
    fence.recordCheckpoint(null);
    return new Stopped.CopyBehind();
  }

  private Optional<Applied> fenced(Consumer<Fence> work) {
    try (Fence fence = Fence.take(context, context.target().connect())) {
      if (tables.verdict(fence) != Verdict.APPLIED) {
        work.accept(fence);
        if (tables.verdict(fence) != Verdict.APPLIED) {
          return Optional.empty();
        }
      }
      supervisor.between("tidy", () -> tables.tidy(fence.session(), true));
      return Optional.of(tables.describe(fence.session()));
    }
  }

  private void requireLogged(LogPosition before, LogPosition after) {
    if (before.file().equals(after.file()) && before.offset() == after.offset()) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "Cannot copy on target "
              + context.target().name()
              + ": Alterflow's writes do not reach the binary log. Check sql_log_bin, init_connect and the log's filters");
    }
  }
}
