package dev.alterflow.activities.jobs.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.InboxTable;
import dev.alterflow.activities.jobs.store.MemberJob;
import dev.alterflow.activities.jobs.store.MemberRef;
import dev.alterflow.activities.jobs.store.MemberTable;
import dev.alterflow.activities.jobs.store.MemberTable.Member;
import dev.alterflow.activities.jobs.store.MemberTable.Status;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenRollout;
import dev.alterflow.activities.jobs.store.RolloutTable;
import dev.alterflow.activities.jobs.submit.MemberSubmissions;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.workflows.RolloutRef;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives reserved members their jobs: the script, a retry of it, or the next revert. This asks the
 * target, so each target has threads of its own, and one that hangs holds up no other.
 */
final class MemberStarter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MemberStarter.class);

  /** Submissions to a target commit one at a time, and each holds a metadata connection. */
  private static final int THREADS_PER_TARGET = 4;

  private static final Duration OUTAGE_DELAY = Duration.ofMillis(500);

  private record Reservation(RolloutRef rollout, Member member) {}

  private final MetadataStore store;
  private final MemberSubmissions submissions;
  private final Workflows workflows;
  private final Map<String, ExecutorService> threads;
  private final Set<Reservation> underWay = ConcurrentHashMap.newKeySet();

  MemberStarter(
      MetadataStore store, TargetSet targets, MemberSubmissions submissions, Workflows workflows) {
    this.store = store;
    this.submissions = submissions;
    this.workflows = workflows;
    threads = targets.all().stream().collect(toMap(target -> target.name(), target -> pool()));
  }

  /** Returns at once. It does nothing if this node is starting the member already. */
  void start(OpenRollout rollout, Member member, RolloutRequest request) {
    Reservation reservation = new Reservation(rollout.ref(), member);
    ExecutorService pool = threads.get(member.target());
    if (pool != null && underWay.add(reservation)) {
      pool.execute(
          () -> {
            try {
              attempt(rollout, member, request)
                  .ifPresent(status -> end(rollout.ref(), member, status));
            } catch (AlterflowException e) {
              LOG.debug(
                  "Member {} of rollout {} will be started later",
                  member.number(),
                  rollout.id(),
                  e);
              Uninterruptibles.sleepUninterruptibly(OUTAGE_DELAY);
            } finally {
              underWay.remove(reservation);
            }
          });
    }
  }

  static String whyFinal(MemberJob job) {
    return ("Job %d keeps no old table for a revert. Only a copy, DROP TABLE or TRUNCATE does, until its table is purged."
            + " Revert the other jobs one by one, or roll out a script that undoes the change")
        .formatted(job.id());
  }

  @Override
  public void close() {
    threads.values().forEach(ExecutorService::shutdownNow);
  }

  /** Returns how the member ends if it gets no job. Throws only during an outage. */
  private Optional<Status> attempt(OpenRollout rollout, Member member, RolloutRequest request) {
    try {
      JobOptions revertOptions = rollout.revertOptions();
      if (revertOptions != null) {
        return revertNext(rollout, member, revertOptions);
      }
      if (member.submissionId() != null) {
        return retry(rollout, member, member.submissionId());
      }
      return submissions.submit(rollout, member, request)
          ? Optional.empty()
          : Optional.of(new Status(MemberState.DONE, null, null));
    } catch (MemberSubmissions.NotReserved e) {
      return Optional.empty();
    } catch (AlterflowException e) {
      if (e.is(ErrorCode.UNAVAILABLE) || e.is(ErrorCode.WRONG_SERVER)) {
        throw e;
      }
      return failed(null, e.problem());
    } catch (RuntimeException e) {
      LOG.error("Cannot start member {} of rollout {}", member.number(), rollout.id(), e);
      return failed(
          null, Problem.of(ErrorCode.INTERNAL, "The node met a bug. Its log has the details"));
    }
  }

  private Optional<Status> retry(OpenRollout rollout, Member member, String submissionId) {
    MemberJobs jobs = store.read("get", session -> MemberJobs.read(session, submissionId));
    Status ended = jobs.afterScript();
    if (!jobs.unfinished().isEmpty() || ended.state() != MemberState.FAILED) {
      return Optional.of(
          store.read(
              "get",
              session -> jobs.unfinished().isEmpty() ? ended : jobs.whileUnfinished(session)));
    }
    submissions.retry(rollout, member, requireNonNull(ended.jobId()));
    return Optional.empty();
  }

  /** Reverts go from the newest job to the oldest, and begin only if they can reach the oldest. */
  private Optional<Status> revertNext(OpenRollout rollout, Member member, JobOptions options) {
    if (member.submissionId() == null) {
      return failed(
          null,
          Problem.of(
              ErrorCode.NOT_REVERTIBLE,
              "The metadata has lost its jobs in a restore. Undo the change with a script"));
    }
    MemberJobs jobs = store.read("get", session -> MemberJobs.read(session, member.submissionId()));
    if (!jobs.unfinished().isEmpty()) {
      return Optional.of(store.read("get", jobs::whileUnfinished));
    }
    if (jobs.inEffect().isEmpty()) {
      return Optional.of(jobs.afterRevert());
    }
    MemberJob obstacle = jobs.irreversible().orElse(null);
    if (obstacle != null) {
      return failed(
          obstacle.id(),
          Problem.of(
              ErrorCode.NOT_REVERTIBLE, "The change is still in place. " + whyFinal(obstacle)));
    }
    submissions.revert(rollout, member, MemberJobs.newest(jobs.inEffect()).id(), options);
    return Optional.empty();
  }

  /** The entry in the inbox makes up for any that was passed over while the member was reserved. */
  private void end(RolloutRef ref, Member member, Status status) {
    store.write(
        "update",
        session -> {
          OpenRollout rollout = RolloutTable.lock(session, ref).orElse(null);
          if (rollout != null
              && MemberTable.lock(session, ref.id(), member.number())
                  .filter(member::equals)
                  .isPresent()) {
            Coordinator.record(session, rollout, member, status);
            RolloutTable.save(session, rollout);
            InboxTable.add(session, new MemberRef(ref, member.number()));
          }
        });
    workflows.wake(ref);
  }

  private static Optional<Status> failed(@Nullable Long jobId, Problem error) {
    return Optional.of(new Status(MemberState.FAILED, jobId, error));
  }

  private static ExecutorService pool() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS_PER_TARGET,
            THREADS_PER_TARGET,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setNameFormat("member-start-%d").setDaemon(true).build(),
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
