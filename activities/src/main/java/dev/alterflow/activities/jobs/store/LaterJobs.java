package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_OBJECT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.JobState;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jooq.impl.DSL;

/** Finds the jobs that came after a revertible job, on the same tables. */
public final class LaterJobs {
  private LaterJobs() {}

  /**
   * A job that must be reverted or cancelled before an earlier one on the table can be reverted.
   */
  public record Newer(long jobId, TableName table) {}

  private record Name(String target, TableName table) {}

  /**
   * Returns, for each job that has one, the newest later job that has changed one of its tables or
   * dropped their database, or still may. A job that was reverted does not count.
   */
  public static Map<Long, Newer> superseding(
      MetadataSession session, Map<JobRequest, List<TableName>> tablesOfJobs) {
    long oldest = tablesOfJobs.keySet().stream().mapToLong(JobRequest::id).min().orElse(0);
    Set<TableName> all = tablesOfJobs.values().stream().flatMap(List::stream).collect(toSet());
    Map<Name, Long> newest = new HashMap<>();
    for (List<TableName> some : Iterables.partition(all, 1000)) {
      newest.putAll(newestChanges(session, some, oldest));
    }
    Map<Long, Newer> superseding = new HashMap<>();
    tablesOfJobs.forEach(
        (job, tables) -> {
          for (TableName table : tables) {
            long id =
                Math.max(
                    newest.getOrDefault(new Name(job.target(), table), 0L),
                    newest.getOrDefault(
                        new Name(job.target(), new TableName(table.schema(), "")), 0L));
            if (id > job.id()) {
              superseding.merge(
                  job.id(),
                  new Newer(id, table),
                  (one, other) -> one.jobId() > other.jobId() ? one : other);
            }
          }
        });
    return superseding;
  }

  /** Returns the finished later jobs on a table, also under the names that they gave it. */
  static List<Original.LaterJob> finished(
      MetadataSession session, JobRequest job, TableName table) {
    SortedMap<Long, Original.LaterJob> found = new TreeMap<>();
    Set<TableName> seen = new HashSet<>(List.of(table));
    Deque<TableName> names = new ArrayDeque<>(seen);
    while (!names.isEmpty()) {
      for (long id : finishedOn(session, job, names.pop())) {
        HistoryTable.Finished later = HistoryTable.find(session, id).orElseThrow();
        JobRequest request = later.request();
        Alteration alteration = null;
        if (later.plan() instanceof Plan.Copy copy) {
          alteration = request.statement().alteration();
          if (seen.add(copy.after().name())) {
            names.add(copy.after().name());
          }
        }
        found.put(
            id,
            new Original.LaterJob(
                id,
                request.mark(),
                later.state() == JobState.DONE,
                request.revertOf(),
                later.plan(),
                alteration));
      }
    }
    return List.copyOf(found.values());
  }

  private static List<Long> finishedOn(MetadataSession session, JobRequest job, TableName table) {
    return session
        .sql()
        .select(DDL_OBJECT.JOB_ID)
        .from(DDL_OBJECT)
        .join(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .join(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .where(
            DDL_OBJECT.NAME.eq(table.name()),
            DDL_OBJECT.DATABASE_NAME.eq(table.schema()),
            DDL_OBJECT.JOB_ID.gt(job.id()),
            DDL_OBJECT.CHANGED.isTrue(),
            DDL_STATEMENT.TARGET.eq(job.target()))
        .fetch(DDL_OBJECT.JOB_ID);
  }

  /**
   * A DROP DATABASE has the empty name. Reverts are left out: a job counts until its revert is
   * done.
   */
  private static Map<Name, Long> newestChanges(
      MetadataSession session, Collection<TableName> tables, long after) {
    return session
        .sql()
        .select(
            DDL_STATEMENT.TARGET,
            DDL_OBJECT.DATABASE_NAME,
            DDL_OBJECT.NAME,
            DSL.max(DDL_OBJECT.JOB_ID))
        .from(DDL_OBJECT)
        .join(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .leftJoin(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .where(
            DDL_OBJECT.NAME.in(
                Stream.concat(Stream.of(""), tables.stream().map(TableName::name))
                    .collect(toSet())),
            DDL_OBJECT.DATABASE_NAME.in(tables.stream().map(TableName::schema).collect(toSet())),
            DDL_OBJECT.JOB_ID.gt(after),
            DDL_OBJECT.CHANGED.isTrue(),
            DDL_OBJECT
                .NAME
                .ne("")
                .or(DDL_STATEMENT.TYPE.eq(StatementType.DROP_DATABASE.wireName())),
            DDL_STATEMENT.REVERT_OF.isNull(),
            DDL_HISTORY.STATE.isNull().or(DDL_HISTORY.STATE.eq(JobState.DONE.wireName())),
            JobViews.revertedBy().isNull())
        .groupBy(DDL_STATEMENT.TARGET, DDL_OBJECT.DATABASE_NAME, DDL_OBJECT.NAME)
        .fetchMap(
            row -> new Name(row.value1(), new TableName(row.value2(), row.value3())),
            row -> row.value4());
  }
}
