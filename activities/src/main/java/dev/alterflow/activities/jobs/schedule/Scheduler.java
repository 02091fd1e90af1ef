package dev.alterflow.activities.jobs.schedule;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.InboxTable;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MemberRef;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.QueueTable;
import dev.alterflow.activities.jobs.store.Slot;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.SchedulingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wakes the jobs that can go on when another job ends or frees a slot. A job is "parked" while its
 * workflow sleeps until such a wake-up. Every method runs in a transaction that holds the target's
 * scheduling lock. Otherwise two jobs that end at once could each see the other as still blocking
 * their successor, and neither would wake it.
 */
public final class Scheduler {
  private final TargetSet targets;
  private final Workflows workflows;
  private final Notifier notifier;

  public Scheduler(TargetSet targets, Workflows workflows, Notifier notifier) {
    this.targets = targets;
    this.workflows = workflows;
    this.notifier = notifier;
  }

  /** Moves the job to history, and wakes the jobs that only it held up. */
  public void finish(
      MetadataSession session,
      Switches switches,
      OpenJob job,
      JobState state,
      @Nullable Long version) {
    String target = job.request().target();
    List<Held> claims = ClaimTable.of(session, List.of(job.id())).getOrDefault(job.id(), List.of());
    remove(session, switches, List.of(job), state, version);
    Set<Held> released = new HashSet<>(claims);
    if (state != JobState.DONE) {
      cancelDependents(session, switches, job, released);
    }
    if (job.slot() == Slot.HELD) {
      grantSlots(session, target);
    }
    if (switches.mode() == SchedulingMode.QUEUE) {

      wakeUnblocked(session, queueHeads(session, target));
    } else {
      wakeUnblocked(session, Conflicts.successors(session, job.id(), List.copyOf(released)));
    }
  }

  /** Saves the job and makes sure that its workflow looks at it again. */
  public void wake(MetadataSession session, OpenJob job) {
    save(session, job, true);
    session.afterCommit(() -> workflows.wake(job.request(), job.workflowStarted()));
  }

  /** Like {@link #wake}, and also stops the step that the job is in. */
  public void interrupt(MetadataSession session, OpenJob job) {
    // A step that still waits for a worker sees nothing by itself.
    job.expectAnswer();
    save(session, job, true);
    session.afterCommit(() -> workflows.interrupt(job.request(), job.workflowStarted()));
  }

  /**
   * Carries out a requested pause: at once if the job is waiting, else when its step has stopped.
   */
  public void pause(MetadataSession session, OpenJob job) {
    if (!job.parked()) {
      interrupt(session, job);
      return;
    }
    job.moveTo(JobState.PAUSED);
    job.waiting().stop();
    job.setSlot(Slot.NONE);
    save(session, job, false);
    grantSlots(session, job.request().target());
  }

  void save(MetadataSession session, OpenJob job, boolean woken) {
    // The reconciler repeats a wake-up that gets lost. A job that is not parked needs none.
    if (woken && job.parked()) {
      job.expectAnswer();
    }
    if (job.request().context().member() != null && job.settledStateChanged()) {
      wakeRollout(session, job.request());
    }
    JobTable.save(session, job);
    if (job.state().isSettled() || (job.parked() && !woken)) {
      session.afterCommit(() -> notifier.signal(job.id()));
    }
  }

  /** Gives the target's free slots to the earliest jobs that want one. */
  public void grantSlots(MetadataSession session, String target) {
    int free = freeSlots(session, target);
    if (free > 0) {
      for (OpenJob job :
          JobTable.lockAll(session, JobTable.withSlot(session, target, Slot.WANTED, free))) {
        job.setSlot(Slot.HELD);
        wake(session, job);
      }
    }
  }

  int freeSlots(MetadataSession session, String target) {
    int slots = targets.find(target).map(found -> found.settings().maxReorgJobs()).orElse(1);
    return slots - JobTable.withSlot(session, target, Slot.HELD, slots).size();
  }

