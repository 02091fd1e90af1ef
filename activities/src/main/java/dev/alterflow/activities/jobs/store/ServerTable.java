package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_SCHEMA_VERSION;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_SERVER;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlServerRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlStatementRecord;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** How the server of each target is recognised, and how far the metadata has got on it. */
public final class ServerTable {
  private ServerTable() {}

  /**
   * What the metadata knows of one target.
   *
   * @param marked whether the mark has been written to the server
   * @param ledgerSince the server's ledger should have every job with a higher schema version
   * @param problem set while the target's address leads to a server without the mark
   */
  public record Known(
      String mark,
      boolean marked,
      long ledgerSince,
      long version,
      long highestJobId,
      @Nullable Problem problem) {}

  static void register(MetadataSession session, String target) {
    session
        .sql()
        .insertInto(DDL_SERVER)
        .set(new DdlServerRecord(target, UUID.randomUUID().toString(), false, 0L, 0L, null))
        .onDuplicateKeyIgnore()
        .execute();
  }

  public static Known read(MetadataSession session, String target) {
    Field<Long> newestJob =
        DSL.field(
            DSL.select(DSL.max(DDL_STATEMENT.JOB_ID))
                .from(DDL_STATEMENT)
                .where(DDL_STATEMENT.TARGET.eq(target)));
    Record row =
        session
            .sql()
            .select(DDL_SERVER.fields())
            .select(DDL_SCHEMA_VERSION.VERSION, newestJob)
            .from(DDL_SERVER)
            .join(DDL_SCHEMA_VERSION)
            .on(DDL_SCHEMA_VERSION.TARGET.eq(DDL_SERVER.TARGET))
            .where(DDL_SERVER.TARGET.eq(target))
            .fetchSingle();
    return new Known(
        row.get(DDL_SERVER.MARK),
        row.get(DDL_SERVER.MARKED),
        row.get(DDL_SERVER.LEDGER_SINCE),
        row.get(DDL_SCHEMA_VERSION.VERSION),
        Math.max(row.get(DDL_SERVER.HIGHEST_JOB_ID), requireNonNullElse(row.get(newestJob), 0L)),
        Columns.parse(row.get(DDL_SERVER.PROBLEM_JSON), Problem.class));
  }

  /** Records that the server holds this mark, and that its ledger starts now. */
  public static void setMarked(MetadataSession session, String target, String mark) {
    session
        .sql()
        .update(DDL_SERVER)
        .set(DDL_SERVER.MARK, mark)
        .set(DDL_SERVER.MARKED, true)
        .set(DDL_SERVER.LEDGER_SINCE, read(session, target).version())
        .setNull(DDL_SERVER.PROBLEM_JSON)
        .where(DDL_SERVER.TARGET.eq(target))
        .execute();
  }

  /** Does nothing if an admin has meanwhile accepted a server, which gave the target a new mark. */
  public static void setProblem(MetadataSession session, String mark, @Nullable Problem problem) {
    session
        .sql()
        .update(DDL_SERVER)
        .set(DDL_SERVER.PROBLEM_JSON, Columns.json(problem))
        .where(DDL_SERVER.MARK.eq(mark))
        .execute();
  }

  /** Returns the problem of each target that has one. */
  public static Map<String, Problem> problems(MetadataSession session) {
    return session
        .sql()
        .selectFrom(DDL_SERVER)
        .where(DDL_SERVER.PROBLEM_JSON.isNotNull())
        .fetchMap(DDL_SERVER.TARGET, row -> Json.read(row.getProblemJson(), Problem.class));
  }

  /** Returns the targets that have these marks. */
  public static List<String> targetsWith(MetadataSession session, Collection<String> marks) {
    return session
        .sql()
        .select(DDL_SERVER.TARGET)
        .from(DDL_SERVER)
        .where(DDL_SERVER.MARK.in(marks))
        .fetch(DDL_SERVER.TARGET);
  }

  /** Makes all later schema versions of the target, and all later job ids, higher than these. */
  public static void skipPast(MetadataSession session, String target, long version, long jobId) {
    session
        .sql()
        .update(DDL_SCHEMA_VERSION)
        .set(DDL_SCHEMA_VERSION.VERSION, version)
        .where(DDL_SCHEMA_VERSION.TARGET.eq(target), DDL_SCHEMA_VERSION.VERSION.lt(version))
        .execute();
    int raised =
        session
            .sql()
            .update(DDL_SERVER)
            .set(DDL_SERVER.HIGHEST_JOB_ID, jobId)
            .where(DDL_SERVER.TARGET.eq(target), DDL_SERVER.HIGHEST_JOB_ID.lt(jobId))
            .execute();
    if (raised > 0) {
      // A row with that id raises AUTO_INCREMENT for good. ALTER TABLE would commit.
      session
          .sql()
          .insertInto(DDL_STATEMENT)
          .set(
              new DdlStatementRecord(
                  jobId, "", "", "", null, "", "", "", "", null, "", Columns.now(), null))
          .onDuplicateKeyIgnore()
          .execute();
      session
          .sql()
          .deleteFrom(DDL_STATEMENT)
          .where(DDL_STATEMENT.JOB_ID.eq(jobId), DDL_STATEMENT.TOKEN.eq(""))
          .execute();
    }
  }
}
