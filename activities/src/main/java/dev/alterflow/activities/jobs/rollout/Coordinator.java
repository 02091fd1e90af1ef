package dev.alterflow.activities.jobs.rollout;

import static dev.alterflow.api.MemberState.CANCELLED;
import static dev.alterflow.api.MemberState.DONE;
import static dev.alterflow.api.MemberState.FAILED;
import static dev.alterflow.api.MemberState.PAUSED;
import static dev.alterflow.api.MemberState.READY;
import static dev.alterflow.api.MemberState.REVERTED;
import static dev.alterflow.api.MemberState.RUNNING;
import static dev.alterflow.api.MemberState.WAITING;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.store.InboxTable;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MemberJob;
import dev.alterflow.activities.jobs.store.MemberTable;
import dev.alterflow.activities.jobs.store.MemberTable.Member;
import dev.alterflow.activities.jobs.store.MemberTable.Status;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.OpenRollout;
import dev.alterflow.activities.jobs.store.ReadyMembers;
import dev.alterflow.activities.jobs.store.RolloutTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.Transitions;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.RolloutState;
import dev.alterflow.api.WaitCode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves a rollout on, in a transaction that holds its lock. It reads only the members that its
 * inbox names and the next ones to start, and otherwise only counts, so a large fleet costs it
 * little more than a small one.
 */
final class Coordinator {
  /** An action on a member's jobs holds its target's scheduling lock until the commit. */
  static final int MOST_ENTRIES = 32;

  /** What requests wait on for a rollout to leave the state running. */
  record Watched(long rolloutId) {}

  private final Controls controls;
  private final Notifier notifier;

  Coordinator(Controls controls, Notifier notifier) {
    this.controls = controls;
    this.notifier = notifier;
  }

  /** Works off some of the inbox, reserves members, and saves. Returns the entries that it took. */
  int step(MetadataSession session, OpenRollout rollout) {
    List<InboxTable.Entry> entries = InboxTable.take(session, rollout.id(), MOST_ENTRIES);
    for (InboxTable.Entry entry : entries) {
      MemberTable.lock(session, rollout.id(), entry.member())
          .filter(member -> !member.reserved() && member.submissionId() != null)
          .ifPresent(member -> look(session, rollout, member, entry));
    }
    // The rest of the inbox may hold a failure, or show that the counts are out of date.
    boolean upToDate = entries.size() < MOST_ENTRIES;
    Set<String> held = rollout.heldTargets().keySet();
    if (rollout.isStopped() || !held.isEmpty()) {
      MemberTable.release(session, rollout, rollout.isStopped() ? rollout.targets() : held);
    }
    if (rollout.cancelRequested() && rollout.count(WAITING) > 0) {
      MemberTable.moveAll(session, rollout, WAITING, CANCELLED);
    }
    int room = rollout.count(WAITING) == 0 ? 0 : room(session, rollout, held);
    if (upToDate && room > 0 && !rollout.isStopped()) {
      room -=
          MemberTable.reserve(
              session, rollout, Sets.difference(Set.copyOf(rollout.targets()), held), room);
    }
    RolloutState state =
        upToDate
            ? state(rollout, room > 0)
            : rollout.pauseRequested() ? RolloutState.PAUSED : RolloutState.RUNNING;
    if (state != rollout.state()) {
      session.afterCommit(() -> notifier.signal(new Watched(rollout.id())));
    }
    if (state.isFinal()) {
      rollout.setHeldTargets(Map.of());
    }
    rollout.moveTo(state);
    RolloutTable.save(session, rollout);
    return entries.size();
  }

  /** Gives the member its new state, and pauses the rollout if that is one failure too many. */
  static void record(MetadataSession session, OpenRollout rollout, Member member, Status status) {
    MemberTable.setStatus(session, rollout, member, status);
    // A revert is the way out of trouble, so it goes on with the members that can take it.
    boolean counts = status.state() == FAILED && member.state() != FAILED && !rollout.reverting();
    if (counts && rollout.countFailure() && !rollout.isStopped()) {
      rollout.pause(
          Problem.of(
              ErrorCode.TOO_MANY_FAILURES,
              ("Database %s on target %s has failed, which is one more than maxFailures allows."
                      + " Mend the cause and retry the rollout, or resume it to go on without the failed members")
                  .formatted(member.database(), member.target())));
      MemberTable.release(session, rollout, rollout.targets());
    }
  }

