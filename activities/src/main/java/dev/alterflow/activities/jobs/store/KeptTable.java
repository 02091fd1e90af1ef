package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_KEPT;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlKeptRecord;
import dev.alterflow.activities.mysql.sql.StatementType;
import dev.alterflow.api.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The record of which tables are Alterflow's own, and until when it keeps them. */
public final class KeptTable {
  private KeptTable() {}

  /** {@code usedBy} is the unfinished revert that works on the tables. */
  public record Entry(
      long jobId,
      String target,
      Kept kept,
      boolean revertible,
      Instant expiresAt,
      @Nullable Long usedBy) {}

  private static void add(MetadataSession session, Entry entry) {
    Rows.insert(
        session,
        DDL_KEPT,
        List.of(
            new DdlKeptRecord(
                entry.jobId(),
                entry.target(),
                Json.write(entry.kept()),
                entry.revertible(),
                Columns.time(entry.expiresAt()),
                null)));
  }

  /** Records what a job keeps at its end. A revert also uses up, or gives back, the original's. */
  public static void settle(
      MetadataSession session, JobRequest job, boolean done, @Nullable Entry kept) {
    Long original = job.revertOf();
    if (original != null && done) {
      remove(session, original);
    } else if (original != null) {
      setUser(session, original, null);
    }
    if (kept != null) {
      remove(session, kept.jobId());
      add(session, kept);
    }
    if (done && job.type().equals(StatementType.DROP_DATABASE.wireName())) {
      String database = job.objects().get(0).database();
      for (Entry entry : ofTarget(session, job.target())) {
        afterDropOf(session, entry, database);
      }
    }
  }

  /**
   * A table may be kept outside its own database: in a schema of its own, or, after {@code DROP
   * TABLE a.x, b.y}, in the first table's. So a DROP DATABASE can take another database's kept
   * table along, and can leave one of its own behind. That stays on the record until it is purged.
   */
  private static void afterDropOf(MetadataSession session, Entry entry, String database) {
    Predicate<Kept.Table> gone = table -> table.keptAs().schema().equals(database);
    Predicate<Kept.Table> affected = gone.or(table -> table.original().schema().equals(database));
    List<Kept.Table> tables = entry.kept().tables();
    if (tables.stream().anyMatch(affected)) {
      discard(session, entry, gone);
    }
    if (tables.stream().allMatch(affected)) {
      expire(session, entry.jobId());
    }
  }

  /** Makes a job final, and takes the tables that no longer exist off its record. */
  public static void discard(MetadataSession session, Entry entry, Predicate<Kept.Table> gone) {
    Kept kept = entry.kept();
    List<Kept.Table> left = kept.tables().stream().filter(gone.negate()).toList();
    if (left.isEmpty()) {
      remove(session, entry.jobId());
      return;
    }
    Kept rest =
        new Kept(kept.working(), left, kept.serverUuid(), kept.position(), kept.replacement());
    session
        .sql()
        .update(DDL_KEPT)
        .set(DDL_KEPT.REVERTIBLE, false)
        .set(DDL_KEPT.KEPT_JSON, Json.write(rest))
        .where(DDL_KEPT.JOB_ID.eq(entry.jobId()))
        .execute();
  }

  /** Returns the target's entries that no revert is using, oldest first. */
  public static List<Entry> ofTarget(MetadataSession session, String target) {
    return session
        .sql()
        .selectFrom(DDL_KEPT)
        .where(DDL_KEPT.TARGET.eq(target), DDL_KEPT.USED_BY.isNull())
        .orderBy(DDL_KEPT.JOB_ID)
        .fetch(KeptTable::entry);
  }

  public static Optional<Entry> find(MetadataSession session, long jobId) {
    return session
        .sql()
        .selectFrom(DDL_KEPT)
        .where(DDL_KEPT.JOB_ID.eq(jobId))
        .fetchOptional(KeptTable::entry);
  }

  public static Optional<Entry> lock(MetadataSession session, long jobId) {
    return session
        .sql()
        .selectFrom(DDL_KEPT)
        .where(DDL_KEPT.JOB_ID.eq(jobId))
        .forUpdate()
        .fetchOptional(KeptTable::entry);
  }

  public static List<Entry> all(MetadataSession session) {
    return session
        .sql()
        .selectFrom(DDL_KEPT)
        .orderBy(DDL_KEPT.JOB_ID.desc())
        .fetch(KeptTable::entry);
  }

  /** Returns the jobs of the target whose tables' time is up, and that no revert is using. */
  public static List<Long> expired(MetadataSession session, String target, int most) {
    return session
        .sql()
        .select(DDL_KEPT.JOB_ID)
        .from(DDL_KEPT)
        .where(
            DDL_KEPT.EXPIRES_AT.le(Columns.now()),
            DDL_KEPT.USED_BY.isNull(),
            DDL_KEPT.TARGET.eq(target))
        .orderBy(DDL_KEPT.EXPIRES_AT)
        .limit(most)
        .fetch(DDL_KEPT.JOB_ID);
  }

  public static void setUser(MetadataSession session, long jobId, @Nullable Long revertId) {
    session
        .sql()
        .update(DDL_KEPT)
        .set(DDL_KEPT.USED_BY, revertId)
        .where(DDL_KEPT.JOB_ID.eq(jobId))
        .execute();
  }

  /** Ends the time of the tables for good, whatever the clock of another node says. */
  public static void expire(MetadataSession session, long jobId) {
    session
        .sql()
        .update(DDL_KEPT)
        .set(DDL_KEPT.REVERTIBLE, false)
        .set(DDL_KEPT.EXPIRES_AT, Columns.now())
        .setNull(DDL_KEPT.USED_BY)
        .where(DDL_KEPT.JOB_ID.eq(jobId))
        .execute();
  }

  public static void remove(MetadataSession session, long jobId) {
    session.sql().deleteFrom(DDL_KEPT).where(DDL_KEPT.JOB_ID.eq(jobId)).execute();
  }

  private static Entry entry(DdlKeptRecord row) {
    return new Entry(
        row.getJobId(),
        row.getTarget(),
        Json.read(row.getKeptJson(), Kept.class),
        row.getRevertible(),
        Columns.instant(row.getExpiresAt()),
        row.getUsedBy());
  }
}
