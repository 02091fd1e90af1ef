package dev.alterflow.activities.jobs.rollout;

import static dev.alterflow.api.MemberState.CANCELLED;
import static dev.alterflow.api.MemberState.DONE;
import static dev.alterflow.api.MemberState.FAILED;
import static dev.alterflow.api.MemberState.PAUSED;
import static dev.alterflow.api.MemberState.READY;
import static dev.alterflow.api.MemberState.RUNNING;
import static dev.alterflow.api.MemberState.WAITING;

import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.InboxTable;
import dev.alterflow.activities.jobs.store.MemberJob;
import dev.alterflow.activities.jobs.store.MemberTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenRollout;
import dev.alterflow.activities.jobs.store.RolloutTable;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutState;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an operator does to a rollout. Each action commits first, as a flag and as entries in the
 * inbox, so it reaches every member through any crash.
 */
final class RolloutControls {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutControls.class);
  private static final Set<MemberState> ACTIVE = Set.of(RUNNING, PAUSED, READY);

  private final MetadataStore store;
  private final Coordinator coordinator;
  private final Workflows workflows;

  RolloutControls(MetadataStore store, Coordinator coordinator, Workflows workflows) {
    this.store = store;
    this.coordinator = coordinator;
    this.workflows = workflows;
  }

  void act(long id, RolloutAction action, String actor) {
    change(
        id,
        (session, rollout) -> {
          requireAllowed(rollout, action);
          switch (action) {
            case PAUSE -> {
              rollout.pause(null);
              stopJobs(session, rollout, JobAction.PAUSE, actor);
            }
            case CANCEL -> {
              rollout.cancel();
              stopJobs(session, rollout, JobAction.CANCEL, actor);
            }
            case RESUME -> resume(session, rollout, actor);
            case RETRY -> {
              rollout.setActedBy(actor);
              MemberTable.requestCutOver(session, id, Set.of(FAILED), false);
              MemberTable.moveAll(session, rollout, FAILED, WAITING);
              resume(session, rollout, actor);
            }
            case CUT_OVER -> {
              rollout.setActedBy(actor);
              // Members still wait only if the ready ones wait for a window, which this overrides.
              MemberTable.requestCutOver(session, id, Set.of(READY, WAITING), true);
              InboxTable.addAll(session, id, Set.of(READY), JobAction.CUT_OVER, actor);
              MemberTable.moveAll(session, rollout, READY, RUNNING);
            }
          }
        });
    LOG.info("{} asked for the {} of rollout {}", actor, action.path(), id);
  }

  void revert(long id, JobOptions options, boolean manualCutOver, String actor) {
    store.read(
        "list",
        session -> requireAnyRevertible(session, requireAtRest(RolloutTable.get(session, id))));
    change(
        id,
        (session, rollout) -> {
          requireAtRest(rollout);
          rollout.revert(options, manualCutOver);
          rollout.setActedBy(actor);
          MemberTable.requestCutOver(session, id, EnumSet.allOf(MemberState.class), false);
          MemberTable.moveAll(session, rollout, FAILED, WAITING);
          MemberTable.moveAll(session, rollout, CANCELLED, WAITING);
          MemberTable.moveUnsubmitted(session, rollout, WAITING, CANCELLED);
          MemberTable.moveAll(session, rollout, DONE, WAITING);
        });
    LOG.info("{} asked for the revert of rollout {}", actor, id);
  }

  private void change(long id, BiConsumer<MetadataSession, OpenRollout> change) {
    store.write(
        "update",
        session -> {
          OpenRollout rollout = RolloutTable.lock(session, id);
          change.accept(session, rollout);
          coordinator.step(session, rollout);
          InboxTable.expectWakeUp(session, id);
          session.afterCommit(() -> workflows.wake(rollout.ref()));
        });
  }

  /** The release waits for jobs that are just being added, so that the action reaches those too. */
  private static void stopJobs(
      MetadataSession session, OpenRollout rollout, JobAction action, String actor) {
    MemberTable.release(session, rollout, rollout.targets());
    InboxTable.addAll(session, rollout.id(), ACTIVE, action, actor);
  }

  private static void resume(MetadataSession session, OpenRollout rollout, String actor) {
    rollout.resume();
    InboxTable.addAll(session, rollout.id(), ACTIVE, JobAction.RESUME, actor);
  }

  private static void requireAllowed(OpenRollout rollout, RolloutAction action) {
    RolloutState state = rollout.state();
    if (rollout.cancelRequested() && !state.isFinal() && action != RolloutAction.CANCEL) {
      throw refusal(rollout, action.path(), "it is being cancelled");
    }
    boolean allowed =
        switch (action) {
          case PAUSE, CANCEL -> !state.isFinal();
          case RESUME -> state == RolloutState.PAUSED;
          case RETRY -> !rollout.cancelRequested();
          case CUT_OVER -> state == RolloutState.READY;
        };
    if (!allowed) {
      throw refusal(rollout, action.path(), "it is " + state.wireName());
    }
    if (action == RolloutAction.RETRY && rollout.count(FAILED) == 0) {
      throw refusal(rollout, action.path(), "no member has failed");
    }
  }

  private static OpenRollout requireAtRest(OpenRollout rollout) {
    if (rollout.count(RUNNING, PAUSED, READY) > 0 || rollout.state() == RolloutState.RUNNING) {
      throw refusal(
          rollout,
          "revert",
          "some of its members are unfinished. Wait for them, or cancel it first");
    }
    return rollout;
  }

  /** Returns a member that can be reverted. Without one, a revert would only mark all as failed. */
  private static Rollout.Member requireAnyRevertible(MetadataSession session, OpenRollout rollout) {
    String cause = "no member has a change in place";
    for (Rollout.Member member :
        MemberTable.list(session, rollout.id(), Set.of(WAITING, DONE, FAILED, CANCELLED))) {
      MemberJobs jobs = MemberJobs.read(session, member.submissionId());
      if (!jobs.inEffect().isEmpty()) {
        Optional<MemberJob> obstacle = jobs.irreversible();
        if (obstacle.isEmpty()) {
          return member;
        }
        cause = "no member can be reverted as a whole. " + MemberStarter.whyFinal(obstacle.get());
      }
    }
    throw new AlterflowException(
        ErrorCode.NOT_REVERTIBLE, "Cannot revert rollout " + rollout.id() + ": " + cause);
  }

  private static AlterflowException refusal(OpenRollout rollout, String action, String cause) {
    return new AlterflowException(
        ErrorCode.ILLEGAL_STATE, "Cannot " + action + " rollout " + rollout.id() + ": " + cause);
  }
}
