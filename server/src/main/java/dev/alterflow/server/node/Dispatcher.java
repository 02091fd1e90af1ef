package dev.alterflow.server.node;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.JobWorkflow;
import dev.alterflow.workflows.RolloutRef;
import dev.alterflow.workflows.TaskQueues;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowExecutionDescription;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and signals workflows in the background. What it loses, the reconciler sends again. */
final class Dispatcher implements Workflows, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final int THREADS = 3;

  /** More small jobs at once would only wait for their target's scheduling lock. */
  private static final int BATCH_THREADS = 6;

  /** A job that takes longer no longer holds up the next of its batch. */
  private static final Duration BATCH_JOB_TIMEOUT = Duration.ofSeconds(1);

  private static final int MAX_PENDING = 5000;

  /** How soon another node gets a workflow task that a dead or frozen node had. */
  static final Duration TASK_TIMEOUT = Duration.ofSeconds(5);

  private final TemporalLink temporal;
  private final Notifier notifier;
  private final JobSearchAttributes attributes;
  private final boolean hasWorkers;
  private final RolloutDispatcher rollouts;
  private final ThreadPoolExecutor starts = pool(THREADS, "workflow-start-%d");

  /** Apart from the other starts, so that a single job does not wait behind a long script. */
  private final ThreadPoolExecutor batches = pool(BATCH_THREADS, "workflow-batch-%d");

  /** Apart from the starts, so that a pause does not wait behind a long script. */
  private final ThreadPoolExecutor signals = pool(THREADS, "workflow-signal-%d");

  /**
   * Jobs that this node has just started or signalled; their workflows may still wait for a worker.
   */
  private final Cache<Long, Boolean> recent =
      CacheBuilder.newBuilder()
          .expireAfterWrite(Duration.ofSeconds(10))
          .maximumSize(2L * MAX_PENDING)
          .build();

  Dispatcher(
      TemporalLink temporal,
      JobSearchAttributes attributes,
      Notifier notifier,
      boolean hasWorkers) {
    this.attributes = attributes;
    this.temporal = temporal;
    this.notifier = notifier;
    this.hasWorkers = hasWorkers;
    rollouts = new RolloutDispatcher(temporal, notifier);
  }

  /** A workflow that finds a free worker here skips Temporal's queue, which halves its cost. */
  @Override
  public void start(List<JobRequest> jobs) {
    for (JobRequest job : jobs) {
      if (jobs.size() <= BATCH_THREADS || !hasWorkers) {
        wake(job, false);
      } else {
        batches.execute(
            () -> {
              // During an outage the reconciler starts them, once Temporal is back.
              if (temporal.outage().isEmpty()) {
                notifier.runAndAwait(
                    job.id(), BATCH_JOB_TIMEOUT, () -> deliver(job, false, JobWorkflow::wake));
              }
            });
      }
    }
  }

  @Override
  public void wake(JobRequest job, boolean hasWorkflow) {
    send(job, hasWorkflow, JobWorkflow::wake);
  }

  @Override
  public void interrupt(JobRequest job, boolean hasWorkflow) {
    send(job, hasWorkflow, JobWorkflow::interrupt);
  }

  @Override
  public Optional<WaitingFor> outage() {
    return temporal.outage();
  }

  @Override
  public @Nullable String url(String workflowId) {
    return temporal.url(workflowId);
  }

  @Override
  public void wake(RolloutRef rollout) {
    rollouts.wake(rollout);
  }

  RolloutDispatcher rollouts() {
    return rollouts;
  }

  boolean justSent(long jobId) {
    return recent.getIfPresent(jobId) != null;
  }

  boolean isBehind() {
    return !starts.getQueue().isEmpty() || !batches.getQueue().isEmpty();
  }

  /** Returns nothing if Temporal knows no such workflow. */
  Optional<WorkflowExecutionDescription> describe(JobRef job) {
    return temporal.describe(job.workflowId());
  }

  /** Gives a job whose workflow has ended, or is lost, a new one. */
  void restart(JobRequest job) {
    start(job, options(job));
  }

  /**
   * Puts a new workflow in the place of a running one. Temporal does both in one step, so no node
   * sees a terminated workflow, which would cancel the job.
   */
  void replace(JobRequest job) {
    start(
        job,
        options(job)
            .setWorkflowIdConflictPolicy(
                WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING));
  }

  @Override
  public void close() {
    starts.shutdownNow();
    batches.shutdownNow();
    signals.shutdownNow();
    rollouts.close();
  }

  private void send(JobRequest job, boolean hasWorkflow, Consumer<JobWorkflow> signal) {
    recent.put(job.id(), true);
    (hasWorkflow ? signals : starts).execute(() -> deliver(job, hasWorkflow, signal));
  }

  private void deliver(JobRequest job, boolean hasWorkflow, Consumer<JobWorkflow> signal) {
    recent.put(job.id(), true);
    try {
      if (temporal.outage().isPresent()) {
        recent.invalidate(job.id());
      } else if (hasWorkflow
          || !start(
              job,
              options(job)
                  .setWorkflowIdReusePolicy(
                      WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE))) {
        signal.accept(temporal.client().newWorkflowStub(JobWorkflow.class, job.ref().workflowId()));
      }
    } catch (WorkflowNotFoundException e) {
      LOG.debug("The workflow of job {} has ended", job.id(), e);
      recent.invalidate(job.id());
    } catch (RuntimeException e) {
      LOG.warn(
          "Cannot reach the workflow of job {}, and will try again: {}",
          job.id(),
          Throwables.getRootCause(e).getMessage());
      recent.invalidate(job.id());
    }
  }

  /** Returns false if the workflow had been started before. */
  private boolean start(JobRequest job, WorkflowOptions.Builder options) {
    try {
      WorkflowClient.start(
          temporal.client().newWorkflowStub(JobWorkflow.class, options.build())::run,
          job.ref(),
          false);
      return true;
    } catch (WorkflowExecutionAlreadyStarted e) {
      return false;
    }
  }

  private WorkflowOptions.Builder options(JobRequest job) {
    return WorkflowOptions.newBuilder()
        .setWorkflowId(job.ref().workflowId())
        .setTaskQueue(TaskQueues.GENERAL)
        .setWorkflowTaskTimeout(TASK_TIMEOUT)
        .setDisableEagerExecution(false)
        .setStaticSummary(summary(job))
        .setTypedSearchAttributes(attributes.of(job));
  }

  /** The web UI renders Markdown, so all but plain characters of a name are left out. */
  private static String summary(JobRequest job) {
    String object =
        job.objects().isEmpty()
            ? ""
            : job.objects().get(0).toString().replaceAll("[^\\p{L}\\p{N}_.$ -]", "?");
    return "Job "
        + job.id()
        + ": "
        + job.type().replace('_', ' ')
        + " `"
        + object
        + "` on "
        + job.target();
  }

  private static ThreadPoolExecutor pool(int threads, String names) {
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(MAX_PENDING),
        new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build(),
        new ThreadPoolExecutor.DiscardPolicy());
  }
}
