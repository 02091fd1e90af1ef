package dev.alterflow.activities.jobs.ledger;

import dev.alterflow.activities.jobs.ledger.TargetLedger.Reading;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.ServerTable;
import dev.alterflow.activities.jobs.store.ServerTable.Known;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.Problem;
import dev.alterflow.workflows.JobRef;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes sure, before any work on a connection, that it leads to the target's own data and that the
 * metadata is not behind the target. A session never reconnects, so the answer holds for its life.
 * Without this, a wrong address would let a queued DROP TABLE run on an unrelated server.
 */
public final class TargetGuard {
  private static final Logger LOG = LoggerFactory.getLogger(TargetGuard.class);

  private final MetadataStore store;
  private final TargetSet targets;
  private final MetadataRecovery recovery;

  public TargetGuard(MetadataStore store, TargetSet targets, Scheduler scheduler) {
    this.store = store;
    this.targets = targets;
    recovery = new MetadataRecovery(store, scheduler);
  }

  /** Runs a request's work on the target, or refuses with WRONG_SERVER. */
  public <T> T ask(String name, Function<TargetSession, T> work) {
    return targets.ask(
        name,
        session -> {
          recognise(targets.get(name), session, null, false);
          return work.apply(session);
        });
  }

  /** Refuses with WRONG_SERVER unless the target's address leads to its own server. */
  public void check(String name) {
    targets.ask(name, session -> recognise(targets.get(name), session, null, false));
  }

  /**
   * Checks the target before jobs are added, and marks its server if they are the first.
   *
   * @return nothing if the server could not be marked
   */
  public Optional<Recognised> checkForSubmission(Target target) {
    return targets.ask(target.name(), session -> recognise(target, session, null, true));
  }

  /**
   * Checks the connection on which a step is about to work. The job itself may be paused or ended
   * by this, so the step must read it again afterwards.
   *
   * @return nothing if the server could not be marked
   */
  public Optional<Recognised> checkForStep(Target target, TargetSession session, JobRef job) {
    return recognise(target, session, job, true);
  }

  /**
   * Writes to the ledger that a job is done, if the target still is the server that made the
   * change: on a replica that was promoted since, the entry would hide that the change is missing.
   * An entry that is not written here is added by {@link LedgerUpkeep}, once that has seen the
   * change.
   */
  public void recordDone(Target target, Recognised server, JobRef job, JobOutcome outcome) {
    try (TargetSession session = target.borrow()) {
      if (ServerFacts.read(session).uuid().equals(server.serverUuid())) {
        TargetLedger.record(session, server.known().mark(), job, outcome);
      }
    } catch (MySqlException e) {
      LOG.warn("Job {} will enter the ledger of its target later: error {}", job.id(), e.errno());
    }
  }

  /** Takes the server at the target's address, as it is now, for the target's own. */
  public void accept(String name, String actor) {
    targets.get(name).reconnect();
    targets.ask(
        name,
        session -> {
          Known known = known(name);
          if (TargetLedger.read(session, known.mark(), null).isEmpty()) {
            // With a new mark, the server before no longer passes for the target.
            mark(name, session, known.marked() ? UUID.randomUUID().toString() : known.mark());
          }
          return recognise(targets.get(name), session, null, false);
        });
    store.write(
        "update",
        session -> {
          LostTable.acknowledge(
              session, LostTable.unacknowledged(session).getOrDefault(name, List.of()));
          EventTable.addForUnfinished(
              session, name, new JobEvent(Instant.now(), actor, "accept-target", name));
        });
    LOG.info("{} accepted the server of target {}", actor, name);
  }

  /** Ends the unfinished jobs that the ledger has as ended, even if none of them gets to run. */
  public void recoverEndedJobs(String target) {
    ask(
        target,
        on -> {
          List<JobRef> open = store.read("list", session -> JobTable.undecided(session, target));
          boolean anyEnded = known(target).marked() && !TargetLedger.ended(on, open).isEmpty();
          if (anyEnded) {
            recovery.catchUp(target, on, 0, 0);
          }
          return anyEnded;
        });
  }

