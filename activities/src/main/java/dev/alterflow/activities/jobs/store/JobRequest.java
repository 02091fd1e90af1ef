package dev.alterflow.activities.jobs.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlStatementRecord;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.RowRun;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.NamedObject;
import dev.alterflow.workflows.JobRef;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was submitted for one job. It never changes. */
public record JobRequest(
    JobRef ref,
    String submissionId,
    String target,
    @Nullable String database,
    String sql,
    String type,
    List<NamedObject> objects,
    Context context,
    @Nullable Long revertOf,
    @Nullable Long retryOf,
    String submittedBy,
    Instant createdAt) {
  /** The type of a job that undoes another. */
  public static final String REVERT = "revert";

  /**
   * All that is needed to read the statement again as it was read at submission.
   *
   * @param defaults the target's default options at that time
   * @param segments of a run of statements on rows within which the settings change; else absent
   * @param member set for a job of a rollout, and for its retries and its revert
   */
  public record Context(
      @Nullable String database,
      SessionSettings session,
      int serverVersion,
      JobOptions defaults,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<RowRun.Segment> segments,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable MemberRef member) {
    public Context {
      segments = requireNonNullElse(segments, List.of());
    }
  }

  public long id() {
    return ref.id();
  }

  /** Part of the name of all that the job makes on its target. */
  public String mark() {
    return mark(ref);
  }

  public static String mark(JobRef job) {
    return Target.WORKING_PREFIX + job.id() + "_" + job.token();
  }

  /** Parses the statement. A revert has none of its own. */
  public Statement statement() {
    return context.segments().isEmpty()
        ? Script.reread(sql, context.database(), context.session(), context.serverVersion())
        : RowRun.reread(sql, context.segments(), context.serverVersion());
  }

  /**
   * The tables that a revert of this job changes: the old names, and the new one after a rename.
   */
  public List<TableName> revertTables(Kept kept) {
    // Only an ALTER with a second name can be a rename. The others need no parsing.
    Alteration alteration =
        objects.size() > 1 && kept.replacement() != null ? statement().alteration() : null;
    return Stream.concat(
            kept.tables().stream().map(Kept.Table::original),
            Stream.ofNullable(alteration).map(Alteration::result))
        .distinct()
        .toList();
  }

  JobRequest withId(long id) {
    return new JobRequest(
        new JobRef(id, ref.token()),
        submissionId,
        target,
        database,
        sql,
        type,
        objects,
        context,
        revertOf,
        retryOf,
        submittedBy,
        createdAt);
  }

  static JobRequest of(DdlStatementRecord row) {
    return new JobRequest(
        new JobRef(row.getJobId(), row.getToken()),
        row.getSubmissionId(),
        row.getTarget(),
        row.getDatabaseName(),
        row.getSqlText(),
        row.getType(),
        Json.readList(row.getObjectsJson(), NamedObject.class),
        Json.read(row.getContextJson(), Context.class),
        row.getRevertOf(),
        row.getRetryOf(),
        row.getSubmittedBy(),
        Columns.instant(row.getCreatedAt()));
  }
}
