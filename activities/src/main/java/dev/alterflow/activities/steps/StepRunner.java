package dev.alterflow.activities.steps;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.jobs.schedule.Admission;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.workflows.Outcome;
import dev.alterflow.workflows.Step;
import dev.alterflow.workflows.TaskQueues;
import dev.alterflow.workflows.Turn;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What every step shares: loading the job, watching it, and turning errors into outcomes. */
public final class StepRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StepRunner.class);

  /** Progress, and an operator's action, are never older than this by much. */
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(500);

  private final Services services;
  private final WorkerShares shares;
  private final ScheduledThreadPoolExecutor watchers;
  private volatile boolean handingOver;

  /** Each running step may block two watching threads: one on MySQL and one on Temporal. */
  public StepRunner(Services services, int generalWorkers, int reorgWorkers) {
    this.services = services;
    shares = new WorkerShares(generalWorkers, reorgWorkers);
    // Local activities have as many slots again.
    int mostSteps = 2 * generalWorkers + reorgWorkers;
    watchers =
        new ScheduledThreadPoolExecutor(
            Math.max(1, 2 * mostSteps),
            new ThreadFactoryBuilder().setNameFormat("step-watcher-%d").setDaemon(true).build());
    watchers.setRemoveOnCancelPolicy(true);
  }

  /** Makes the running steps stop at their next checkpoint, so that another node takes them. */
  public void handOver() {
    handingOver = true;
  }

  @Override
  public void close() {
    watchers.shutdownNow();
  }

  /** Runs a step that only touches the metadata schema. */
  Outcome runBare(Turn turn, Step step, Supplier<Outcome> work) {
    long started = System.nanoTime();
    MDC.put("job", Long.toString(turn.jobId()));
    try {
      return work.get();
    } catch (FaultPoints.Crash crash) {
      throw retryElsewhere(String.valueOf(crash.getMessage()));
    } catch (AlterflowException e) {
      if (!e.is(ErrorCode.UNAVAILABLE) && !e.is(ErrorCode.UNKNOWN_TARGET)) {
        throw e;
      }
      LOG.warn("Step {} has to wait: {}", step.label(), e.getMessage());
      return Outcome.again(
          Failures.OUTAGE_DELAY,
          e.is(ErrorCode.UNAVAILABLE) ? "the metadata server" : "a node that knows its target");
    } finally {
      MDC.remove("job");
      services
          .timings()
          .record(Timings.Kind.STEP, step.label(), Duration.ofNanos(System.nanoTime() - started));
    }
  }

  Outcome run(Turn turn, Step step, Function<Attempt, Outcome> work) {
    return runBare(
        turn,
        step,
        () -> {
          Optional<OpenJob> job =
              services.store().read("get", session -> JobTable.find(session, turn.jobId()));
          if (job.isEmpty()) {
            return services
                .store()
                .read("get", session -> Admission.finished(session, turn.jobId()));
          }
          return Activity.getExecutionContext()
                  .getInfo()
                  .getActivityTaskQueue()
                  .equals(TaskQueues.REORG)
              ? shares.reorg(turnIsOver -> watched(job.get(), turn, step, turnIsOver, work))
              : shares.general(
                  job.get().request().target(),
                  () -> watched(job.get(), turn, step, () -> false, work));
        });
  }

  private Outcome watched(
      OpenJob job,
      Turn turn,
      Step step,
      BooleanSupplier turnIsOver,
      Function<Attempt, Outcome> work) {
    ActivityExecutionContext context = Activity.getExecutionContext();
    ActivityInfo info = context.getInfo();
    // Temporal's retry of an activity supersedes the try before. Only its clock is used for this.
    long ticket =
        info.isLocal()
            ? turn.ticket()
            : Math.max(turn.ticket(), info.getCurrentAttemptScheduledTimestamp());
    Heartbeat heartbeat = new Heartbeat(context);
    Attempt attempt =
        new Attempt(
            services, job, step, ticket, () -> handingOver || heartbeat.calledOff(), turnIsOver);
    List<Future<?>> watches = new ArrayList<>(List.of(every(() -> look(attempt))));
    if (!info.isLocal()) {
      watches.add(every(heartbeat));
    }
    try {
      attempt.checkStop();
      return work.apply(attempt);
    } catch (RuntimeException e) {
      if (e instanceof Stopped && handingOver && !info.isLocal()) {
        throw retryElsewhere("The node is stopping");
      }
      return Failures.outcome(attempt, e);
    } finally {
      watches.forEach(watch -> watch.cancel(false));
    }
  }

  private Future<?> every(Runnable task) {
    return watchers.scheduleWithFixedDelay(
        task, LOOK_INTERVAL.toMillis(), LOOK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static void look(Attempt attempt) {
    try {
      attempt.mirror();
    } catch (RuntimeException e) {
      LOG.debug("Cannot read job {}; its step stops if this goes on", attempt.job().id(), e);
    }
  }

  private static ApplicationFailure retryElsewhere(String why) {
    return ApplicationFailure.newBuilder()
        .setType("HandedOver")
        .setMessage(why)
        .setCategory(ApplicationErrorCategory.BENIGN)
        .build();
  }
}