  /** Wakes every parked job of the target that may be able to go on. */
  void wakeAll(MetadataSession session, String target, SchedulingMode mode) {
    List<Long> ids = JobTable.idsOf(session, target);
    Set<Long> heads = queueHeads(session, target);
    for (OpenJob job : JobTable.lockAll(session, unblocked(session, ids))) {
      boolean mayStart =
          mode == SchedulingMode.CONCURRENT || job.startedAt() != null || heads.contains(job.id());
      if (job.parked() && !job.pauseRequested() && mayStart) {
        wake(session, job);
      }
    }
  }

  private void wakeUnblocked(MetadataSession session, Collection<Long> candidates) {
    for (OpenJob job : JobTable.lockAll(session, unblocked(session, candidates))) {
      if (job.startedAt() == null && !job.mustStop()) {
        wake(session, job);
      }
    }
  }

  private static List<Long> unblocked(MetadataSession session, Collection<Long> ids) {
    Map<Long, List<Long>> blockers = Conflicts.blockers(session, ClaimTable.of(session, ids));
    return ids.stream().filter(id -> blockers.getOrDefault(id, List.of()).isEmpty()).toList();
  }

  /** Returns the first job of each of the target's queues, if it is in queue mode. */
  public static Set<Long> queueHeads(MetadataSession session, String target) {
    return Stream.of(JobQueue.values())
        .flatMap(lane -> QueueTable.head(session, target, lane).stream())
        .collect(toSet());
  }

  private void remove(
      MetadataSession session,
      Switches switches,
      List<OpenJob> jobs,
      JobState state,
      @Nullable Long version) {
    List<Long> ids = jobs.stream().map(OpenJob::id).toList();
    ClaimTable.remove(session, ids);
    HistoryTable.add(session, jobs, state, version);
    if (switches.mode() == SchedulingMode.QUEUE) {
      QueueTable.remove(session, ids);
    }
    session.afterCommit(() -> ids.forEach(notifier::signal));
    // The jobs are of one script, and so of one member.
    InboxTable.jobChanged(session, jobs.get(0).request());
    wakeRollout(session, jobs.get(0).request());
  }

  private void wakeRollout(MetadataSession session, JobRequest job) {
    MemberRef member = job.context().member();
    if (member != null) {
      session.afterCommit(() -> workflows.wake(member.rollout()));
    }
  }

  /**
   * Later jobs of the script that conflict with this one have not started, and now never will.
   * Their claims are added to the lost ones.
   */
  private void cancelDependents(
      MetadataSession session, Switches switches, OpenJob job, Set<Held> lost) {
    Problem error = job.error();
    if (error != null && error.is(ErrorCode.DEPENDENCY_FAILED)) {
      return; // The job that it depended on has cancelled all of them.
    }
    Map<Long, List<Held>> later =
        new TreeMap<>(ClaimTable.of(session, JobTable.laterInSubmission(session, job.request())));

    List<Long> dependents = new ArrayList<>();
    later.forEach(
        (id, held) -> {
          if (Conflicts.conflict(held, lost)) {
            dependents.add(id);
            lost.addAll(held);
          }
        });
    String why = "Not run: job " + job.id() + ", earlier in its script, did not succeed";
    List<OpenJob> withoutWorkflow = new ArrayList<>();
    for (OpenJob dependent : JobTable.lockAll(session, dependents)) {
      if (dependent.state() != JobState.ROLLING_BACK) {
        dependent.cancel(OpenJob.SYSTEM, why);
        dependent.setError(Problem.of(ErrorCode.DEPENDENCY_FAILED, why));
        if (dependent.workflowStarted()) {
          wake(session, dependent);
        } else {
          withoutWorkflow.add(dependent);
        }
      }
    }
    for (List<OpenJob> some : Lists.partition(withoutWorkflow, 1000)) {
      remove(session, switches, some, JobState.CANCELLED, null);
    }
  }
}
