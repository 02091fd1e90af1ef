package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_CHANGE;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_DATABASE;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_OBJECT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_REQUEST_KEY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlDatabaseRecord;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.JobState;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The history of the databases that were changed under an idempotency key. */
public final class DatabaseTable {
  /** Starts the digest of a key that guards one request, and names no migration. It is not hex. */
  public static final String ONE_OFF_DIGEST = "once";

  private DatabaseTable() {}

  /**
   * A job that names something in a database.
   *
   * @param finishedAt null while it is unfinished
   * @param leftSomething whether any object that it changed existed afterwards
   */
  public record Entry(
      long jobId, boolean done, @Nullable Instant finishedAt, boolean leftSomething) {}

  public static void register(MetadataSession session, String target, Collection<String> names) {
    for (List<String> some : Iterables.partition(names, 1000)) {
      DdlDatabaseRecord[] rows =
          some.stream()
              .map(name -> new DdlDatabaseRecord(target, name, 0L))
              .toArray(DdlDatabaseRecord[]::new);
      session.sql().insertInto(DDL_DATABASE).set(rows).onDuplicateKeyIgnore().execute();
    }
  }

  /** Returns those of the databases that are registered. */
  public static List<String> registered(
      MetadataSession session, String target, Collection<String> names) {
    return session
        .sql()
        .select(DDL_DATABASE.NAME)
        .from(DDL_DATABASE)
        .where(DDL_DATABASE.TARGET.eq(target), DDL_DATABASE.NAME.in(names))
        .fetch(DDL_DATABASE.NAME);
  }

  /** Returns the id up to which jobs ran in a database of this name that was dropped since. */
  public static long droppedAfter(MetadataSession session, String target, String name) {
    return droppedAfter(session, target, name, DSL.noCondition());
  }

  /**
   * Returns the same, but overlooks a drop that is itself a migration under a key. A pipeline
   * submits all its files at each deployment, so the files before that one would otherwise run
   * again, on the tables that the later ones have made.
   */
  public static long resetAfter(MetadataSession session, String target, String name) {
    return droppedAfter(
        session,
        target,
        name,
        DSL.notExists(
            DSL.selectOne()
                .from(DDL_REQUEST_KEY)
                .where(
                    DDL_REQUEST_KEY.SUBMISSION_ID.eq(DDL_STATEMENT.SUBMISSION_ID),
                    DDL_REQUEST_KEY.KEY_DIGEST.startsWith(ONE_OFF_DIGEST).not())));
  }

  private static long droppedAfter(
      MetadataSession session, String target, String name, Condition counts) {
    long outside =
        session
            .sql()
            .select(DDL_DATABASE.DROPPED_AFTER)
            .from(DDL_DATABASE)
            .where(DDL_DATABASE.TARGET.eq(target), DDL_DATABASE.NAME.eq(name))
            .fetchOptional(DDL_DATABASE.DROPPED_AFTER)
            .orElse(0L);
    return session
        .sql()
        .select(DDL_OBJECT.JOB_ID)
        .from(DDL_OBJECT)
        .join(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .join(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .where(
            DDL_OBJECT.NAME.eq(""),
            DDL_OBJECT.DATABASE_NAME.eq(name),
            DDL_OBJECT.JOB_ID.gt(outside),
            counts,
            DDL_STATEMENT.TARGET.eq(target),
            DDL_STATEMENT.TYPE.eq(StatementType.DROP_DATABASE.wireName()),
            DDL_HISTORY.STATE.eq(JobState.DONE.wireName()))
        .orderBy(DDL_OBJECT.JOB_ID.desc())
        .limit(1)
        .fetchOptional(row -> row.value1() - 1)
        .orElse(outside);
  }

  /** Records that the database was dropped outside Alterflow, after that job. */
  public static void setDroppedAfter(
      MetadataSession session, String target, String name, long jobId) {
    session
        .sql()
        .update(DDL_DATABASE)
        .set(DDL_DATABASE.DROPPED_AFTER, jobId)
        .where(
            DDL_DATABASE.TARGET.eq(target),
            DDL_DATABASE.NAME.eq(name),
            DDL_DATABASE.DROPPED_AFTER.lt(jobId))
        .execute();
  }

  /** Returns the jobs after that id that name something in the database, newest first. */
  public static List<Entry> jobs(
      MetadataSession session, String target, String name, long after, int most) {
    return session
        .sql()
        .select(
            DDL_OBJECT.JOB_ID,
            DDL_CHANGE.VERSION,
            DDL_HISTORY.FINISHED_AT,
            DSL.field(DDL_CHANGE.AFTER_TEXT.isNotNull()))
        .from(DDL_OBJECT.forceIndex("object_by_database"))
        .straightJoin(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .leftJoin(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .leftJoin(DDL_CHANGE)
        .on(DDL_CHANGE.JOB_ID.eq(DDL_OBJECT.JOB_ID))
        .where(
            DDL_OBJECT.DATABASE_NAME.eq(name),
            DDL_OBJECT.JOB_ID.gt(after),
            DDL_STATEMENT.TARGET.eq(target))
        .orderBy(DDL_OBJECT.JOB_ID.desc())
        .limit(most)
        .fetch(
            row ->
                new Entry(
                    row.value1(),
                    row.value2() != null,
                    Columns.instantOrNull(row.value3()),
                    row.value4()))
        .stream()
        .distinct()
        .toList();
  }
}
