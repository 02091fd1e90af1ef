package dev.alterflow.activities.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.change.copy.CopyTables;
import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.change.shadow.WorkingTables;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.store.EventTable;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.OpenJob;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.activities.steps.Attempt;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records the tables that a job keeps, and drops them on request or when their time is up. */
public final class KeptTables {
  private static final Logger LOG = LoggerFactory.getLogger(KeptTables.class);
  private static final int MOST_AT_ONCE = 100;

  private final MetadataStore store;
  private final TargetSet targets;

  private final TargetGuard guard;

  public KeptTables(MetadataStore store, TargetSet targets, TargetGuard guard) {
    this.guard = guard;
    this.store = store;
    this.targets = targets;
  }

  /** Returns what a job whose change took effect keeps, or null for nothing. */
  public static @Nullable Kept describe(
      Attempt attempt, TargetSession session, @Nullable LogPosition swap) {
    JobPlan plan = attempt.plan();
    Map<TableName, TableName> keptAs = new LinkedHashMap<>();
    WorkingTables working;
    TableName replacement;
    if (plan.method() == Method.COPY) {
      working = new CopyTables(attempt).working();
      keptAs.put(working.source(), working.kept());
      replacement = requireNonNull(plan.after()).name();
    } else if (!plan.setAside().isEmpty()) {
      working = new WorkingTables(attempt.mark(), plan.setAside().get(0), false);
      for (int n = 0; n < plan.setAside().size(); n++) {
        keptAs.put(plan.setAside().get(n), working.kept(n));
      }
      replacement =
          attempt.statement().type() == StatementType.TRUNCATE_TABLE ? working.source() : null;
    } else {
      return null;
    }
    List<Kept.Table> tables = new ArrayList<>();
    keptAs.forEach(
        (original, name) -> {
          OptionalLong id = Fingerprint.tableId(session, name);
          tables.add(
              new Kept.Table(
                  original,
                  name,
                  Catalog.size(session, name).bytes(),
                  id.isPresent() ? id.getAsLong() : null));
        });
    return new Kept(
        working,
        tables,
        ServerFacts.read(session).uuid(),
        swap,
        replacement == null ? null : definition(session, replacement));
  }

  /** Drops the job's kept tables now. */
  public void purge(long jobId, String actor) {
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
  public void purgeExpired(Target target) {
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

  /** Whether the table exists and is the recorded one, not another that has its name. */
  public static boolean isOurs(TargetSession session, Kept kept, Kept.Table table) {
    Long id = table.innodbId();
    return Catalog.exists(session, table.keptAs())
        && (id == null
            || !ServerFacts.read(session).uuid().equals(kept.serverUuid())
            || Fingerprint.tableId(session, table.keptAs()).equals(OptionalLong.of(id)));
  }

  private static Kept drop(Target target, TargetSession session, Kept kept) {
    try (Watchdog watchdog =
        Watchdog.watch(target, session, Watchdog.Limits.LOCK_WAITS, () -> false)) {
      for (Kept.Table table : kept.tables()) {
        if (isOurs(session, kept, table)) {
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

  /** A table that is gone again already matches no later one. */
  private static String definition(TargetSession session, TableName table) {
    return Catalog.exists(session, table)
        ? Catalog.withoutAutoIncrement(Catalog.showCreate(session, table))
        : "";
  }

  private static AlterflowException cannotPurge(long jobId, String cause) {
    return new AlterflowException(
        ErrorCode.ILLEGAL_STATE, "Cannot purge job " + jobId + ": " + cause);
  }
}
