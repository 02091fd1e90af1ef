package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_UNRECORDED;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlUnrecordedRecord;
import dev.alterflow.workflows.JobRef;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Finished jobs that have yet to be written to their target's ledger. Failed and cancelled jobs get
 * there this way, so that a queued job can be cancelled while its target is away.
 */
public final class UnrecordedTable {
  private UnrecordedTable() {}

  public static void add(MetadataSession session, String target, List<Long> jobIds) {
    DdlUnrecordedRecord[] rows =
        jobIds.stream()
            .map(id -> new DdlUnrecordedRecord(target, id))
            .toArray(DdlUnrecordedRecord[]::new);
    session.sql().insertInto(DDL_UNRECORDED).set(rows).onDuplicateKeyIgnore().execute();
  }

  /** Returns the outcomes of the first of the target's jobs. */
  public static Map<JobRef, JobOutcome> first(MetadataSession session, String target, int most) {
    return session
        .sql()
        .select(DDL_HISTORY.fields())
        .select(DDL_STATEMENT.TOKEN)
        .from(DDL_UNRECORDED)
        .straightJoin(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_UNRECORDED.JOB_ID))
        .straightJoin(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_UNRECORDED.JOB_ID))
        .where(DDL_UNRECORDED.TARGET.eq(target))
        .orderBy(DDL_UNRECORDED.JOB_ID)
        .limit(most)
        .fetchMap(
            row -> new JobRef(row.get(DDL_HISTORY.JOB_ID), row.get(DDL_STATEMENT.TOKEN)),
            row -> JobOutcome.of(session, row.into(DDL_HISTORY)));
  }

  public static void remove(MetadataSession session, String target, Collection<JobRef> jobs) {
    session
        .sql()
        .deleteFrom(DDL_UNRECORDED)
        .where(
            DDL_UNRECORDED.TARGET.eq(target),
            DDL_UNRECORDED.JOB_ID.in(jobs.stream().map(JobRef::id).toList()))
        .execute();
  }
}
