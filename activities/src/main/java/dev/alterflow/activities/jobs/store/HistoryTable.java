package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlHistoryRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.JobState;
import dev.alterflow.api.WireName;
import dev.alterflow.workflows.JobRef;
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
      JobRequest request, JobState state, @Nullable Plan plan, @Nullable Instant startedAt) {
    public Original asOriginal(MetadataSession session, Kept kept) {
      Plan ran = requireNonNull(plan);
      List<Original.LaterJob> later =
          ran instanceof Plan.Copy copy
              ? LaterJobs.finished(session, request, copy.after().name())
              : List.of();
      return new Original(
          request.id(), request.statement(), ran, requireNonNull(startedAt), kept, later);
    }
  }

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
    WebhookEvents.jobEntered(session, job);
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
                    Columns.parse(row.getPlanJson(), Plan.class),
                    Columns.instantOrNull(row.getStartedAt())));
  }

  /** How the job ended. One that the metadata has lost counts as cancelled, as it runs no more. */
  public static JobState finalState(MetadataSession session, JobRef ref) {
    return find(session, ref.id())
        .filter(job -> job.request().ref().equals(ref))
        .map(Finished::state)
        .orElse(JobState.CANCELLED);
  }

  /**
   * Returns the marks of the finished jobs among those with these ids, except for jobs on rows that
   * did not succeed. Their control rows must stay, as a retry asks them what was committed.
   */
  public static Set<String> marks(MetadataSession session, Collection<Long> ids) {
    return session
        .sql()
        .select(DDL_STATEMENT.JOB_ID, DDL_STATEMENT.TOKEN)
        .from(DDL_HISTORY.join(DDL_STATEMENT).on(DDL_STATEMENT.JOB_ID.eq(DDL_HISTORY.JOB_ID)))
        .where(
            DDL_HISTORY.JOB_ID.in(ids),
            DDL_HISTORY
                .STATE
                .eq(JobState.DONE.wireName())
                .or(
                    DDL_STATEMENT.TYPE.notIn(
                        StatementType.DATA.wireName(), StatementType.BATCHED_DATA.wireName())))
        .fetchSet(row -> JobRequest.mark(new JobRef(row.value1(), row.value2())));
  }
}
