package dev.alterflow.activities.jobs.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.control.ControlRow;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.data.DataChange;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.LostTable.Done;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.jobs.store.ServerTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.UnrecordedTable;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.workflows.JobRef;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one target's ledger and the metadata in step, away from the path of any job. It writes what
 * the ledger still lacks, and notices done jobs that are no longer in it.
 */
public final class LedgerUpkeep {
  private static final Logger LOG = LoggerFactory.getLogger(LedgerUpkeep.class);
  private static final int PAGE_SIZE = 200;

  /** Enough for the longest script in one run. */
  private static final int MOST_PAGES = 100;

  private final MetadataStore store;
  private final TargetGuard guard;
  private final Target target;

  /**
   * The schema version at the last comparison. The first goes back only as far as it finds losses.
   */
  private long comparedVersion = Long.MAX_VALUE;

  public LedgerUpkeep(MetadataStore store, TargetGuard guard, Target target) {
    this.store = store;
    this.guard = guard;
    this.target = target;
  }

  /**
   * Throws WRONG_SERVER if the session does not lead to the target's own server.
   *
   * @param thorough whether to compare the jobs even if the highest versions have not changed
   */
  public void run(TargetSession on, boolean thorough) {
    Recognised server = guard.recognise(target, on, null, false).orElse(null);
    // A read-only server is a replica that may still be catching up.
    if (server == null || on.one("SELECT @@read_only").number(0) != 0) {
      return;
    }
    ServerTable.Known known = server.known();
    if (thorough) {
      guard.recoverEndedJobs(target.name());
    }

    boolean inStep = Math.max(server.version(), known.ledgerSince()) == known.version();
    if (thorough || !inStep || known.version() != comparedVersion) {
      findLostJobs(on, server);
      comparedVersion = known.version();
    }
    if (thorough || !inStep) {
      findLostRowJobs(on, known);
    }
    recordOutcomes(on, known.mark());
    if (known.highestJobId() > server.highestJobId()) {
      TargetLedger.raiseHighestJobId(on, known.mark(), known.highestJobId());
    }
  }

  private void recordOutcomes(TargetSession on, String mark) {
    for (int page = 0; page < MOST_PAGES; page++) {
      Map<JobRef, JobOutcome> outcomes =
          store.read("list", session -> UnrecordedTable.first(session, target.name(), PAGE_SIZE));
      if (outcomes.isEmpty()) {
        return;
      }
      on.change("BEGIN");
      outcomes.forEach((job, outcome) -> TargetLedger.record(on, mark, job, outcome));
      on.execute("COMMIT");
      store.write(
          "update", session -> UnrecordedTable.remove(session, target.name(), outcomes.keySet()));
    }
  }

  /**
   * A job enters the ledger after its change, so a replica that missed the change has missed the
   * entry too. What a server loses is a run of its latest jobs, so the search goes from the newest
   * job backwards, until it meets jobs that were there at the last comparison and still are.
   */
  private void findLostJobs(TargetSession on, Recognised server) {
    long ledgerSince = server.known().ledgerSince();
    long before = Long.MAX_VALUE;
    for (int page = 0; page < MOST_PAGES; page++) {
      long upTo = before;
      List<Done> jobs =
          store.read(
              "list",
              session ->
                  LostTable.doneBetween(session, target.name(), ledgerSince, upTo, PAGE_SIZE));
      Set<JobRef> recorded = TargetLedger.ended(on, jobs.stream().map(Done::job).toList());
      boolean intact = true;
      for (Done done : jobs) {
        boolean present = recorded.contains(done.job());
        intact &= present && !done.lost();
        if (present && done.lost()) {
          noteFound(done.job().id());
        } else if (!present && !done.lost()) {
          noteMissing(done.job().id(), hasChange(on, server, done));
        }
      }
      if (jobs.size() < PAGE_SIZE) {
        return;
      }
      before = jobs.get(PAGE_SIZE - 1).version();
      if (intact && before <= comparedVersion) {
        return;
      }
    }
  }

  /** Such a job's control row commits with its rows, so a server has both or neither. */
  private void findLostRowJobs(TargetSession on, ServerTable.Known known) {
    long afterId = known.highestJobId() - (long) PAGE_SIZE * MOST_PAGES;
    List<Done> jobs =
        store.read(
            "list",
            session ->
                LostTable.doneOnRows(
                    session, target.name(), afterId, known.ledgerSince(), 5 * PAGE_SIZE));
    Set<JobRef> recorded = TargetLedger.ended(on, jobs.stream().map(Done::job).toList());
    for (Done done : jobs) {
      if (recorded.contains(done.job()) && done.lost()) {
        noteFound(done.job().id());
      } else if (!recorded.contains(done.job()) && !done.lost()) {
        noteMissing(
            done.job().id(),
            DataChange.isComplete(ControlRow.read(on, JobRequest.mark(done.job()))));
      }
    }
  }

  /** Whether only the entry is missing, as when a node died between the change and the entry. */
  private boolean hasChange(TargetSession on, Recognised server, Done done) {
    long id = done.job().id();
    Optional<KeptTable.Entry> kept = store.read("get", session -> KeptTable.find(session, id));
    if (kept.isPresent()) {
      // Only the job's own rename makes its kept tables.
      return kept.get().kept().tables().stream()
          .anyMatch(table -> Catalog.exists(on, table.keptAs()));
    }
    Fingerprint before = ControlRow.read(on, JobRequest.mark(done.job())).intent();
    if (before == null) {
      return false;
    }
    Statement statement =
        store
            .read(
                "get",
                session ->
                    JobTable.request(
                        session, requireNonNullElse(JobTable.request(session, id).revertOf(), id)))
            .statement();
    if (before.compare(Fingerprint.take(on, statement)) == Fingerprint.Verdict.APPLIED) {
      return true;
    }
    // Its objects look as before. On the server that ran it, that means that it changed nothing,
    // or that a later job has undone it.
    JobOutcome.Change change =
        store.read("get", session -> TargetTable.changeOf(session, id)).orElseThrow();
    return before.serverUuid().equals(server.serverUuid())
        && (Objects.equals(change.before(), change.after()) || server.version() > done.version());
  }

  private void noteMissing(long jobId, boolean hasChange) {
    store.write(
        "update",
        session -> {
          if (hasChange) {
            UnrecordedTable.add(session, target.name(), List.of(jobId));
          } else if (LostTable.add(session, target.name(), jobId)) {
            EventTable.add(session, jobId, OpenJob.SYSTEM, "warning", LostTable.WARNING.message());
            LOG.warn("Target {} has lost the change of job {}", target.name(), jobId);
          }
        });
  }

  private void noteFound(long jobId) {
    store.write(
        "update",
        session -> {
          if (LostTable.remove(session, jobId)) {
            EventTable.add(
                session,
                jobId,
                OpenJob.SYSTEM,
                "found",
                "The target has the job's change after all");
          }
        });
  }
}
