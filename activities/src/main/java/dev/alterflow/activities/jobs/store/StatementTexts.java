package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlStatementRecord;
import java.time.Duration;
import java.util.List;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.impl.DSL;

/**
 * Reads rows of ddl_statement so that a node holds a large statement only once. A job's steps, the
 * scheduler and every client that watches it all read its row, often at the same moment, and each
 * read of a 15 MiB statement would take up to 60 MB of heap.
 */
final class StatementTexts {
  private static final int MAX_INLINE_BYTES = 64 << 10;
  private static final int ABRIDGED_CHARACTERS = 1000;

  /** What to select for {@link #request}. A large statement comes back empty. */
  static final List<Field<?>> FIELDS =
      DDL_STATEMENT
          .fieldStream()
          .<Field<?>>map(field -> field.equals(DDL_STATEMENT.SQL_TEXT) ? textIfSmall() : field)
          .toList();

  /** A statement never changes. Job ids come round again after a restore; submission ids don't. */
  private record Key(String submissionId, long jobId) {}

  private static final Cache<Key, String> LARGE =
      CacheBuilder.newBuilder().softValues().expireAfterAccess(Duration.ofMinutes(1)).build();

  private StatementTexts() {}

  /** Returns the request in a row that was selected with {@link #FIELDS}. */
  static JobRequest request(MetadataSession session, Record row) {
    DdlStatementRecord statement = row.into(DDL_STATEMENT);
    if (statement.getSqlText().isEmpty()) {
      Key key = new Key(statement.getSubmissionId(), statement.getJobId());
      statement.setSqlText(
          LARGE
              .asMap()
              .computeIfAbsent(key, absent -> load(session, key.jobId(), DDL_STATEMENT.SQL_TEXT)));
    }
    return JobRequest.of(statement);
  }

  /** Returns the same with only the start of a large statement, which must then not be parsed. */
  static JobRequest abridged(MetadataSession session, Record row) {
    DdlStatementRecord statement = row.into(DDL_STATEMENT);
    if (statement.getSqlText().isEmpty()) {
      Field<String> start = DSL.left(DDL_STATEMENT.SQL_TEXT, ABRIDGED_CHARACTERS);
      statement.setSqlText(load(session, statement.getJobId(), start) + " …");
    }
    return JobRequest.of(statement);
  }

  private static String load(MetadataSession session, long jobId, Field<String> text) {
    return session
        .sql()
        .select(text)
        .from(DDL_STATEMENT)
        .where(DDL_STATEMENT.JOB_ID.eq(jobId))
        .fetchSingle()
        .value1();
  }

  private static Field<String> textIfSmall() {
    return DSL.when(
            DSL.octetLength(DDL_STATEMENT.SQL_TEXT).le(MAX_INLINE_BYTES), DDL_STATEMENT.SQL_TEXT)
        .otherwise("")
        .as(DDL_STATEMENT.SQL_TEXT);
  }
}
