package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_KEPT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;

import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WireName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout needs to know of a member's job, which leaves out its statement.
 *
 * @param revertible whether it keeps tables for a revert
 */
public record MemberJob(
    long id,
    String type,
    JobState state,
    boolean started,
    boolean revertible,
    @Nullable Long retryOf,
    @Nullable Long revertOf,
    @Nullable Problem error) {

  /** Returns the submission's jobs and their reverts, in the order of their ids. */
  public static List<MemberJob> of(MetadataSession session, String submissionId) {
    List<MemberJob> jobs =
        new ArrayList<>(
            read(session, "statement_by_submission", DDL_STATEMENT.SUBMISSION_ID.eq(submissionId)));
    List<Long> done =
        jobs.stream().filter(job -> job.state() == JobState.DONE).map(MemberJob::id).toList();
    if (!done.isEmpty()) {
      jobs.addAll(read(session, JobViews.BY_REVERT, DDL_STATEMENT.REVERT_OF.in(done)));
    }
    jobs.sort(Comparator.comparingLong(MemberJob::id));
    return jobs;
  }

  /** One statement reads all tables, so a job that is moving to history shows exactly once. */
  private static List<MemberJob> read(MetadataSession session, String index, Condition which) {
    return session
        .sql()
        .select(
            DDL_STATEMENT.JOB_ID,
            DDL_STATEMENT.TYPE,
            DSL.coalesce(DDL_JOB.STATE, DDL_HISTORY.STATE),
            DSL.field(DSL.coalesce(DDL_JOB.STARTED_AT, DDL_HISTORY.STARTED_AT).isNotNull()),
            DSL.field(DDL_KEPT.REVERTIBLE.isTrue().and(DDL_KEPT.EXPIRES_AT.gt(Columns.now()))),
            DDL_STATEMENT.RETRY_OF,
            DDL_STATEMENT.REVERT_OF,
            DSL.coalesce(DDL_JOB.ERROR_JSON, DDL_HISTORY.ERROR_JSON))
        .from(DDL_STATEMENT.forceIndex(index))
        .leftJoin(DDL_JOB)
        .on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
        .leftJoin(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
        .leftJoin(DDL_KEPT)
        .on(DDL_KEPT.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
        .where(which)
        .fetch(
            row ->
                new MemberJob(
                    row.value1(),
                    row.value2(),
                    WireName.parse(JobState.class, row.value3()),
                    row.value4(),
                    Objects.equals(row.value5(), true),
                    row.value6(),
                    row.value7(),
                    Columns.parse(row.value8(), Problem.class)));
  }
}
