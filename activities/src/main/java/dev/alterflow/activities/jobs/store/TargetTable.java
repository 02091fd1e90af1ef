package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_CHANGE;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_SCHEMA_VERSION;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_SUBMISSION_LOCK;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_TARGET;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlChangeRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlSchemaVersionRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlSubmissionLockRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlTargetRecord;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.WireName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record2;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Each target's scheduling mode, pause and schema version, and the feed of its changes. */
public final class TargetTable {
  private static final int MOST_CHANGES = 1000;
  private static final long MAX_PAGE_BYTES = 16 << 20;

  private TargetTable() {}

  /** What an admin has set on a target. */
  public record Switches(SchedulingMode mode, boolean paused) {}

  public static void register(MetadataSession session, String target) {
    session
        .sql()
        .insertInto(DDL_TARGET)
        .set(new DdlTargetRecord(target, SchedulingMode.CONCURRENT.wireName(), false))
        .onDuplicateKeyIgnore()
        .execute();
    session
        .sql()
        .insertInto(DDL_SCHEMA_VERSION)
        .set(new DdlSchemaVersionRecord(target, 0L))
        .onDuplicateKeyIgnore()
        .execute();
    session
        .sql()
        .insertInto(DDL_SUBMISSION_LOCK)
        .set(new DdlSubmissionLockRecord(target))
        .onDuplicateKeyIgnore()
        .execute();
    ServerTable.register(session, target);
  }

  /** Keeps other submissions to these targets out. It comes before any scheduling lock. */
  public static void lockSubmissions(MetadataSession session, Collection<String> targets) {
    session
        .sql()
        .selectFrom(DDL_SUBMISSION_LOCK)
        .where(DDL_SUBMISSION_LOCK.TARGET.in(targets))
        .orderBy(DDL_SUBMISSION_LOCK.TARGET)
        .forUpdate()
        .fetch();
  }

  /** Takes the target's scheduling lock. It comes before the lock of any job's row. */
  public static Switches lock(MetadataSession session, String target) {
    return switches(
        session
            .sql()
            .selectFrom(DDL_TARGET)
            .where(DDL_TARGET.TARGET.eq(target))
            .forUpdate()
            .fetchSingle());
  }

  /** Takes the scheduling lock of the job's target, if there is such a job. */
  public static Optional<Switches> lockFor(MetadataSession session, long jobId) {
    return session
        .sql()
        .selectFrom(DDL_TARGET)
        .where(
            DDL_TARGET.TARGET.eq(
                DSL.select(DDL_STATEMENT.TARGET)
                    .from(DDL_STATEMENT)
                    .where(DDL_STATEMENT.JOB_ID.eq(jobId))))
        .forUpdate()
        .fetchOptional(TargetTable::switches);
  }

  public static Map<String, Switches> all(MetadataSession session) {
    return session.sql().selectFrom(DDL_TARGET).fetchMap(DDL_TARGET.TARGET, TargetTable::switches);
  }

  public static void set(MetadataSession session, String target, Switches switches) {
    session
        .sql()
        .update(DDL_TARGET)
        .set(DDL_TARGET.MODE, switches.mode().wireName())
        .set(DDL_TARGET.PAUSED, switches.paused())
        .where(DDL_TARGET.TARGET.eq(target))
        .execute();
  }

  public static Map<String, Long> versions(MetadataSession session) {
    return session
        .sql()
        .selectFrom(DDL_SCHEMA_VERSION)
        .fetchMap(DDL_SCHEMA_VERSION.TARGET, DDL_SCHEMA_VERSION.VERSION);
  }

  /**
   * Gives the job the next schema version, unless it has one. The version and its change commit
   * together under the version's lock, so a reader of the feed never finds a gap.
   */
  public static long raiseVersion(
      MetadataSession session, JobRequest job, @Nullable String before, @Nullable String after) {
    Condition ofTarget = DDL_SCHEMA_VERSION.TARGET.eq(job.target());
    long next =
        session
                .sql()
                .selectFrom(DDL_SCHEMA_VERSION)
                .where(ofTarget)
                .forUpdate()
                .fetchSingle()
                .getVersion()
            + 1;
    Optional<Long> given = versionOf(session, job.id());
    if (given.isPresent()) {
      return given.get();
    }
    session
        .sql()
        .update(DDL_SCHEMA_VERSION)
        .set(DDL_SCHEMA_VERSION.VERSION, next)
        .where(ofTarget)
        .execute();
    Rows.insert(
        session,
        DDL_CHANGE,
        List.of(new DdlChangeRecord(job.target(), next, job.id(), before, after, Columns.now())));
    return next;
  }

