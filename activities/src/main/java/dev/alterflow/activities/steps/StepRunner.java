package dev.alterflow.activities.steps;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.activities.change.Stopped;
import dev.alterflow.activities.jobs.JobSystem;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.Postponement;
import dev.alterflow.workflows.Step;
import dev.alterflow.workflows.TaskQueues;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What every activity shares: loading and polling the job, heartbeats, and reporting failures. */
public final class StepRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StepRunner.class);

  /** Progress, and an operator's action, are never older than this by much. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  private final JobSystem system;
  private final MetadataStore store;
  private final TargetSet targets;
  private final Timings timings;
  private final FaultPoints faults;
  private final WorkerShares shares;
  private final ScheduledThreadPoolExecutor pollers;
  private volatile boolean handingOver;

  public StepRunner(JobSystem system, FaultPoints faults, int generalWorkers, int reorgWorkers) {
    this.system = system;
    store = system.store();
    targets = system.targetSet();
    timings = system.timings();
    this.faults = faults;
    shares = new WorkerShares(generalWorkers, reorgWorkers);
    // Each running step may block two of these threads: one on MySQL and one on Temporal.
    pollers =
        new ScheduledThreadPoolExecutor(
            Math.max(1, 2 * (generalWorkers + reorgWorkers)),
            new ThreadFactoryBuilder().setNameFormat("step-poller-%d").setDaemon(true).build());
    pollers.setRemoveOnCancelPolicy(true);
  }

  /** Makes the running steps stop at their next checkpoint, so that another node takes them. */
  public void handOver() {
    handingOver = true;
  }

  @Override
  public void close() {
    pollers.shutdownNow();
  }

  /** Runs an activity that only touches the metadata schema. */
  <T> T onMetadata(JobRef job, String label, Supplier<T> work) {
    Stopwatch running = Stopwatch.createStarted();
    MDC.put("job", Long.toString(job.id()));
    try {
      return work.get();
    } catch (FaultPoints.Crash crash) {
      throw retryElsewhere(String.valueOf(crash.getMessage()));
    } catch (Stopped stopped) {
      throw handingOver
          ? retryElsewhere("The node is stopping")
          : Postponement.failure(String.valueOf(stopped.getMessage()), stopped.delay());
    } catch (RuntimeException e) {
      throw unhandled(label, e);
    } finally {
      MDC.remove("job");
      timings.record(Timings.Kind.STEP, label, running.elapsed());
    }
  }

  void run(JobRef ref, Step step, Consumer<StepRun> work) {
    call(
        ref,
        step,
        run -> {
          work.accept(run);
          return run;
        });
  }

  /** Runs an activity that works on the job's target. */
  <T> T call(JobRef ref, Step step, Function<StepRun, T> work) {
    return onMetadata(
        ref,
        step.label(),
        () -> {
          OpenJob job =
              store
                  .read("get", session -> JobTable.find(session, ref))
                  .orElseThrow(() -> new Stopped("the job has ended", Duration.ZERO));
          String queue = Activity.getExecutionContext().getInfo().getActivityTaskQueue();
          return queue.equals(TaskQueues.REORG)
              ? shares.reorg(workerWanted -> supervised(job, step, workerWanted, work))
              : shares.general(
                  job.request().target(), () -> supervised(job, step, () -> false, work));
        });
  }

  private <T> T supervised(
      OpenJob job, Step step, BooleanSupplier workerWanted, Function<StepRun, T> work) {
    ActivityExecutionContext context = Activity.getExecutionContext();
    ActivityInfo info = context.getInfo();
    // A retry supersedes the try before. Only Temporal's clock orders them, as nodes' may differ.
    long ticket =
        Math.max(info.getScheduledTimestamp(), info.getCurrentAttemptScheduledTimestamp());
    Heartbeat heartbeat = new Heartbeat(context);
    StepRun run =
        new StepRun(
            system,
            faults,
            new StepRun.Assignment(
                step, ticket, () -> handingOver || heartbeat.calledOff(), workerWanted),
            targets.get(job.request().target()),
            job);
    List<Future<?>> polls = List.of(repeat(() -> poll(run)), repeat(heartbeat));
    try {
      run.checkStop();
      return work.apply(run);
    } catch (RuntimeException e) {
      throw Failures.handle(run, e);
    } finally {
      polls.forEach(poll -> poll.cancel(false));
    }
  }

  private Future<?> repeat(Runnable task) {
    return pollers.scheduleWithFixedDelay(
        task, POLL_INTERVAL.toMillis(), POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The step stops by itself if the polls keep failing. */
  private static void poll(StepRun run) {
    try {
      run.poll();
    } catch (Stopped e) {
      LOG.debug("A later attempt has job {}", run.job().id());
    } catch (AlterflowException e) {
      LOG.warn("Cannot read job {}: {}", run.job().id(), e.getMessage());
    } catch (RuntimeException e) {
      LOG.error("Polling job {} met a bug", run.job().id(), Failures.withoutMessages(e));
    }
  }

  /** For an error that could not be recorded on the job. */
  private static ApplicationFailure unhandled(String label, RuntimeException error) {
    if (error instanceof AlterflowException known
        && (known.is(ErrorCode.UNAVAILABLE) || known.is(ErrorCode.UNKNOWN_TARGET))) {
      LOG.warn("Step {} has to wait: {}", label, known.getMessage());
      return Postponement.failure(
          known.is(ErrorCode.UNAVAILABLE) ? "the metadata server" : "a node that knows its target",
          Failures.OUTAGE_DELAY);
    }
    LOG.error("Step {} met a bug", label, Failures.withoutMessages(error));
    // The workflow tries again, with longer and longer delays.
    return ApplicationFailure.newNonRetryableFailure(
        "Step " + label + " met a bug, which the node's log shows", error.getClass().getName());
  }

  private static ApplicationFailure retryElsewhere(String why) {
    return ApplicationFailure.newBuilder()
        .setType("HandedOver")
        .setMessage(why)
        .setCategory(ApplicationErrorCategory.BENIGN)
        .build();
  }
}
