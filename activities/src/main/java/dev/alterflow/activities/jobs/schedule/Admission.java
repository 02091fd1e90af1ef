package dev.alterflow.activities.jobs.schedule;

import dev.alterflow.activities.change.plan.Planner;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.QueueTable;
import dev.alterflow.activities.jobs.store.Slot;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.api.JobState;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.WaitCode;
import dev.alterflow.workflows.Decision;
import dev.alterflow.workflows.Decision.Kind;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides, without waiting and from the job's row alone, whether a job may run a step. */
public final class Admission {
  private final MetadataStore store;
  private final Scheduler scheduler;
  private final Timings timings;

  public Admission(MetadataStore store, Scheduler scheduler, Timings timings) {
    this.store = store;
    this.scheduler = scheduler;
    this.timings = timings;
  }

  public Decision admit(JobRef ref, Step step, boolean cancel) {
    return store.transact(
        "admit",
        session -> {
          Optional<Switches> switches = TargetTable.lockFor(session, ref.id());
          Optional<OpenJob> found = JobTable.lock(session, ref);
          if (found.isEmpty()) {
            return new Decision(noStepLeft(step), HistoryTable.finalState(session, ref), null, "");
          }
          OpenJob job = found.get();
          if (cancel && job.state() != JobState.ROLLING_BACK) {
            job.cancel("temporal", "Its workflow was cancelled");
          }
          boolean heldSlot = job.slot() == Slot.HELD;
          Decision decision = decide(session, switches.orElseThrow(), job, step);
          job.answer(decision.kind() == Kind.WAIT);
          scheduler.save(session, job, false);
          if (heldSlot && job.slot() != Slot.HELD) {
            scheduler.grantSlots(session, job.request().target());
          }
          return decision;
        });
  }

  private Decision decide(MetadataSession session, Switches switches, OpenJob job, Step step) {
    if (job.isAt(Step.PUBLISH)) {
      return answer(job, noStepLeft(step));
    }
    if (job.state() == JobState.ROLLING_BACK) {
      job.setSlot(Slot.NONE);
      boolean hasWork = step == Step.ROLL_BACK && job.startedAt() != null;
      return answer(job, hasWork ? Kind.RUN : noStepLeft(step));
    }
    if (job.dueStep() == Step.REMOVE_BRIDGE) {
      return step == Step.REMOVE_BRIDGE ? answer(job, Kind.RUN) : notDue(job, step);
    }
    if (job.pauseRequested()) {
      job.setSlot(Slot.NONE);
      job.waiting().stop();
      job.moveTo(JobState.PAUSED);
      return waitFor(job, "paused");
    }
    if (switches.paused()) {
      job.waiting()
          .start(WaitCode.TARGET_PAUSED, "Target " + job.request().target() + " is paused");
      return waitFor(job, "the target is paused");
    }
    if (job.startedAt() == null) {
      List<Long> blockers = blockers(session, switches.mode(), job);
      if (!blockers.isEmpty()) {
        return waitFor(job, "earlier jobs " + blockers);
      }
      start(session, switches.mode(), job);
    }
    if (step == Step.PLAN && job.dueStep() == Step.APPLY) {
      Decision apply = run(session, job, Step.APPLY);
      return apply.kind() == Kind.RUN ? answer(job, Kind.SKIP_AND_APPLY) : apply;
    }
    return step == job.dueStep() ? run(session, job, step) : notDue(job, step);
  }

  private static Decision notDue(OpenJob job, Step step) {
    boolean onRoute =
        step == Step.PLAN || (job.route() != null && job.route().steps().contains(step));
    boolean passed = onRoute && step.compareTo(job.dueStep()) < 0;
    return answer(job, passed ? Kind.SKIP : Kind.START_OVER);
  }

  private static List<Long> blockers(MetadataSession session, SchedulingMode mode, OpenJob job) {
    if (mode == SchedulingMode.QUEUE) {
      long head = QueueTable.head(session, job.request().target(), job.lane()).orElse(job.id());
      if (head != job.id()) {
        return List.of(head);
      }
    }
    return Conflicts.blockers(session, job.id());
  }