  private void look(
      MetadataSession session, OpenRollout rollout, Member member, InboxTable.Entry entry) {
    MemberJobs jobs = MemberJobs.read(session, member.submissionId());
    // A cut-over is a standing request, as a script's later statements become ready one by one.
    if (entry.action() != null && entry.action() != JobAction.CUT_OVER) {
      jobs =
          act(
              session,
              rollout,
              member,
              jobs,
              entry.action(),
              entry.actor(),
              job -> entry.action() != JobAction.RESUME || !mayHaveRun(job));
    }
    if (member.cutOverRequested()
        && !rollout.isStopped()
        && jobs.unfinished().stream().anyMatch(job -> job.state() == JobState.READY)) {
      // A copy that has given up on its lock waits for an operator, who must ask again.
      boolean askedAgain = entry.action() == JobAction.CUT_OVER;
      jobs =
          act(
              session,
              rollout,
              member,
              jobs,
              JobAction.CUT_OVER,
              rollout.actedBy(),
              job -> askedAgain || !job.waiting().isFor(WaitCode.LOCK_TIMEOUT));
    }
    if (!jobs.unfinished().isEmpty()) {
      record(session, rollout, member, jobs.whileUnfinished(session));
      return;
    }
    Status status = rollout.reverting() ? jobs.afterRevert() : jobs.afterScript();
    // An entry may be older than a retry or a refusal, and must then not undo those.
    if (member.state().isActive() || status.state() == REVERTED || status.state() == DONE) {
      record(session, rollout, member, status);
    }
  }

  /** Does the action to each wanted job that allows it, and returns the jobs as they are then. */
  private MemberJobs act(
      MetadataSession session,
      OpenRollout rollout,
      Member member,
      MemberJobs jobs,
      JobAction action,
      String actor,
      Predicate<OpenJob> wanted) {
    TargetTable.lock(session, member.target());
    for (MemberJob unfinished : jobs.unfinished()) {
      JobTable.lock(session, unfinished.id())
          .filter(job -> Transitions.allows(action, job.state(), job.pauseRequested()))
          .filter(wanted)
          .ifPresent(
              job -> controls.act(session, job, action, actor, "With rollout " + rollout.id()));
    }
    return MemberJobs.read(session, member.submissionId());
  }

  /** Resuming such a job runs its statement again, which someone must decide for that one job. */
  private static boolean mayHaveRun(OpenJob job) {
    Problem error = job.error();
    return error != null && error.is(ErrorCode.OUTCOME_UNKNOWN);
  }

  /**
   * Returns how many more members may start. One that waits for a manual cut-over has done its
   * part. One that waits for a window keeps its place, or all would take effect as that opens.
   */
  private static int room(MetadataSession session, OpenRollout rollout, Set<String> held) {
    // Targets' defaults may differ: some members can wait for a cut-over, others for a window.
    Map<String, Integer> prepared =
        rollout.manualCutOver() ? ReadyMembers.heldForOperator(session, rollout.id()) : Map.of();
    int active =
        rollout.count(RUNNING, PAUSED, READY)
            - MemberTable.count(session, rollout.id(), Set.of(RUNNING, PAUSED, READY), held)
            - sum(Maps.filterKeys(prepared, target -> !held.contains(target)));
    int succeeded = rollout.count(DONE, REVERTED) + sum(prepared);
    int room = rollout.concurrency() - active;
    if (rollout.reverting() || succeeded >= rollout.canaries()) {
      return room;
    }
    // A canary that failed has shown nothing. The next member takes its place once the rest end.
    int failed = active == 0 ? 0 : rollout.count(FAILED, CANCELLED);
    return Math.min(room, rollout.canaries() - succeeded - active - failed);
  }

  private static int sum(Map<String, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  private static RolloutState state(OpenRollout rollout, boolean hasRoom) {
    boolean ended = rollout.count(WAITING, RUNNING, PAUSED, READY) == 0;
    if (rollout.pauseRequested() && !(ended && rollout.count(FAILED) == 0)) {
      return RolloutState.PAUSED;
    }
    if (ended) {
      rollout.resume();
      boolean incomplete = rollout.count(FAILED, CANCELLED) > 0;
      if (rollout.cancelRequested() && incomplete) {
        return RolloutState.CANCELLED;
      }
      if (rollout.count(FAILED) > 0) {
        return RolloutState.FAILED;
      }
      return incomplete && !rollout.reverting() ? RolloutState.CANCELLED : RolloutState.DONE;
    }
    if (rollout.cancelRequested()
        || rollout.count(RUNNING) > 0
        || (hasRoom && rollout.count(WAITING) > 0)) {
      return RolloutState.RUNNING;
    }
    return rollout.count(PAUSED) > 0 ? RolloutState.PAUSED : RolloutState.READY;
  }
}
