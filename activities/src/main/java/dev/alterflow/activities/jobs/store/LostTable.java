package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_CHANGE;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_LOST;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlLostRecord;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import dev.alterflow.workflows.JobRef;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Jobs that are done, but whose change the target lost in a failover or a restore. */
public final class LostTable {
  /** Shown on each such job. */
  public static final Warning WARNING =
      Warning.of(
          WarningCode.CHANGE_LOST,
          "The target has no record of this job: it failed over to a replica, or was restored from a backup, that had not received it."
              + " Check the table. If the change is missing, submit it again, under a new key if it had one");

  private LostTable() {}

  /** A job that is done, with the schema version that it got. */
  public record Done(JobRef job, long version, boolean lost) {}

  /** Returns the target's done jobs with versions strictly between the two, newest first. */
  public static List<Done> doneBetween(
      MetadataSession session, String target, long after, long before, int most) {
    return session
        .sql()
        .select(DDL_CHANGE.JOB_ID, DDL_STATEMENT.TOKEN, DDL_CHANGE.VERSION, DDL_LOST.JOB_ID)
        .from(DDL_CHANGE)
        .straightJoin(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_CHANGE.JOB_ID))
        .straightJoin(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_CHANGE.JOB_ID))
        .leftJoin(DDL_LOST)
        .on(DDL_LOST.JOB_ID.eq(DDL_CHANGE.JOB_ID))
        .where(
            DDL_CHANGE.TARGET.eq(target),
            DDL_CHANGE.VERSION.gt(after),
            DDL_CHANGE.VERSION.lt(before))
        .orderBy(DDL_CHANGE.VERSION.desc())
        .limit(most)
        .fetch(
            row ->
                new Done(
                    new JobRef(row.value1(), row.value2()), row.value3(), row.value4() != null));
  }

  /**
   * Returns the target's newest done jobs on rows, which have no version and so get 0.
   *
   * @param afterId bounds the search, which passes over other jobs one by one
   * @param afterVersion leaves out the jobs up to the one that got this schema version
   */
  public static List<Done> doneOnRows(
      MetadataSession session, String target, long afterId, long afterVersion, int most) {
    long ofVersion =
        session
            .sql()
            .select(DDL_CHANGE.JOB_ID)
            .from(DDL_CHANGE)
            .where(DDL_CHANGE.TARGET.eq(target), DDL_CHANGE.VERSION.eq(afterVersion))
            .fetchOptional(DDL_CHANGE.JOB_ID)
            .orElse(0L);
    return session
        .sql()
        .select(DDL_HISTORY.JOB_ID, DDL_STATEMENT.TOKEN, DDL_LOST.JOB_ID)
        .from(DDL_HISTORY)
        .straightJoin(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_HISTORY.JOB_ID))
        .leftJoin(DDL_LOST)
        .on(DDL_LOST.JOB_ID.eq(DDL_HISTORY.JOB_ID))
        .where(
            DDL_HISTORY.STATE.eq(JobState.DONE.wireName()),
            DDL_HISTORY.JOB_ID.gt(Math.max(afterId, ofVersion)),
            DDL_HISTORY.SCHEMA_VERSION.isNull(),
            DDL_STATEMENT.TARGET.eq(target))
        .orderBy(DDL_HISTORY.JOB_ID.desc())
        .limit(most)
        .fetch(row -> new Done(new JobRef(row.value1(), row.value2()), 0, row.value3() != null));
  }

  /** Returns false if the job was known to be lost. */
  public static boolean add(MetadataSession session, String target, long jobId) {
    return session
            .sql()
            .insertInto(DDL_LOST)
            .set(new DdlLostRecord(jobId, target, false))
            .onDuplicateKeyIgnore()
            .execute()
        > 0;
  }

  /** Returns false if the job was not known to be lost. */
  public static boolean remove(MetadataSession session, long jobId) {
    return session.sql().deleteFrom(DDL_LOST).where(DDL_LOST.JOB_ID.eq(jobId)).execute() > 0;
  }

  public static boolean contains(MetadataSession session, long jobId) {
    return session.sql().fetchExists(DDL_LOST, DDL_LOST.JOB_ID.eq(jobId));
  }

  public static Set<Long> all(MetadataSession session) {
    return session.sql().select(DDL_LOST.JOB_ID).from(DDL_LOST).fetchSet(DDL_LOST.JOB_ID);
  }

  /** Returns, by target, the jobs that no admin has acknowledged yet. */
  public static Map<String, List<Long>> unacknowledged(MetadataSession session) {
    return session
        .sql()
        .selectFrom(DDL_LOST)
        .where(DDL_LOST.ACKNOWLEDGED.isFalse())
        .orderBy(DDL_LOST.JOB_ID)
        .fetchGroups(DDL_LOST.TARGET, DDL_LOST.JOB_ID);
  }

  /** Takes the jobs off their target's list. Each keeps its own warning. */
  public static void acknowledge(MetadataSession session, List<Long> jobIds) {
    session
        .sql()
        .update(DDL_LOST)
        .set(DDL_LOST.ACKNOWLEDGED, true)
        .where(DDL_LOST.JOB_ID.in(jobIds))
        .execute();
  }
}
