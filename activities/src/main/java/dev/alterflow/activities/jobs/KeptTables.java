package dev.alterflow.activities.jobs;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobEvent;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops the tables that finished jobs keep, on request or when their time is up. */
final class KeptTables {
  private static final Logger LOG = LoggerFactory.getLogger(KeptTables.class);
  private static final int MOST_AT_ONCE = 100;

  private final MetadataStore store;
  private final TargetSet targets;

  private final TargetGuard guard;

  KeptTables(MetadataStore store, TargetSet targets, TargetGuard guard) {

    this.store = store;
    this.targets = targets;
    this.guard = guard;
  }

  /** Drops the job's kept tables now. */
  void purge(long jobId, String actor) {
    // Before anything is recorded, so that a purge that is refused leaves the job revertible.
    guard.check(store.read("get", session -> JobTable.request(session, jobId)).target());
    KeptTable.Entry entry =
        store.transact(
            "update",
            session -> {
              KeptTable.Entry found =
                  KeptTable.lock(session, jobId)
                      .orElseThrow(() -> cannotPurge(jobId, "it keeps no table"));
              if (found.usedBy() != null) {
                throw cannotPurge(jobId, "job " + found.usedBy() + " is reverting it");
              }
              KeptTable.expire(session, jobId);
              String names =
                  found.kept().tables().stream()
                      .map(table -> table.keptAs().toString())
                      .collect(joining(", "));
              if (found.revertible() || found.expiresAt().isAfter(Instant.now())) {
                EventTable.add(
                    session, jobId, List.of(new JobEvent(Instant.now(), actor, "purge", names)));
              }
              return found;
            });
    // From here on no revert can start, and if this node dies another finishes the drop.
    guard.ask(entry.target(), session -> drop(targets.get(entry.target()), session, entry.kept()));
    store.write("update", session -> KeptTable.remove(session, jobId));
  }

  /** Drops the target's kept tables whose time is up. */
  void purgeExpired(Target target) {
    for (long jobId :
        store.read("list", session -> KeptTable.expired(session, target.name(), MOST_AT_ONCE))) {
      try {
        purge(jobId, OpenJob.SYSTEM);
      } catch (AlterflowException e) {
        if (e.is(ErrorCode.UNAVAILABLE)
            && !(e.getCause() instanceof MySqlException cause && cause.isContention())) {
          throw e;
        }
        if (!e.is(ErrorCode.ILLEGAL_STATE)) {
          LOG.warn("Cannot drop the tables that job {} keeps: {}", jobId, e.getMessage());
        }
      }
    }
  }

  private static Kept drop(Target target, TargetSession session, Kept kept) {
    try (Watchdog watchdog =
        Watchdog.watch(target, session, Watchdog.Limits.LOCK_WAITS, () -> false)) {
      for (Kept.Table table : kept.tables()) {
        if (kept.isIntact(session, table)) {
          WorkingTables.drop(session, table.keptAs());
        } else if (Catalog.exists(session, table.keptAs())) {
          LOG.warn(
              "{} was made again or rebuilt outside Alterflow, and is left to you", table.keptAs());
        }
      }
      WorkingTables.drop(session, kept.working().stash());
      kept.working().dropIfEmpty(session);
    }
    return kept;
  }

  private static AlterflowException cannotPurge(long jobId, String cause) {
    return new AlterflowException(
        ErrorCode.ILLEGAL_STATE, "Cannot purge job " + jobId + ": " + cause);
  }
}
