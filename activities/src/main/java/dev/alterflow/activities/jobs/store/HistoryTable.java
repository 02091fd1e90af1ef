package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;

import dev.alterflow.activities.change.plan.JobPlan;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlHistoryRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.api.JobState;
import dev.alterflow.api.WireName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finished jobs. */
public final class HistoryTable {
  private HistoryTable() {}

  /** What a revert needs to know of the job that it undoes. */
  public record Finished(
      JobRequest request, JobState state, @Nullable JobPlan plan, @Nullable Instant startedAt) {}

  /** Moves jobs of one target from ddl_job and ddl_reorg to ddl_history. */
  public static void add(
      MetadataSession session, List<OpenJob> jobs, JobState state, @Nullable Long schemaVersion) {
    Rows.insert(
        session,
        DDL_HISTORY,
        jobs.stream().map(job -> close(session, job, state, schemaVersion)).toList());
    session
        .sql()
        .deleteFrom(DDL_JOB)
        .where(DDL_JOB.JOB_ID.in(jobs.stream().map(OpenJob::id).toList()))
        .execute();
    EventTable.addUnsaved(session, jobs);
    if (state != JobState.DONE) {
      UnrecordedTable.add(
          session, jobs.get(0).request().target(), jobs.stream().map(OpenJob::id).toList());
    }
  }

  /** Corrects the time of a job that had really ended before. */
  public static void setFinishedAt(MetadataSession session, long id, Instant time) {
    session
        .sql()
        .update(DDL_HISTORY)
        .set(DDL_HISTORY.FINISHED_AT, Columns.time(time))
        .where(DDL_HISTORY.JOB_ID.eq(id))
        .execute();
  }

  private static DdlHistoryRecord close(
      MetadataSession session, OpenJob job, JobState state, @Nullable Long schemaVersion) {
    job.moveTo(state);
    DdlJobRecord open = job.row();
    DdlHistoryRecord row = new DdlHistoryRecord();
    row.setJobId(job.id());
    row.setState(open.getState());
    row.setQueue(open.getQueue());
    row.setMethod(open.getMethod());
    row.setOptionsJson(open.getOptionsJson());
    row.setPlanJson(open.getPlanJson());
    row.setWarningsJson(open.getWarningsJson());
    row.setErrorJson(state == JobState.DONE ? null : open.getErrorJson());
    row.setSchemaVersion(schemaVersion);
    row.setStartedAt(open.getStartedAt());
    row.setFinishedAt(Columns.now());
    row.setHadWorkflow(job.workflowStarted());
    if (job.lane() == JobQueue.REORG && job.startedAt() != null) {
      ReorgTable.moveInto(session, row);
    }
    return row;
  }

  public static Optional<Finished> find(MetadataSession session, long id) {
    return session
        .sql()
        .selectFrom(DDL_HISTORY)
        .where(DDL_HISTORY.JOB_ID.eq(id))
        .fetchOptional()
        .map(
            row ->
                new Finished(
                    JobTable.request(session, id),
                    WireName.parse(JobState.class, row.getState()),
                    Columns.parse(row.getPlanJson(), JobPlan.class),
                    Columns.instantOrNull(row.getStartedAt())));
  }

  /** Returns those of the jobs that are finished; their tokens must match too. */
  public static List<JobRef> finished(MetadataSession session, Collection<JobRef> jobs) {
    return session
        .sql()
        .select(DDL_STATEMENT.JOB_ID, DDL_STATEMENT.TOKEN)
        .from(DDL_HISTORY.join(DDL_STATEMENT).on(DDL_STATEMENT.JOB_ID.eq(DDL_HISTORY.JOB_ID)))
        .where(DDL_HISTORY.JOB_ID.in(jobs.stream().map(JobRef::id).toList()))
        .fetch(row -> new JobRef(row.value1(), row.value2()))
        .stream()
        .filter(Set.copyOf(jobs)::contains)
        .toList();
  }
}
