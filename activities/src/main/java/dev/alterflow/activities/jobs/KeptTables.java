package dev.alterflow.activities.jobs;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops the tables that finished jobs keep, on request or when their time is up. */
final class KeptTables {
  private static final Logger LOG = LoggerFactory.getLogger(KeptTables.class);
  private static final int MAX_PURGES_PER_RUN = 100;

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
    // This comes before anything is recorded, so that a refused purge leaves the job revertible.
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
                EventTable.add(session, jobId, actor, "purge", names);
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
        store.read(
            "list", session -> KeptTable.expired(session, target.name(), MAX_PURGES_PER_RUN))) {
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

  /**
   * Notices the kept tables whose database was dropped outside Alterflow. This never drops one: if
   * the DROP DATABASE was a mistake, a table that is kept elsewhere is all that is left of the
   * rows.
   */
  void discardDropped(Target target, TargetSession on) {
    List<KeptTable.Entry> entries =
        store.read("list", session -> KeptTable.ofTarget(session, target.name()));
    // A read-only server may be a replica that has yet to receive the tables.
    if (entries.isEmpty() || on.one("SELECT @@read_only").number(0) != 0) {
      return;
    }
    Set<String> intact = new HashSet<>();
    for (KeptTable.Entry entry : entries) {
      Kept kept = entry.kept();
      List<Kept.Table> gone =
          kept.working().sideSchemas() || kept.tables().stream().allMatch(kept::liesApart)
              ? List.of()
              : kept.tables().stream().filter(table -> isGone(on, table.keptAs(), intact)).toList();
      if (!gone.isEmpty() || (entry.revertible() && outlivedADatabase(on, kept))) {
        store.write("update", session -> discard(session, entry.jobId(), gone));
      }
    }
  }

  /**
   * The database may have been created again since, so this looks for the kept table too. Once a
   * database's oldest kept table is found, it was not dropped, and the others need no query.
   */
  private static boolean isGone(TargetSession on, TableName keptAs, Set<String> intact) {
    if (!intact.contains(keptAs.schema()) && !Catalog.exists(on, keptAs)) {
      return true;
    }
    intact.add(keptAs.schema());
    return false;
  }

  private static boolean outlivedADatabase(TargetSession on, Kept kept) {
    return kept.tables().stream()
        .filter(table -> !table.keptAs().schema().equals(table.original().schema()))
        .map(table -> table.original().schema())
        .distinct()
        .anyMatch(database -> Schemas.defaults(on, database).isEmpty());
  }

  /**
   * A revert may have moved the tables meanwhile, and a job that the target lost never made them.
   */
  private static void discard(MetadataSession session, long jobId, List<Kept.Table> gone) {
    KeptTable.lock(session, jobId)
        .filter(entry -> entry.usedBy() == null && !LostTable.contains(session, jobId))
        .ifPresent(entry -> KeptTable.discard(session, entry, gone::contains));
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
      WorkingTables.drop(session, kept.working().hidden(kept.working().stash()));
      kept.working().dropIfEmpty(session);
    }
    return kept;
  }

  private static AlterflowException cannotPurge(long jobId, String cause) {
    return new AlterflowException(
        ErrorCode.ILLEGAL_STATE, "Cannot purge job " + jobId + ": " + cause);
  }
}