  private void start(MetadataSession session, SchedulingMode mode, OpenJob job) {
    job.start();
    if (mode == SchedulingMode.QUEUE) {
      QueueTable.markStarted(session, job.id());
    }
    Duration queued = Duration.between(job.request().createdAt(), Instant.now());
    session.afterCommit(() -> timings.record(Timings.Kind.QUEUED, job.request().target(), queued));
    // Planning these needs no look at the server, so it saves an activity to do it here.
    if (job.lane() == JobQueue.GENERAL && job.request().revertOf() == null) {
      Planner.trivial(job.request().statement())
          .ifPresent(plan -> job.setPlan(plan, JobQueue.GENERAL));
    }
  }

  private Decision run(MetadataSession session, OpenJob job, Step step) {
    if (step == Step.PLAN) {
      return answer(job, Kind.RUN);
    }
    boolean heldForOperator =
        job.gate().heldForOperator() && (step == Step.FOLLOW || job.gate().destroysAtOnce());
    boolean heldForWindow = !heldForOperator && mustWaitForWindow(job, step);
    // The follow step shows a throttle or an outage beside the window, and ends that wait itself.
    boolean showsMore =
        step == Step.FOLLOW && job.waiting().isForWindow() && !job.waiting().isFor(WaitCode.WINDOW);
    if (heldForWindow && !showsMore) {
      job.waiting().startForWindow();
    } else if (!heldForWindow && job.waiting().isForWindow()) {
      job.waiting().stop();
    }
    if (step == Step.FOLLOW || heldForOperator || heldForWindow) {
      job.setSlot(Slot.NONE);
      job.moveTo(JobState.READY);
      return step == Step.FOLLOW
          ? answer(job, Kind.RUN)
          : waitFor(job, heldForWindow ? "its window" : "a manual cut-over");
    }
    if (step != Step.APPLY && step != Step.CUT_OVER && !takeSlot(session, job)) {
      job.moveTo(JobState.QUEUED);
      job.waiting()
          .start(
              WaitCode.FREE_SLOT,
              "All reorg slots of target " + job.request().target() + " are taken");
      return waitFor(job, "a free reorg slot");
    }
    if (job.waiting().isFor(WaitCode.FREE_SLOT)) {
      job.waiting().stop();
    }
    job.moveTo(JobState.RUNNING);
    if (step == Step.APPLY) {
      job.enter(step); // Saves a small job one commit.
    }
    return answer(job, Kind.RUN);
  }

  /**
   * An attempt that was cut off may have made its change, or half of it. So the step is let in once
   * more to find that out, and then stops by itself for the window.
   */
  private static boolean mustWaitForWindow(OpenJob job, Step step) {
    boolean changesTable = step == Step.APPLY || step == Step.REBUILD;
    boolean mayHaveRun = job.isAt(step) && !job.waiting().isForWindow();
    return (step == Step.FOLLOW || (changesTable && !mayHaveRun)) && job.gate().outsideWindow();
  }

  /** A slot that comes free goes to a waiting job at once, so a free one means that none waits. */
  private boolean takeSlot(MetadataSession session, OpenJob job) {
    if (job.slot() != Slot.HELD) {
      job.setSlot(
          scheduler.freeSlots(session, job.request().target()) > 0 ? Slot.HELD : Slot.WANTED);
    }
    return job.slot() == Slot.HELD;
  }

  private static Kind noStepLeft(Step step) {
    return step == Step.ROLL_BACK ? Kind.SKIP : Kind.STOP;
  }

  private static Decision answer(OpenJob job, Kind kind) {
    return new Decision(kind, job.state(), job.route(), "");
  }

  private static Decision waitFor(OpenJob job, String reason) {
    return new Decision(Kind.WAIT, job.state(), job.route(), reason);
  }
}
