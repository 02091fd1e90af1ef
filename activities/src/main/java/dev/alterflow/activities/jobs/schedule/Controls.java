package dev.alterflow.activities.jobs.schedule;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.QueueTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.jobs.store.Transitions;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.WaitCode;
import dev.alterflow.workflows.Step;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an operator does to jobs and targets. Each action commits to the metadata schema first, so
 * it works from any node and outlasts any crash; the signal after it only makes it prompt.
 */
public final class Controls {
  private static final Logger LOG = LoggerFactory.getLogger(Controls.class);

  private final MetadataStore store;
  private final Scheduler scheduler;

  public Controls(MetadataStore store, Scheduler scheduler) {
    this.store = store;
    this.scheduler = scheduler;
  }

  public void act(long id, JobAction action, String actor, String why) {
    store.write(
        "update", session -> act(session, lock(session, id, action.path()), action, actor, why));
  }

  /** Does the same inside a transaction that holds the locks of the job and of its target. */
  public void act(
      MetadataSession session, OpenJob job, JobAction action, String actor, String why) {
    if (!Transitions.allows(action, job.state(), job.pauseRequested())) {
      throw Transitions.refusal(action.path(), job.id(), job.state());
    }
    switch (action) {
      case PAUSE -> pause(session, job, actor);
      case RESUME -> resume(session, job, actor);
      case CANCEL -> {
        job.cancel(actor, why);
        scheduler.interrupt(session, job);
      }
      case CUT_OVER -> {
        job.note(actor, action.path(), why);
        job.gate().request(true);
        job.gate().overrideWindow(true);
        cutOver(session, job);
      }
    }
  }

  public void tune(long id, JobPatch patch, String actor) {
    store.write(
        "update",
        session -> {
          OpenJob job = lock(session, id, "tune");
          Method method = job.method();
          boolean mayCopy =
              method == null
                  ? job.lane() == JobQueue.REORG
                      && !job.request().type().equals(StatementType.BATCHED_DATA.wireName())
                      && job.options().strategy() != Strategy.NATIVE
                  : method == Method.COPY;
          boolean mayHold = mayCopy || (job.gate().destroysAtOnce() && !job.isAt(Step.APPLY));
          if (patch.cutOver() == CutOverMode.MANUAL && !mayHold) {
            throw new AlterflowException(
                ErrorCode.ILLEGAL_STATE,
                "Cannot hold job "
                    + id
                    + " for a manual cut-over: only a copy, or a drop or truncation that has not begun, can wait for one"
                    + (method == null ? "" : ", and its method is " + method.wireName())
                    + ". Pause or cancel it instead");
          }
          job.changeOptions(patch);
          job.note(actor, "tune", Json.write(patch));
          if (patch.changesCutOver()) {
            job.gate().request(job.options().cutOver() != CutOverMode.MANUAL);
          }
          if (patch.changesWindow()) {
            job.gate().overrideWindow(false);
          }
          if (job.state() == JobState.READY && job.gate().isDue()) {
            cutOver(session, job);
          } else if (job.state() == JobState.READY) {
            scheduler.wake(session, job); // It may now wait for something else.
          } else {
            JobTable.save(session, job);
          }
        });
  }

  /**
   * Pauses or resumes a target. Running steps see a pause by themselves; waiting jobs must be
   * woken.
   */
  public void setPaused(String target, boolean paused, String actor) {
    store.write(
        "update",
        session -> {
          Switches switches = TargetTable.lock(session, target);
          if (switches.paused() != paused) {
            TargetTable.set(session, target, new Switches(switches.mode(), paused));
            EventTable.addForUnfinished(
                session,
                target,
                new JobEvent(
                    Instant.now(), actor, paused ? "pause-target" : "resume-target", target));
            if (!paused) {
              JobTable.stopWaitingFor(session, target, WaitCode.TARGET_PAUSED);
              scheduler.wakeAll(session, target, switches.mode());
            }
          }
        });
    LOG.info("{} {} target {}", actor, paused ? "paused" : "resumed", target);
  }

  /** Moves every unfinished job to the other mode in one transaction. Started jobs carry on. */
  public void setMode(String target, SchedulingMode mode, String actor) {
    store.write(
        "update",
        session -> {
          Switches switches = TargetTable.lock(session, target);
          if (switches.mode() != mode) {
            TargetTable.set(session, target, new Switches(mode, switches.paused()));
            QueueTable.clear(session, target);
            if (mode == SchedulingMode.QUEUE) {
              QueueTable.fill(session, target, 0);
            }
            scheduler.wakeAll(session, target, mode);
          }
        });
    LOG.info("{} set target {} to {} mode", actor, target, mode.wireName());
  }

  private void pause(MetadataSession session, OpenJob job, String actor) {
    job.note(actor, JobAction.PAUSE.path(), "");
    job.requestPause(true);
    scheduler.pause(session, job);
  }

  private void resume(MetadataSession session, OpenJob job, String actor) {
    job.note(actor, JobAction.RESUME.path(), "");
    job.requestPause(false);
    job.setError(null);
    if (job.state() == JobState.PAUSED) {
      job.moveTo(JobState.QUEUED);
    }
    scheduler.wake(session, job);
  }

  /** The job leaves {@code ready} at once, so that a client can go straight back to waiting. */
  private void cutOver(MetadataSession session, OpenJob job) {
    job.moveTo(JobState.RUNNING);
    if (!job.targetPaused()) {
      job.waiting().stop();
    }
    scheduler.wake(session, job);
  }

  private static OpenJob lock(MetadataSession session, long id, String action) {
    if (TargetTable.lockFor(session, id).isEmpty()) {
      throw JobTable.notFound(id);
    }
    return JobTable.lock(session, id)
        .orElseThrow(
            () ->
                Transitions.refusal(
                    action, id, HistoryTable.find(session, id).orElseThrow().state()));
  }
}
