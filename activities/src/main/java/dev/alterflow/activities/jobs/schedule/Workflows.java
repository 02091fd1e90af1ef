package dev.alterflow.activities.jobs.schedule;

import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.workflows.RolloutRef;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Starts and signals the workflows of jobs. Calls return at once; the reconciler repeats lost ones.
 */
public interface Workflows {
  /** Starts the workflows of new jobs. */
  void start(List<JobRequest> jobs);

  /** Ends the job's wait, starting its workflow if need be. */
  void wake(JobRequest job, boolean hasWorkflow);

  /** Also stops the step that it is in. */
  void interrupt(JobRequest job, boolean hasWorkflow);

  /** Has the rollout look at its inbox, starting its workflow if need be. */
  void wake(RolloutRef rollout);

  /** Says why no workflow can make progress, while Temporal is away. */
  Optional<WaitingFor> outage();

  /** Returns the workflow's page in Temporal's web UI, if that is configured. */
  @Nullable String url(String workflowId);
}
