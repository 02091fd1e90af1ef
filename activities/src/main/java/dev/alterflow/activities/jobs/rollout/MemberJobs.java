package dev.alterflow.activities.jobs.rollout;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.jobs.schedule.Conflicts;
import dev.alterflow.activities.jobs.store.ClaimTable;
import dev.alterflow.activities.jobs.store.MemberJob;
import dev.alterflow.activities.jobs.store.MemberTable.Status;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Problem;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jobs of one member with their reverts, less those that a retry has replaced. */
record MemberJobs(List<MemberJob> jobs) {
  static MemberJobs read(MetadataSession session, @Nullable String submissionId) {
    List<MemberJob> all = submissionId == null ? List.of() : MemberJob.of(session, submissionId);
    Set<Long> replaced =
        all.stream().map(MemberJob::retryOf).filter(Objects::nonNull).collect(toSet());
    return new MemberJobs(all.stream().filter(job -> !replaced.contains(job.id())).toList());
  }

  List<MemberJob> unfinished() {
    return jobs.stream().filter(job -> !job.state().isFinal()).toList();
  }

  /** Returns the jobs whose change is in place, oldest first. An ANALYZE leaves none to undo. */
  List<MemberJob> inEffect() {
    Set<Long> reverted = reverted();
    return jobs.stream()
        .filter(
            job ->
                job.revertOf() == null
                    && job.state() == JobState.DONE
                    && !reverted.contains(job.id()))
        .filter(job -> !job.type().equals(StatementType.ANALYZE_TABLE.wireName()))
        .toList();
  }

  /** Returns a job that stands in the way of undoing the whole script. */
  Optional<MemberJob> irreversible() {
    return inEffect().stream().filter(job -> !job.revertible()).findFirst();
  }

  /** Says how the member stands while it has unfinished jobs. */
  Status whileUnfinished(MetadataSession session) {
    List<MemberJob> open = unfinished();
    Optional<MemberJob> settled =
        first(open, JobState.PAUSED).or(() -> first(open, JobState.READY));
    if (settled.isEmpty() || !allHeldUp(session, open)) {
      return new Status(MemberState.RUNNING, open.get(0).id(), null);
    }
    MemberJob job = settled.get();
    return new Status(
        job.state() == JobState.PAUSED ? MemberState.PAUSED : MemberState.READY,
        job.id(),
        job.error());
  }

  /** Says how the script has ended. */
  Status afterScript() {
    if (inEffect().isEmpty() && !reverted().isEmpty()) {
      return status(MemberState.REVERTED, newest(jobs));
    }
    List<MemberJob> own = jobs.stream().filter(job -> job.revertOf() == null).toList();
    return first(own, JobState.FAILED)
        .map(job -> status(MemberState.FAILED, job))
        .or(() -> first(own, JobState.CANCELLED).map(job -> status(MemberState.CANCELLED, job)))
        .orElseGet(() -> status(MemberState.DONE, newest(own)));
  }

  /** Says how a revert stands between its jobs. The member waits if it has more to undo. */
  Status afterRevert() {
    MemberJob last = newest(jobs);
    if (inEffect().isEmpty()) {
      return new Status(
          reverted().isEmpty() ? MemberState.CANCELLED : MemberState.REVERTED, last.id(), null);
    }
    if (last.revertOf() == null || last.state() == JobState.DONE) {
      return new Status(MemberState.WAITING, last.id(), null);
    }
    Problem cancelled =
        Problem.of(
            ErrorCode.NOT_REVERTIBLE, "Its revert was cancelled, so the change is still in place");
    return new Status(MemberState.FAILED, last.id(), requireNonNullElse(last.error(), cancelled));
  }

  /** Whether each job is ready or paused, or waits only for other jobs of this member. */
  private static boolean allHeldUp(MetadataSession session, List<MemberJob> open) {
    List<MemberJob> others = open.stream().filter(job -> !job.state().isSettled()).toList();
    if (others.stream().anyMatch(job -> job.started() || job.state() != JobState.QUEUED)) {
      return false;
    }
    Set<Long> own = open.stream().map(MemberJob::id).collect(toSet());
    List<Long> ids = others.stream().map(MemberJob::id).toList();
    Map<Long, List<Long>> blockers = Conflicts.blockers(session, ClaimTable.of(session, ids));
    return ids.stream()
        .allMatch(id -> !Collections.disjoint(blockers.getOrDefault(id, List.of()), own));
  }

  private Set<Long> reverted() {
    return jobs.stream()
        .filter(job -> job.state() == JobState.DONE)
        .map(MemberJob::revertOf)
        .filter(Objects::nonNull)
        .collect(toSet());
  }

  static MemberJob newest(List<MemberJob> jobs) {
    return jobs.get(jobs.size() - 1);
  }

  private static Optional<MemberJob> first(List<MemberJob> jobs, JobState state) {
    return jobs.stream().filter(job -> job.state() == state).findFirst();
  }

  private static Status status(MemberState state, MemberJob job) {
    return new Status(state, job.id(), job.error());
  }
}
