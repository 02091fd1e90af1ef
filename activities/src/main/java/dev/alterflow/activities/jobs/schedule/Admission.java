package dev.alterflow.activities.jobs.schedule;

import dev.alterflow.activities.change.Method;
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
import dev.alterflow.api.WaitingFor;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Outcome.Kind;
import dev.alterflow.workflows.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The step {@code admit}: decides, without waiting, whether a job may go on. */
public final class Admission {
  static final String TARGET_PAUSED = "TARGET_PAUSED";
  private static final String FREE_SLOT = "FREE_SLOT";

  private final MetadataStore store;
  private final Scheduler scheduler;
  private final Timings timings;

  public Admission(MetadataStore store, Scheduler scheduler, Timings timings) {
    this.store = store;
    this.scheduler = scheduler;
    this.timings = timings;
  }

  public Outcome admit(long jobId, Step next, boolean cancel) {
    return store.transact(
        "admit",
        session -> {
          Optional<Switches> switches = TargetTable.lockFor(session, jobId);
          Optional<OpenJob> found = JobTable.lock(session, jobId);
          if (found.isEmpty()) {
            return finished(session, jobId);
          }
          OpenJob job = found.get();
          if (cancel && job.state() != JobState.ROLLING_BACK) {
            job.cancel("temporal", "Its workflow was cancelled");
          }
          boolean heldSlot = job.slot() == Slot.HELD;
          Outcome outcome = decide(session, switches.orElseThrow(), job, next);
          job.answer(outcome.kind() == Kind.PARKED);
          scheduler.save(session, job, false);
          if (heldSlot && job.slot() != Slot.HELD) {
            scheduler.grantSlots(session, job.request().target());
          }
          return outcome;
        });
  }

  /** The outcome of any step of a job that is no longer unfinished. */
  public static Outcome finished(MetadataSession session, long jobId) {
    // With no such job at all, the workflow is left over from a metadata schema that is gone.
    return Outcome.of(
        Kind.FINISHED,
        HistoryTable.find(session, jobId).map(job -> job.state().wireName()).orElse("unknown"));
  }

  private Outcome decide(MetadataSession session, Switches switches, OpenJob job, Step next) {
    if (next == Step.PUBLISH) {
      return Outcome.of(Kind.ADMITTED);
    }
    if (job.state() == JobState.ROLLING_BACK) {
      job.setSlot(Slot.NONE);
      return Outcome.of(job.startedAt() == null ? Kind.UNDONE : Kind.ABANDONED);
    }
    if (job.pauseRequested()) {
      job.setSlot(Slot.NONE);
      job.stopWaiting();
      job.moveTo(JobState.PAUSED);
      return Outcome.of(Kind.PARKED, "paused");
    }
    if (switches.paused()) {
      job.waitFor(TARGET_PAUSED, "Target " + job.request().target() + " is paused");
      return Outcome.of(Kind.PARKED, "the target is paused");
    }
    if (job.startedAt() == null) {
      List<Long> blockers = blockers(session, switches.mode(), job);
      if (!blockers.isEmpty()) {
        return Outcome.of(Kind.PARKED, "earlier jobs " + blockers);
      }
      start(session, switches.mode(), job);
    }
    return proceed(session, job, next);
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
    // Planning these needs no look at the server, so it saves a transaction to do it here.
    if (job.lane() == JobQueue.GENERAL && job.request().revertOf() == null) {
      Planner.trivial(job.request().statement())
          .ifPresent(
              plan -> {
                job.setPlan(plan, JobQueue.GENERAL);
                job.moveTo(JobState.RUNNING);
                job.enter(Step.APPLY);
              });
    }
  }

  private Outcome proceed(MetadataSession session, OpenJob job, Step next) {
    Method method = job.method();
    if (next == Step.CUT_OVER && !job.cutOverRequested()) {
      job.setSlot(Slot.NONE);
      job.moveTo(JobState.READY);
      return Outcome.of(Kind.READY);
    }
    boolean needsSlot =
        method != null && method.readsRows() && next != Step.PLAN && next != Step.CUT_OVER;
    if (needsSlot && !takeSlot(session, job)) {
      job.moveTo(JobState.QUEUED);
      job.waitFor(FREE_SLOT, "All reorg slots of target " + job.request().target() + " are taken");
      return Outcome.of(Kind.PARKED, "a free reorg slot");
    }
    WaitingFor waiting = job.waitingFor();
    if (waiting != null && waiting.code().equals(FREE_SLOT)) {
      job.stopWaiting();
    }
    if (method != null && (needsSlot || !method.readsRows() || next == Step.CUT_OVER)) {
      job.moveTo(JobState.RUNNING);
    }
    // A small job that has its plan already saves that step.
    return next == Step.PLAN && method != null && !method.readsRows()
        ? Outcome.of(Kind.NATIVE, method.wireName())
        : Outcome.of(Kind.ADMITTED);
  }

  /** A slot that comes free goes to a waiting job at once, so a free one means that none waits. */
  private boolean takeSlot(MetadataSession session, OpenJob job) {
    if (job.slot() != Slot.HELD) {
      job.setSlot(
          scheduler.freeSlots(session, job.request().target()) > 0 ? Slot.HELD : Slot.WANTED);
    }
    return job.slot() == Slot.HELD;
  }
}
