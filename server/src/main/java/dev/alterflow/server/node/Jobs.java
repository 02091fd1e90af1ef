package dev.alterflow.server.node;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Receipt;
import dev.alterflow.api.Submission;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node can do with jobs. The caller has checked the actor's rights. Every refusal is an
 * {@link AlterflowException}.
 */
public interface Jobs {
  /** Makes a job of each statement, all or none. The submission names its target. */
  Receipt submit(Submission submission, @Nullable String idempotencyKey, String actor);

  List<Plan> plan(Submission submission);

  /** Lists the matching jobs of these targets. */
  List<Job> list(JobFilter filter, Set<String> targets);

  Job get(long id);

  /** Blocks until the job is settled or the time is up, and returns it as it is then. */
  Job await(long id, Duration limit);

  List<JobEvent> events(long id);

  JobDetail detail(long id);

  Job act(long id, JobAction action, String actor);

  Job tune(long id, JobPatch patch, String actor);

  /** Returns the new job that undoes this one. */
  Job revert(long id, JobOptions options, String actor);

  Job purge(long id, String actor);
}
