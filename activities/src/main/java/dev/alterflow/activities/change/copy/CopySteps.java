package dev.alterflow.activities.change.copy;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.Fingerprint.Verdict;
import dev.alterflow.activities.change.copy.Checkpoint.Phase;
import dev.alterflow.activities.change.plan.RevertPlan;
import dev.alterflow.activities.change.shadow.IndexBuilds;
import dev.alterflow.activities.change.shadow.ShadowTable;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.PositionLostException;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.api.Json;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The steps of a shadow copy. Each starts from the checkpoint on the target and from nothing else,
 * so any node can take any of them over, and one that comes late finds nothing to do.
 */
public final class CopySteps {
  private static final String COPY_RESTARTED = "COPY_RESTARTED";

  /** A catch-up while ready must not hold a worker. */
  private static final Duration FOLLOW_LIMIT = Duration.ofSeconds(2);

  private CopySteps() {}

  public static Outcome prepare(Attempt attempt) {
    return fenced(
        attempt,
        (fence, tables) ->
            fence.found().checkpoint() != null
                ? Outcome.of(Kind.DONE)
                : Preparation.prepare(attempt, fence, tables));
  }

  public static Outcome backfill(Attempt attempt) {
    return inPhase(
        attempt, Phase.BACKFILL, copy -> copy.inRounds(rounds -> new Backfill(copy, rounds).run()));
  }

  public static Outcome buildIndexes(Attempt attempt) {
    return inPhase(attempt, Phase.BUILD, CopySteps::build);
  }

  public static Outcome verify(Attempt attempt) {
    return inPhase(
        attempt,
        Phase.VERIFY,
        copy -> copy.inRounds(rounds -> new Verification(copy, rounds).run()));
  }

  public static Outcome follow(Attempt attempt) {
    return inPhase(attempt, Phase.FOLLOW, copy -> copy.inRounds(CopySteps::follow));
  }

  public static Outcome cutOver(Attempt attempt) {
    return inPhase(
        attempt, Phase.FOLLOW, copy -> copy.inRounds(rounds -> new CutOver(copy, rounds).run()));
  }

  private static Outcome follow(Applier rounds) {
    if (rounds.throttled()) {
      return Outcome.of(Kind.DONE);
    }
    while (!rounds.catchUp(FOLLOW_LIMIT)) {
      if (rounds.canResume()) {
        return Outcome.again(Duration.ZERO, "catching up");
      }
    }
    return Outcome.of(Kind.DONE);
  }

  /** Nothing is synced meanwhile: the changes wait in the binary log. */
  private static Outcome build(Copy copy) {
    Attempt attempt = copy.attempt();
    TargetSession session = copy.fence().session();
    WorkingTables working = copy.tables().working();
    IndexBuilds.widenSortBuffer(session, copy.checkpoint().rows());
    attempt.stopWaitingAfter(Duration.ofSeconds(2));
    for (String build : ShadowTable.remaining(session, working, copy.checkpoint().builds())) {
      try (Watchdog watchdog =
          Watchdog.watch(attempt.target(), session, Watchdog.Limits.NONE, attempt::toldToStop)) {
        attempt.between(
            "statement",
            () ->
                session.executeAs(attempt.statement().session(), working.shadow().schema(), build));
      } catch (MySqlException e) {
        attempt.checkStop();
        throw e;
      }
    }
    copy.advance(null, 0);
    copy.save();
    return Outcome.of(Kind.DONE);
  }

  private static Outcome inPhase(Attempt attempt, Phase phase, Function<Copy, Outcome> work) {
    return fenced(
        attempt,
        (fence, tables) -> {
          String stored = fence.found().checkpoint();
          if (stored == null) {
            return startAgain(attempt, fence, "its checkpoint is not on this server");
          }
          Checkpoint checkpoint = Json.read(stored, Checkpoint.class);
          int order = checkpoint.phase().compareTo(phase);
          if (order != 0) {
            // A promoted replica may be at an earlier phase than the workflow.
            return Outcome.of(order > 0 ? Kind.DONE : Kind.COPY);
          }
          fence.shutOutWorkers();
          try {
            if (BinaryLog.isAvailable(fence.session(), checkpoint.position())) {
              return work.apply(new Copy(attempt, fence, tables, checkpoint));
            }
          } catch (PositionLostException e) {
            fence.killWorkers();
          } catch (MySqlException e) {
            if (e.errno() == MySqlException.NO_SUCH_TABLE
                || e.errno() == MySqlException.UNKNOWN_COLUMN) {
              throw tables.outsideChange(); // A query met the change before the log reader did.
            }
            throw e;
          }
          return startAgain(
              attempt, fence, "its position in the binary log is purged or on another server");
        });
  }

  private static Outcome startAgain(Attempt attempt, Fence fence, String cause) {
    if (attempt.isRevert()) {
      throw RevertPlan.logIsGone(attempt.original());
    }
    attempt.warn(COPY_RESTARTED, "The copy started again, as " + cause);
    fence.recordCheckpoint(null);
    return Outcome.of(Kind.COPY);
  }

  private static Outcome fenced(Attempt attempt, BiFunction<Fence, CopyTables, Outcome> work) {
    if (attempt.job().method() != Method.COPY) {
      return Outcome.of(Kind.PLAN_AGAIN); // An earlier run gave way, and its outcome was lost.
    }
    try (Fence fence = Fence.take(attempt, attempt.target().connect())) {
      CopyTables tables = new CopyTables(attempt);
      Outcome outcome =
          tables.verdict(fence) == Verdict.APPLIED
              ? Outcome.of(Kind.APPLIED)
              : work.apply(fence, tables);
      if (outcome.kind() == Kind.APPLIED) {
        attempt.between("tidy", () -> tables.tidy(fence.session(), true));
      }
      return outcome;
    }
  }
}
