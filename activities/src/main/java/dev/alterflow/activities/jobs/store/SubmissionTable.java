package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_OBJECT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_REQUEST_KEY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlObjectRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlRequestKeyRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlStatementRecord;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.NamedObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Adds jobs, and remembers the keys that they were submitted under. */
public final class SubmissionTable {
  /** A job that is still blocked after this long gets its workflow, so that Temporal shows it. */
  private static final Duration FIRST_START = Duration.ofSeconds(2);

  /** Spreads the workflows of a long script out, so that they delay no job that can run. */
  private static final Duration BETWEEN_STARTS = Duration.ofMillis(50);

  private SubmissionTable() {}

  /** A job that has no id yet. {@code changed} are those of its objects that it changes. */
  public record NewJob(
      JobRequest request, Set<NamedObject> changed, JobQueue lane, JobOptions options) {}

  /** An earlier submission under the same key. */
  public record Earlier(String bodyDigest, String submissionId) {}

  /** Stores the jobs of one submission, and returns their requests with ids in the same order. */
  public static List<JobRequest> add(MetadataSession session, List<NewJob> jobs) {
    Rows.insert(
        session, DDL_STATEMENT, jobs.stream().map(job -> statementRow(job.request())).toList());
    // A retry adds to a submission that has jobs already.
    List<Long> ids =
        Lists.reverse(
            session
                .sql()
                .select(DDL_STATEMENT.JOB_ID)
                .from(DDL_STATEMENT)
                .where(DDL_STATEMENT.SUBMISSION_ID.eq(jobs.get(0).request().submissionId()))
                .orderBy(DDL_STATEMENT.JOB_ID.desc())
                .limit(jobs.size())
                .fetch(DDL_STATEMENT.JOB_ID));
    List<JobRequest> requests = new ArrayList<>();
    List<DdlJobRecord> rows = new ArrayList<>();
    List<DdlObjectRecord> objects = new ArrayList<>();
    Instant now = Instant.now();
    for (int i = 0; i < jobs.size(); i++) {
      NewJob job = jobs.get(i);
      long id = ids.get(i);
      requests.add(job.request().withId(id));
      rows.add(jobRow(id, job, now.plus(FIRST_START).plus(BETWEEN_STARTS.multipliedBy(i))));
      for (NamedObject object : job.request().objects()) {
        objects.add(
            new DdlObjectRecord(
                requireNonNullElse(object.name(), ""),
                id,
                object.database(),
                job.changed().contains(object)));
      }
    }
    Rows.insert(session, DDL_JOB, rows);
    Rows.insert(session, DDL_OBJECT, objects);
    return requests;
  }

  /** Returns the newest job of each of the script's statements, in the script's order. */
  public static List<Long> currentIds(MetadataSession session, String submissionId) {
    Map<Long, List<Long>> retries = new HashMap<>();
    Deque<Long> next = new ArrayDeque<>();
    session
        .sql()
        .select(DDL_STATEMENT.JOB_ID, DDL_STATEMENT.RETRY_OF)
        .from(DDL_STATEMENT)
        .where(DDL_STATEMENT.SUBMISSION_ID.eq(submissionId))
        .orderBy(DDL_STATEMENT.JOB_ID)
        .fetch()
        .forEach(
            row ->
                (row.value2() == null
                        ? next
                        : retries.computeIfAbsent(row.value2(), id -> new ArrayList<>()))
                    .add(row.value1()));
    List<Long> current = new ArrayList<>();
    while (!next.isEmpty()) {
      long id = next.pop();
      List<Long> replacements = retries.get(id);
      if (replacements == null) {
        current.add(id);
      } else {
        Lists.reverse(replacements).forEach(next::push);
      }
    }
    return current;
  }

  public static Optional<Earlier> earlier(MetadataSession session, String keyDigest) {
    return session
        .sql()
        .selectFrom(DDL_REQUEST_KEY)
        .where(DDL_REQUEST_KEY.KEY_DIGEST.eq(keyDigest))
        .fetchOptional(row -> new Earlier(row.getBodyDigest(), row.getSubmissionId()));
  }

  /** Ties the key to the submission, in place of any earlier one. */
  public static void remember(MetadataSession session, String keyDigest, Earlier submission) {
    DdlRequestKeyRecord row =
        new DdlRequestKeyRecord(keyDigest, submission.bodyDigest(), submission.submissionId());
    session.sql().insertInto(DDL_REQUEST_KEY).set(row).onDuplicateKeyUpdate().set(row).execute();
  }

  /**
   * Returns an unfinished job of the same submitter for the same statement, unless it is failing.
   */
  public static Optional<Long> unfinishedLike(MetadataSession session, JobRequest request) {
    return session
        .sql()
        .select(DDL_JOB.JOB_ID)
        .from(DDL_JOB)
        .straightJoin(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_JOB.JOB_ID))
        .where(
            DDL_JOB.STATE.ne(JobState.ROLLING_BACK.wireName()),
            DDL_STATEMENT.TARGET.eq(request.target()),
            DDL_STATEMENT.SUBMITTED_BY.eq(request.submittedBy()),
            DDL_STATEMENT.SQL_TEXT.eq(request.sql()))
        .orderBy(DDL_JOB.JOB_ID)
        .fetch(DDL_JOB.JOB_ID)
        .stream()
        .filter(
            id ->
                Objects.equals(
                    JobTable.request(session, id).context().database(),
                    request.context().database()))
        .findFirst();
  }

  private static DdlStatementRecord statementRow(JobRequest request) {
    DdlStatementRecord row = new DdlStatementRecord();
    row.setToken(request.ref().token());
    row.setSubmissionId(request.submissionId());
    row.setTarget(request.target());
    row.setDatabaseName(request.database());
    row.setSqlText(request.sql());
    row.setType(request.type());
    row.setObjectsJson(Json.write(request.objects()));
    row.setContextJson(Json.write(request.context()));
    row.setRevertOf(request.revertOf());
    row.setRetryOf(request.retryOf());
    row.setSubmittedBy(request.submittedBy());
    row.setCreatedAt(Columns.time(request.createdAt()));
    return row;
  }

  private static DdlJobRecord jobRow(long id, NewJob job, Instant wakeAt) {
    DdlJobRecord row = new DdlJobRecord();
    row.setJobId(id);
    row.setTarget(job.request().target());
    row.setState(JobState.QUEUED.wireName());
    row.setSchemaState("none");
    row.setLane(job.lane().wireName());
    row.setOptionsJson(Json.write(job.options()));
    row.setRuledOut("");
    row.setSlot(Slot.NONE.wireName());
    row.setPauseRequested(false);
    row.setCancelRequested(false);
    row.setCutOverRequested(
        job.options().orElse(job.request().context().defaults()).cutOver() != CutOverMode.MANUAL);
    row.setParked(true);
    row.setTicket(0L);
    row.setWorkflowStarted(false);
    row.setWakeAt(Columns.time(wakeAt));
    row.setWarningsJson("[]");
    return row;
  }
}
