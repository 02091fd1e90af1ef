package dev.alterflow.activities.jobs.submit;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.jobs.store.DatabaseTable;
import dev.alterflow.activities.jobs.store.DatabaseTable.Entry;
import dev.alterflow.activities.jobs.store.JobOutcome;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Definitions;
import dev.alterflow.activities.mysql.catalog.Schemas;
import dev.alterflow.activities.mysql.catalog.TableSearch;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells whether a database is still the one that earlier jobs ran in. MySQL gives a database no id
 * and no time of creation, so a drop outside Alterflow shows only in what the database holds.
 */
final class DroppedDatabases {
  private static final int MOST_JOBS_COMPARED = 200;

  /** What a database's contents say. */
  enum Verdict {
    SAME,
    /** It has nothing from before the last job, and nothing that the jobs left in it. */
    DROPPED,
    /** It has objects under the names that jobs left, but all are newer and defined otherwise. */
    UNCERTAIN
  }

  private final MetadataStore store;

  DroppedDatabases(MetadataStore store) {
    this.store = store;
  }

  /**
   * Looks at the database and records a drop. That must come before any new job fills it again,
   * which would hide the drop.
   */
  Verdict inspect(String target, TargetSession on, String database) {
    List<Entry> jobs = jobsSinceLastDrop(target, database);
    Entry lastDone = jobs.stream().filter(Entry::done).findFirst().orElse(null);
    if (lastDone == null || jobs.stream().anyMatch(job -> job.finishedAt() == null)) {
      return Verdict.SAME;
    }
    Duration age = Duration.between(requireNonNull(lastDone.finishedAt()), Instant.now());
    Verdict verdict =
        TableSearch.anyOlderThan(on, database, age) ? Verdict.SAME : compare(on, database, jobs);
    if (verdict != Verdict.SAME && !jobs.equals(jobsSinceLastDrop(target, database))) {
      return Verdict.SAME; // A new job may have changed the objects while they were compared.
    }
    if (verdict == Verdict.DROPPED) {
      store.write(
          "update",
          session -> DatabaseTable.setDroppedAfter(session, target, database, jobs.get(0).jobId()));
    }
    return verdict;
  }

  private List<Entry> jobsSinceLastDrop(String target, String database) {
    return store.read(
        "list",
        session ->
            DatabaseTable.jobs(
                session,
                target,
                database,
                DatabaseTable.droppedAfter(session, target, database),
                MOST_JOBS_COMPARED));
  }

  /** Looks for what each job left behind, unless a later job changed the same objects. */
  private Verdict compare(TargetSession on, String database, List<Entry> jobs) {
    boolean exists = Schemas.defaults(on, database).isPresent();
    Verdict verdict = Verdict.SAME;
    Set<ObjectName> changedLater = new HashSet<>();
    for (Entry job : jobs.stream().filter(Entry::done).toList()) {
      List<ObjectName> changed =
          changedBy(store.read("get", session -> JobTable.request(session, job.jobId())));
      boolean superseded = !Collections.disjoint(changedLater, changed);
      changedLater.addAll(changed);
      if (superseded
          || !job.leftSomething()
          || changed.stream().noneMatch(name -> name.schema().equals(database))) {
        continue;
      }
      if (!exists) {
        return Verdict.DROPPED;
      }
      // The database's own definition is the same again after a drop, and an event may drop itself.
      ObjectName.Kind kind = changed.get(0).kind();
      if (kind == ObjectName.Kind.SCHEMA || kind == ObjectName.Kind.EVENT) {
        continue;
      }
      List<String> now =
          changed.stream().distinct().flatMap(name -> Definitions.read(on, name).stream()).toList();
      if (!now.isEmpty() && Fingerprint.sameTable(String.join(";\n\n", now), leftBy(job))) {
        return Verdict.SAME;
      }
      verdict = now.isEmpty() && verdict != Verdict.UNCERTAIN ? Verdict.DROPPED : Verdict.UNCERTAIN;
    }
    return verdict;
  }

  private String leftBy(Entry job) {
    return store
        .read("get", session -> TargetTable.changeOf(session, job.jobId()))
        .map(JobOutcome.Change::after)
        .orElse("");
  }

  private static List<ObjectName> changedBy(JobRequest job) {
    if (job.revertOf() == null) {
      return job.statement().changes();
    }
    return job.objects().stream()
        .map(table -> ObjectName.of(new TableName(table.database(), requireNonNull(table.name()))))
        .toList();
  }
}