  /**
   * Throws WRONG_SERVER if the server lacks the target's mark. Returns nothing if the target has no
   * mark yet. It gets one only with its first job, so a mistyped address can be corrected until
   * then.
   */
  Optional<Recognised> recognise(
      Target target, TargetSession session, @Nullable JobRef job, boolean forJobs) {
    String name = target.name();
    Known known = known(name);
    if (!known.marked()) {
      if (!(forJobs || known.highestJobId() > 0) || !tryToMark(name, session, known.mark())) {
        return Optional.empty();
      }
      known = known(name);
    }
    Reading reading = TargetLedger.read(session, known.mark(), job).orElse(null);
    if (reading == null) {
      Problem problem = wrongServer(target);
      showProblem(known, problem);
      // The address may be corrected while the pool still holds connections to this server.
      target.reconnect();
      throw new AlterflowException(problem, null);
    }
    showProblem(known, null);
    // Other jobs may have ended between the two readings, so only a second look proves anything.
    if (reading.hasOutcome() || (isBehind(known, reading) && isBehind(known(name), reading))) {
      recovery.catchUp(name, session, reading.version(), reading.highestJobId());
    }
    List<String> otherNames =
        reading.otherMarks().isEmpty()
            ? List.of()
            : store.read(
                "get", metadata -> ServerTable.targetsWith(metadata, reading.otherMarks()));
    return Optional.of(
        new Recognised(
            known, reading.serverUuid(), reading.version(), reading.highestJobId(), otherNames));
  }

  private static boolean isBehind(Known known, Reading reading) {
    return reading.version() > known.version() || reading.highestJobId() > known.highestJobId();
  }

  /** Where the mark cannot be written no job can write either, and its own error says why. */
  private boolean tryToMark(String target, TargetSession session, String mark) {
    try {
      mark(target, session, mark);
      return true;
    } catch (MySqlException e) {
      if (e.isReadOnly() || e.isAccessDenied() || e.isContention()) {
        return false;
      }
      throw e;
    }
  }

  private void mark(String target, TargetSession on, String mark) {
    TargetLedger.mark(on, target, mark);
    // Metadata that is new, or older than its marks, takes up the numbering where that left off.
    for (String earlier : TargetLedger.marksOf(on, target)) {
      TargetLedger.read(on, earlier, null)
          .filter(reading -> isBehind(known(target), reading))
          .ifPresent(
              reading -> recovery.catchUp(target, on, reading.version(), reading.highestJobId()));
    }
    store.write("update", session -> ServerTable.setMarked(session, target, mark));
  }

  /**
   * Describes an earlier job in the same database that came through another name for this server.
   * Claims order only the jobs of one target, so the two could otherwise run at once.
   */
  public Optional<String> earlierJobOnSameServer(Recognised server, JobRequest job) {
    if (server.otherNames().isEmpty()) {
      return Optional.empty();
    }
    return store
        .read("list", session -> JobTable.earlierInSameDatabase(session, server.otherNames(), job))
        .entrySet()
        .stream()
        .filter(earlier -> mayHoldMark(earlier.getKey(), server.known().mark()))
        .findFirst()
        .map(
            earlier ->
                "Job %d of target %s comes first: it is in the same database of the same server"
                    .formatted(earlier.getValue(), earlier.getKey()));
  }

  /** A server that was cloned from another has the other's mark, but not the other way round. */
  private boolean mayHoldMark(String target, String mark) {
    try {
      return targets.ask(target, session -> TargetLedger.read(session, mark, null).isPresent());
    } catch (AlterflowException e) {
      LOG.debug("Cannot ask target {}, which therefore counts as the same server", target, e);
      return true;
    }
  }

  private void showProblem(Known known, @Nullable Problem problem) {
    if (!Objects.equals(known.problem(), problem)) {
      store.write("update", session -> ServerTable.setProblem(session, known.mark(), problem));
    }
  }

  private Known known(String target) {
    return store.read("get", session -> ServerTable.read(session, target));
  }

  private static Problem wrongServer(Target target) {
    return Problem.of(
        ErrorCode.WRONG_SERVER,
        ("The address of target %1$s leads to a server that lacks the target's mark: it is another server,"
                + " or its schema _alterflow was dropped, not replicated or closed to this account."
                + " Correct that, or if this is the right server, run 'alterflow target accept %1$s'")
            .formatted(target.name()));
  }
}
