package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.binlog.PositionLostException;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WarningCode;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  /** A copy that loses its place in the log this often would probably do so for ever. */
  private static final int MAX_RESTARTS = 3;

  private static final int KEY_DOES_NOT_EXIST = 1176;

  /** What a query gets if one of its tables was dropped or altered. */
  private static final Set<Integer> MISSING_OBJECT =
      Set.of(
          MySqlException.NO_SUCH_TABLE,
          MySqlException.UNKNOWN_DATABASE,
          MySqlException.UNKNOWN_COLUMN,
          KEY_DOES_NOT_EXIST);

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
          Checkpoint stored = stored(fence);
          if (stored == null || stored.phase() == Phase.PREPARE) {
            fence.killWorkers();
            tables.working().dropMirrors(fence.session());
            LogPosition start = BinaryLog.end(fence.session());
            // Once this has committed, all that lies before the start is visible to readers.
            fence.recordCheckpoint(stored);
            requireLogged(start, BinaryLog.end(fence.session()));
            int restarts = stored == null ? 0 : stored.restarts();
            Checkpoint first = tables.prepare(fence, start).withRestarts(restarts);
            MirrorState mirrors = Cascades.prepare(fence.session(), tables, start);
            new Copy(fence, tables, first.withMirrors(mirrors)).save();
          }
        });
  }

  public Optional<Applied> backfill() {
    return inPhase(
        Phase.BACKFILL,
        copy -> copy.withChunks((applier, chunks) -> new Backfill(copy, applier, chunks).run()));
  }

  public Optional<Applied> buildIndexes() {
    return inPhase(Phase.BUILD, ShadowCopy::build);
  }

  public Optional<Applied> verify() {
    return inPhase(
        Phase.VERIFY,
        copy ->
            copy.withChunks((applier, chunks) -> new Verification(copy, applier, chunks).run()));
  }

  /** Catches up once with the application's writes. */
  public Optional<Applied> follow() {
    return inPhase(
        Phase.FOLLOW,
        copy -> {
          if (!supervisor.cutOverRequested()) {
            copy.noteLongWait();
          }
          copy.withApplier(ShadowCopy::catchUp);
        });
  }

  /** Removes the triggers of a cut-over that has stopped. Every step begins with that. */
  public Optional<Applied> removeBridge() {
    return fenced(
        fence -> {
          Checkpoint stored = stored(fence);
          if (stored != null && stored.trust() != null) {
            Copy copy = new Copy(fence, tables, stored);
            copy.noteLongWait();
            copy.save();
          }
        });
  }

  public Optional<Applied> cutOver() {
    return inPhase(
        Phase.FOLLOW,
        copy -> {
          copy.verifyAgainIfInDoubt();
          copy.withApplier(applier -> new CutOver(copy, applier).run());
        });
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

  private static void build(Copy copy) {
    if (copy.checkpoint().builds().isEmpty()) {
      copy.enter(Phase.VERIFY);
      copy.save();
    } else {
      copy.withChunks((applier, chunks) -> new IndexBuild(copy, applier, chunks).run());
    }
  }

  private Optional<Applied> inPhase(Phase phase, Consumer<Copy> work) {
    return fenced(
        fence -> {
          Checkpoint checkpoint = stored(fence);
          if (checkpoint == null) {
            warnOfRestart(
                "its checkpoint is gone: the schema "
                    + Target.CONTROL_SCHEMA
                    + " was dropped or emptied, or has not reached this server");
            throw new Stopped.CopyBehind();
          }
          if (checkpoint.phase().compareTo(phase) < 0) {
            throw new Stopped.CopyBehind(); // As on a promoted replica.
          }
          if (checkpoint.phase().step() == phase) {
            resume(fence, checkpoint, work);
          }
        });
  }

  private void resume(Fence fence, Checkpoint checkpoint, Consumer<Copy> work) {
    try {
      fence.shutOutWorkers();
      if (BinaryLog.isAvailable(fence.session(), checkpoint.position())) {
        Copy copy = new Copy(fence, tables, checkpoint);
        copy.requireMarkedLog();
        work.accept(copy);
        return;
      }
    } catch (PositionLostException e) {
      fence.killWorkers();
    } catch (MySqlException e) {
      throw MISSING_OBJECT.contains(e.errno()) ? explain(fence.session(), e) : e;
    }
    throw restart(fence, checkpoint);
  }

  /** Finds out which table was changed, when a query met that before the log reader did. */
  private RuntimeException explain(TargetSession session, MySqlException error) {
    if (ControlRow.read(session, context.mark()).checkpoint() == null) {
      return new Stopped("a new start, as its checkpoint is gone");
    }
    if (tables.sourceAsPlanned(session).isEmpty()) {
      return tables.outsideChange();
    }
    boolean dropped = !Catalog.exists(session, tables.shadow());
    return tables.workingTableChanged(
        dropped
            ? "the working table " + tables.shadow() + " was dropped or renamed outside Alterflow"
            : "a working table was changed outside Alterflow (" + error.getMessage() + ")");
  }

  private Stopped restart(Fence fence, Checkpoint lost) {
    // A cut-over may have built its bridge, and the job may now wait long for a slot or an
    // operator.
    tables.detach(fence.session());
    tables.requireRestartable();
    warnOfRestart("its position in the binary log is purged or on another server");
    int restarts = lost.restarts() + 1;
    if (restarts >= MAX_RESTARTS) {
      supervisor.pause(
          Problem.of(
              ErrorCode.UNSUPPORTED_SERVER,
              ("The copy of %s has lost its position in the binary log %d times, as the log was"
                      + " purged or the server replaced. Keep the log for longer (`alterflow target"
                      + " check %s` shows the setting), then resume the job")
                  .formatted(tables.source().name(), restarts, context.target().name())));
    }
    fence.recordCheckpoint(lost.at(Phase.PREPARE).withRestarts(restarts % MAX_RESTARTS));
    return new Stopped.CopyBehind();
  }

  private void warnOfRestart(String cause) {
    supervisor.warn(WarningCode.COPY_RESTARTED, "The copy started again, as " + cause);
  }

  private static @Nullable Checkpoint stored(Fence fence) {
    String json = fence.found().checkpoint();
    return json == null ? null : Json.read(json, Checkpoint.class);
  }

  private Optional<Applied> fenced(Consumer<Fence> work) {
    try (Fence fence = Fence.take(context, context.target().connect())) {
      OwnWrites.markSession(fence.session());
      boolean sentBack = verifyAgainAfterCascades(fence);
      tables.detach(fence.session());
      if (tables.verdict(fence) != Verdict.APPLIED) {
        if (sentBack) {
          throw new Stopped.CopyBehind();
        }
        work.accept(fence);
        if (tables.verdict(fence) != Verdict.APPLIED) {
          return Optional.empty();
        }
        tables.detach(fence.session());
      }
      supervisor.between("tidy", () -> tables.tidy(fence.session(), true));
      return Optional.of(tables.describe(fence.session()));
    }
  }

  /**
   * A swap that is cut short can leave a new foreign key on the shadow. Its cascades change rows
   * that stay as they are in the source, and hide them from the check for orphans.
   */
  private boolean verifyAgainAfterCascades(Fence fence) {
    Checkpoint checkpoint = stored(fence);
    if (checkpoint == null || !new ShadowKeys(tables).newKeyMayHaveCascaded(fence.session())) {
      return false;
    }
    fence.recordCheckpoint(checkpoint.at(Phase.VERIFY));
    return true;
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