  public static Optional<Long> versionOf(MetadataSession session, long jobId) {
    return session
        .sql()
        .select(DDL_CHANGE.VERSION)
        .from(DDL_CHANGE)
        .where(DDL_CHANGE.JOB_ID.eq(jobId))
        .fetchOptional(DDL_CHANGE.VERSION);
  }

  /** Returns the job's entry in the feed. */
  public static Optional<JobOutcome.Change> changeOf(MetadataSession session, long jobId) {
    return session
        .sql()
        .selectFrom(DDL_CHANGE)
        .where(DDL_CHANGE.JOB_ID.eq(jobId))
        .fetchOptional(
            row ->
                new JobOutcome.Change(row.getVersion(), row.getBeforeText(), row.getAfterText()));
  }

  /** Puts a lost entry back in the feed. It gets a new version only if its own is taken. */
  public static long restoreChange(
      MetadataSession session, JobRequest job, JobOutcome.Change change, Instant at) {
    ServerTable.skipPast(session, job.target(), change.version(), 0);
    session
        .sql()
        .insertInto(DDL_CHANGE)
        .set(
            new DdlChangeRecord(
                job.target(),
                change.version(),
                job.id(),
                change.before(),
                change.after(),
                Columns.time(at)))
        .onDuplicateKeyIgnore()
        .execute();
    return raiseVersion(session, job, change.before(), change.after());
  }

  public static List<SchemaChange> changes(MetadataSession session, String target, long after) {
    long last = endOfPage(session, target, after);
    if (last == after) {
      return List.of();
    }
    return session
        .sql()
        .select(DDL_CHANGE.fields())
        .select(DDL_STATEMENT.DATABASE_NAME, DDL_STATEMENT.SQL_TEXT)
        .from(DDL_CHANGE.straightJoin(DDL_STATEMENT).on(DDL_STATEMENT.JOB_ID.eq(DDL_CHANGE.JOB_ID)))
        .where(
            DDL_CHANGE.TARGET.eq(target), DDL_CHANGE.VERSION.gt(after), DDL_CHANGE.VERSION.le(last))
        .orderBy(DDL_CHANGE.VERSION)
        .limit(MOST_CHANGES)
        .fetch(
            row ->
                new SchemaChange(
                    row.get(DDL_CHANGE.VERSION),
                    row.get(DDL_CHANGE.JOB_ID),
                    row.get(DDL_STATEMENT.DATABASE_NAME),
                    row.get(DDL_STATEMENT.SQL_TEXT),
                    row.get(DDL_CHANGE.BEFORE_TEXT),
                    row.get(DDL_CHANGE.AFTER_TEXT),
                    Columns.instant(row.get(DDL_CHANGE.CHANGED_AT))));
  }

  /**
   * A page ends early where its texts would exhaust the heap, but never before its first change.
   */
  private static long endOfPage(MetadataSession session, String target, long after) {
    Field<Integer> size =
        bytes(DDL_STATEMENT.SQL_TEXT)
            .plus(bytes(DDL_CHANGE.BEFORE_TEXT))
            .plus(bytes(DDL_CHANGE.AFTER_TEXT));
    long last = after;
    long total = 0;
    for (Record2<Long, Integer> change :
        session
            .sql()
            .select(DDL_CHANGE.VERSION, size)
            .from(
                DDL_CHANGE
                    .straightJoin(DDL_STATEMENT)
                    .on(DDL_STATEMENT.JOB_ID.eq(DDL_CHANGE.JOB_ID)))
            .where(DDL_CHANGE.TARGET.eq(target), DDL_CHANGE.VERSION.gt(after))
            .orderBy(DDL_CHANGE.VERSION)
            .limit(MOST_CHANGES)
            .fetch()) {
      total += change.value2();
      if (total > MAX_PAGE_BYTES && last != after) {
        break;
      }
      last = change.value1();
    }
    return last;
  }

  private static Field<Integer> bytes(Field<String> text) {
    return DSL.coalesce(DSL.octetLength(text), 0);
  }

  private static Switches switches(DdlTargetRecord row) {
    return new Switches(WireName.parse(SchedulingMode.class, row.getMode()), row.getPaused());
  }
}
