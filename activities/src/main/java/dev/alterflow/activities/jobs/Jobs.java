package dev.alterflow.activities.jobs;

import com.google.common.collect.Lists;
import dev.alterflow.activities.jobs.schedule.Blockers;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobSearch;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.JobView;
import dev.alterflow.activities.jobs.store.JobViews;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.submit.Submissions;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Receipt;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Submission;
import dev.alterflow.api.WaitCode;
import dev.alterflow.api.WaitingFor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node can do with jobs. None of it needs Temporal to answer. The caller has checked the
 * actor's rights, and every refusal is an {@link AlterflowException}.
 */
public final class Jobs {
  private final MetadataStore store;
  private final TargetSet targetSet;
  private final Notifier notifier;
  private final Submissions submissions;
  private final Controls controls;
  private final KeptTables kept;
  private final Leftovers leftovers;
  private final Workflows workflows;

  Jobs(
      MetadataStore store,
      TargetSet targets,
      Notifier notifier,
      Submissions submissions,
      Controls controls,
      KeptTables kept,
      Leftovers leftovers,
      Workflows workflows) {

    this.store = store;
    targetSet = targets;
    this.notifier = notifier;
    this.submissions = submissions;
    this.controls = controls;
    this.kept = kept;
    this.leftovers = leftovers;
    this.workflows = workflows;
  }

  /** Makes a job of each statement, all or none. The submission names its target. */
  public Receipt submit(Submission submission, @Nullable String idempotencyKey, String actor) {
    Submissions.Accepted accepted = submissions.submit(submission, idempotencyKey, actor);
    return new Receipt(showAccepted(accepted.ids()), accepted.repeated());
  }

  /**
   * Returns the id of the job for one statement from a client's connection, whose session has those
   * settings. If the actor has an unfinished job for the same statement, no second one is made.
   */
  public long submitOrJoin(Submission statement, SessionSettings settings, String actor) {
    return submissions.submitOrJoin(statement, settings, actor);
  }

  public List<Plan> plan(Submission submission) {
    return submissions.plan(submission);
  }

  /** Lists the matching jobs of these targets. */
  public List<Job> list(JobFilter filter, Set<String> targets) {
    if (filter.target() != null) {
      targetSet.get(filter.target());
    }
    return store.read(
        "list",
        session ->
            Lists.reverse(
                    show(
                        session,
                        JobViews.abridgedByIds(
                            session, Lists.reverse(JobSearch.ids(session, filter, targets)))))
                .stream()
                // A job may have moved on since it was found.
                .filter(job -> filter.state() == null || job.state() == filter.state())
                .toList());
  }

  public Job get(long id) {
    return store
        .read("get", session -> show(session, JobViews.byIds(session, List.of(id))))
        .stream()
        .findFirst()
        .orElseThrow(() -> JobTable.notFound(id));
  }

  /** Blocks until the job is settled or the time is up, and returns it as it is then. */
  public Job await(long id, Duration limit) {
    return notifier.await(id, limit, () -> get(id), job -> job.state().isSettled());
  }

  public List<JobEvent> events(long id) {
    return store.read("get", session -> EventTable.of(session, id));
  }

  public JobDetail detail(long id) {
    return store.read("get", session -> JobViews.detail(session, id));
  }

  public Job act(long id, JobAction action, String actor) {
    controls.act(id, action, actor, "");
    return get(id);
  }

  public Job tune(long id, JobPatch patch, String actor) {
    controls.tune(id, patch, actor);
    return get(id);
  }

  /** Returns the new job that undoes this one. */
  public Job revert(long id, JobOptions options, String actor) {
    return showAccepted(List.of(submissions.revert(id, options, actor))).get(0);
  }

  /** Returns the new jobs for a failed or cancelled one, and for the rest of its script. */
  public List<Job> retry(long id, Retry changes, String actor) {
    return showAccepted(submissions.retry(id, changes, actor));
  }

  /** Drops the tables that the job keeps, or the shadow that is left of a lost one. */
  public Job purge(long id, String actor) {
    if (store.read("get", session -> LostTable.contains(session, id))) {
      leftovers.purgeLostJob(store.read("get", session -> JobTable.request(session, id)), actor);
    } else {
      kept.purge(id, actor);
    }
    return get(id);
  }

  /** A plain UNAVAILABLE here would pass for a refusal, and the jobs be submitted twice. */
  private List<Job> showAccepted(List<Long> ids) {
    if (ids.isEmpty()) {
      return List.of();
    }
    try {
      return store.read("get", session -> show(session, JobViews.byIds(session, ids)));
    } catch (AlterflowException e) {
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE,
          "The request was accepted, from job "
              + ids.get(0)
              + " on, but cannot be shown. "
              + e.getMessage(),
          e);
    }
  }

  private List<Job> show(MetadataSession session, List<JobView> views) {
    Map<Long, Blockers.Wait> waits = Blockers.of(session, views);
    WaitingFor outage = workflows.outage().orElse(null);
    return views.stream()
        .map(
            view -> {
              Blockers.Wait wait = waits.getOrDefault(view.request().id(), Blockers.Wait.NONE);
              WaitingFor reason = outage == null && wait.queueMode() ? queueMode(view) : outage;
              return view.toJob(
                  wait.jobIds(),
                  view.state().isFinal() || view.state() == JobState.PAUSED ? null : reason,
                  workflows.url(view.request().ref().workflowId()));
            })
        .toList();
  }

  private static WaitingFor queueMode(JobView view) {
    return new WaitingFor(
        WaitCode.QUEUE_MODE.name(),
        "The target is in queue mode, so each of its two queues runs one job at a time",
        view.request().createdAt());
  }
}
