package dev.alterflow.activities.jobs.submit;

import dev.alterflow.activities.change.plan.Preview.JobAhead;
import dev.alterflow.activities.jobs.schedule.Conflicts;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.ClaimTable.Held;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import dev.alterflow.workflows.Step;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The unfinished jobs that a script would wait for, directly or through others, and whose changes
 * its plan must therefore assume.
 *
 * @param jobs by id; empty if there are too many
 */
record JobsAhead(SortedMap<Long, JobAhead> jobs, boolean tooMany) {
  /** Each takes a trial on clones, of some tens of milliseconds. */
  static final int LIMIT = 100;

  private static final int MAX_TRIES = 3;

  /** Puts the claims of the n-th statement under {@code Long.MAX_VALUE - n}, which no job has. */
  static Map<Long, List<Held>> behindEveryJob(List<List<Held>> claims) {
    Map<Long, List<Held>> byId = new HashMap<>();
    for (int i = 0; i < claims.size(); i++) {
      byId.put(Long.MAX_VALUE - i, claims.get(i));
    }
    return byId;
  }

  /**
   * Returns the result of a trial on clones that assumes the jobs ahead of these claims. If one of
   * them ends meanwhile, its change may have been made twice on the clones, so the trial is redone.
   */
  static <T> T assume(
      MetadataStore store, Map<Long, List<Held>> claims, Function<JobsAhead, T> trial) {
    Supplier<JobsAhead> find =
        () ->
            store.read(
                "list", session -> find(session, Conflicts.blockers(session, claims).values()));
    JobsAhead ahead = find.get();
    T result = trial.apply(ahead);
    for (int tries = 1; tries < MAX_TRIES && !ahead.jobs().isEmpty(); tries++) {
      JobsAhead now = find.get();
      if (now.jobs().keySet().containsAll(ahead.jobs().keySet())) {
        break;
      }
      ahead = now;
      result = trial.apply(ahead);
    }
    return result;
  }

  /** Starts from the jobs that the script would wait for directly. */
  private static JobsAhead find(MetadataSession session, Collection<List<Long>> blockers) {
    SortedMap<Long, OpenJob> found = new TreeMap<>();
    List<Long> next = flatten(blockers);
    while (!next.isEmpty()) {
      if (found.size() + next.size() > LIMIT) {
        return new JobsAhead(new TreeMap<>(), true);
      }
      Map<Long, List<Held>> claims = new HashMap<>();
      ClaimTable.of(session, next)
          .forEach(
              (id, held) ->
                  JobTable.find(session, id)
                      .ifPresent(
                          job -> {
                            found.put(id, job);
                            // The rest of its script runs before it, but matters only where it
                            // shares a name.
                            Held inOrder = Conflicts.inOrder(job.request().submissionId());
                            claims.put(
                                id, held.stream().filter(claim -> !claim.equals(inOrder)).toList());
                          }));
      next =
          flatten(Conflicts.blockers(session, claims).values()).stream()
              .filter(id -> !found.containsKey(id))
              .toList();
    }
    SortedMap<Long, JobAhead> jobs = new TreeMap<>();
    found.values().stream()
        .filter(job -> !job.isAt(Step.PUBLISH) && job.state() != JobState.ROLLING_BACK)
        .forEach(job -> describe(session, job).ifPresent(ahead -> jobs.put(job.id(), ahead)));
    return new JobsAhead(jobs, false);
  }

  /** Returns what a plan that waits for these jobs must warn of. */
  List<Warning> warnings() {
    return tooMany
        ? List.of(
            Warning.of(
                WarningCode.JOBS_AHEAD_IGNORED,
                "More than %d unfinished jobs are ahead of this script, so it is planned on the tables as they are now. Plan it again when fewer are left"
                    .formatted(LIMIT)))
        : List.of();
  }

  private static Optional<JobAhead> describe(MetadataSession session, OpenJob job) {
    Long revertOf = job.request().revertOf();
    if (revertOf == null) {
      return Optional.of(new JobAhead(job.request().statement(), job.options(), null));
    }
    return KeptTable.find(session, revertOf)
        .map(
            entry ->
                HistoryTable.find(session, revertOf)
                    .orElseThrow()
                    .asOriginal(session, entry.kept()))
        .map(original -> new JobAhead(original.statement(), job.options(), original));
  }

  private static List<Long> flatten(Collection<List<Long>> ids) {
    return ids.stream().flatMap(List::stream).distinct().toList();
  }
}
