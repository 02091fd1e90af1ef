package dev.alterflow.activities.jobs.submit;

import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.JobView;
import dev.alterflow.activities.jobs.store.JobViews;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.SubmissionTable;
import dev.alterflow.activities.jobs.store.Transitions;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobState;
import dev.alterflow.api.WarningCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The jobs that a retry runs again: those of one script that are known not to have taken effect.
 *
 * @param jobs in the script's order; the one that was asked for is among them
 */
record ScriptRemainder(List<JobView> jobs) {

  /** Refuses unless the job can be retried. */
  static ScriptRemainder of(MetadataSession session, long id, boolean replaced) {
    JobRequest asked = JobTable.request(session, id);
    requireRetriable(shown(JobViews.byIds(session, List.of(id)).get(0)), replaced);
    List<JobView> jobs = new ArrayList<>();
    boolean reached = false;
    for (JobView view :
        JobViews.byIds(session, SubmissionTable.currentIds(session, asked.submissionId()))) {
      Job job = shown(view);
      if (!hasStopped(job)) {
        continue;
      }
      // Someone who cancelled a DROP TABLE must not get it back with the retry of another job.
      boolean needsOwnRetry = wasCalledOff(job) || whyItMayHaveRun(job).isPresent();
      if (job.id() != id && needsOwnRetry) {
        if (reached) {
          break;
        }
        throw refusal(
            id,
            ("job %1$d, earlier in its script, was cancelled or may have run in part."
                    + " Retry job %1$d, which also runs the statements after it")
                .formatted(job.id()));
      }
      reached |= job.id() == id;
      jobs.add(view);
    }
    if (!reached) {
      throw refusal(id, "it has just been retried");
    }
    return new ScriptRemainder(jobs);
  }

  static Job shown(JobView view) {
    return view.toJob(List.of(), null, null);
  }

  List<Long> ids() {
    return jobs.stream().map(job -> job.request().id()).toList();
  }

  static AlterflowException refusal(long id, String reason) {
    return new AlterflowException(
        ErrorCode.ILLEGAL_STATE, "Cannot retry job " + id + ": " + reason);
  }

  private static void requireRetriable(Job job, boolean replaced) {
    if (!hasStopped(job)) {
      throw Transitions.refusal("retry", job.id(), job.state());
    }
    if (job.retriedBy() != null) {
      throw refusal(job.id(), "job " + job.retriedBy() + " has taken its place. Look at that one");
    }
    if (job.revertOf() != null) {
      throw refusal(job.id(), "it is a revert. Revert job " + job.revertOf() + " again");
    }
    Optional<String> doubt = whyItMayHaveRun(job);
    if (doubt.isPresent() && !replaced) {
      throw refusal(
          job.id(),
          doubt.get()
              + ". Check the table, and retry it with the SQL that is still needed, or with DO 0 for none");
    }
  }

  /**
   * A job that is cancelled because an earlier one failed has never started, so a retry that comes
   * right after the failure need not wait for its workflow to end.
   */
  private static boolean hasStopped(Job job) {
    return job.state() == JobState.FAILED
        || job.state() == JobState.CANCELLED
        || (job.state() == JobState.ROLLING_BACK && hasError(job, ErrorCode.DEPENDENCY_FAILED));
  }

  private static boolean wasCalledOff(Job job) {
    return job.state() == JobState.CANCELLED && !hasError(job, ErrorCode.DEPENDENCY_FAILED);
  }

  private static Optional<String> whyItMayHaveRun(Job job) {
    if (hasWarning(job, WarningCode.PARTLY_APPLIED)) {
      return Optional.of("the chunks that it has committed would get the statement twice");
    }
    boolean unknown =
        hasError(job, ErrorCode.OUTCOME_UNKNOWN)
            || hasError(job, ErrorCode.METADATA_RESTORED)
            || hasWarning(job, WarningCode.OUTCOME_UNKNOWN);
    return unknown ? Optional.of("it may have taken effect") : Optional.empty();
  }

  private static boolean hasWarning(Job job, WarningCode code) {
    return job.warnings().stream().anyMatch(warning -> warning.code().equals(code.name()));
  }

  private static boolean hasError(Job job, ErrorCode code) {
    return job.error() != null && job.error().is(code);
  }
}
