package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_TARGET;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.WaitCode;
import dev.alterflow.workflows.JobRef;
import dev.alterflow.workflows.Step;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Record2;
import org.jooq.SelectConditionStep;
import org.jooq.SelectOnConditionStep;
import org.jooq.SelectSelectStep;
import org.jooq.impl.DSL;

/** Reads and changes unfinished jobs. */
public final class JobTable {
  private JobTable() {}

  public static Optional<OpenJob> find(MetadataSession session, long id) {
    return select(session).where(DDL_JOB.JOB_ID.eq(id)).fetchOptional(row -> openJob(session, row));
  }

  /** Finds the job by its token too, as a workflow may outlive the metadata that had its id. */
  public static Optional<OpenJob> find(MetadataSession session, JobRef ref) {
    return find(session, ref.id()).filter(job -> job.request().ref().equals(ref));
  }

  public static Optional<OpenJob> lock(MetadataSession session, JobRef ref) {
    return lock(session, ref.id()).filter(job -> job.request().ref().equals(ref));
  }

  /** Reads a job again, but not its statement, which may have megabytes and never changes. */
  public static Optional<OpenJob> reload(
      MetadataSession session, JobRequest request, boolean lock) {
    SelectConditionStep<Record> query =
        joinJob(session.sql().select(DDL_JOB.fields()))
            .where(DDL_JOB.JOB_ID.eq(request.id()), DDL_STATEMENT.TOKEN.eq(request.ref().token()));
    return (lock ? query.forUpdate().of(DDL_JOB) : query)
        .fetchOptional(row -> openJob(request, row));
  }

  /** Returns the job and holds its row until the transaction ends. */
  public static Optional<OpenJob> lock(MetadataSession session, long id) {
    return lockAll(session, List.of(id)).stream().findFirst();
  }

  public static List<OpenJob> lockAll(MetadataSession session, Collection<Long> ids) {
    List<OpenJob> jobs = new ArrayList<>();
    for (List<Long> some : Iterables.partition(ids, 1000)) {
      jobs.addAll(
          select(session)
              .where(DDL_JOB.JOB_ID.in(some))
              .orderBy(DDL_JOB.JOB_ID)
              .forUpdate()
              .of(DDL_JOB)
              .fetch(row -> openJob(session, row)));
    }
    return jobs;
  }

  /** Stores what was changed in the job, if anything, and its new events. */
  public static void save(MetadataSession session, OpenJob job) {
    DdlJobRecord row = job.row();
    Map<Field<?>, Object> changes = Rows.changes(row);
    if (changes.containsKey(DDL_JOB.STATE) && job.settledStateChanged()) {
      InboxTable.jobChanged(session, job.request());
    }
    if (!changes.isEmpty()) {
      session.sql().update(DDL_JOB).set(changes).where(DDL_JOB.JOB_ID.eq(job.id())).execute();
      row.changed(false);
    }
    if (changes.containsKey(DDL_JOB.STATE)) {
      WebhookEvents.jobEntered(session, job);
    }
    EventTable.addUnsaved(session, List.of(job));
    job.unsavedEvents().clear();
  }

  /** Returns the request of any job, finished or not. */
  public static JobRequest request(MetadataSession session, long id) {
    return session
        .sql()
        .select(StatementTexts.FIELDS)
        .from(DDL_STATEMENT)
        .where(DDL_STATEMENT.JOB_ID.eq(id))
        .fetchOptional(row -> StatementTexts.request(session, row))
        .orElseThrow(() -> notFound(id));
  }

  /** Returns the unfinished jobs of the same submission that come after this one. */
  public static List<Long> laterInSubmission(MetadataSession session, JobRequest request) {
    return session
        .sql()
        .select(DDL_JOB.JOB_ID)
        .from(DDL_STATEMENT.join(DDL_JOB).on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID)))
        .where(
            DDL_STATEMENT.SUBMISSION_ID.eq(request.submissionId()),
            DDL_STATEMENT.JOB_ID.gt(request.id()))
        .fetch(DDL_JOB.JOB_ID);
  }

  /** Returns the databases that the target's unfinished jobs name. */
  public static Set<String> databasesInUse(MetadataSession session, String target) {
    return session
        .sql()
        .select(DDL_STATEMENT.OBJECTS_JSON)
        .from(DDL_JOB.straightJoin(DDL_STATEMENT).on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID)))
        .where(DDL_JOB.TARGET.eq(target))
        .fetch(DDL_STATEMENT.OBJECTS_JSON)
        .stream()
        .flatMap(json -> Json.readList(json, NamedObject.class).stream())
        .map(NamedObject::database)
        .collect(toSet());
  }

  public static List<Long> idsOf(MetadataSession session, String target) {
    return session
        .sql()
        .select(DDL_JOB.JOB_ID)
        .from(DDL_JOB)
        .where(DDL_JOB.TARGET.eq(target))
        .fetch(DDL_JOB.JOB_ID);
  }

  /** Returns the unfinished jobs of the target whose outcome is still open, in id order. */
  public static List<JobRef> undecided(MetadataSession session, String target) {
    return session
        .sql()
        .select(DDL_JOB.JOB_ID, DDL_STATEMENT.TOKEN)
        .from(DDL_JOB.straightJoin(DDL_STATEMENT).on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID)))
        .where(DDL_JOB.TARGET.eq(target), DDL_JOB.STEP.isDistinctFrom(Step.PUBLISH.label()))
        .orderBy(DDL_JOB.JOB_ID)
        .fetch(row -> new JobRef(row.value1(), row.value2()));
  }

  /**
   * Returns, for each of these targets, its first unfinished job that is earlier than this one and
   * shares a database with it.
   */
  public static Map<String, Long> earlierInSameDatabase(
      MetadataSession session, Collection<String> targets, JobRequest job) {
    List<Condition> shared =
        job.objects().stream()
            .map(NamedObject::database)
            .distinct()
            .map(
                database ->
                    DSL.condition(
                        "JSON_CONTAINS(LOWER({0}), LOWER({1}))",
                        DDL_STATEMENT.OBJECTS_JSON,
                        DSL.val(Json.write(Map.of("database", database)))))
            .toList();
    return session
        .sql()
        .select(DDL_JOB.TARGET, DSL.min(DDL_JOB.JOB_ID))
        .from(DDL_JOB.straightJoin(DDL_STATEMENT).on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID)))
        .where(DDL_JOB.TARGET.in(targets), DDL_JOB.JOB_ID.lt(job.id()), DSL.or(shared))
        .groupBy(DDL_JOB.TARGET)
        .fetchMap(Record2::value1, Record2::value2);
  }

  /** Ends the wait of all jobs of the target that wait for things of this code. */
  public static void stopWaitingFor(MetadataSession session, String target, WaitCode code) {
    session
        .sql()
        .update(DDL_JOB)
        .setNull(DDL_JOB.WAITING_JSON)
        .where(
            DDL_JOB.TARGET.eq(target),
            DSL.field(
                    "JSON_UNQUOTE(JSON_EXTRACT({0}, '$.code'))", String.class, DDL_JOB.WAITING_JSON)
                .eq(code.name()))
        .execute();
  }

  /** Returns the first jobs of the target that hold a reorg slot, or that want one. */
  public static List<Long> withSlot(MetadataSession session, String target, Slot slot, int most) {
    return session
        .sql()
        .select(DDL_JOB.JOB_ID)
        .from(DDL_JOB)
        .where(DDL_JOB.TARGET.eq(target), DDL_JOB.SLOT.eq(slot.wireName()))
        .orderBy(DDL_JOB.JOB_ID)
        .limit(most)
        .fetch(DDL_JOB.JOB_ID);
  }

  /** Returns the targets on which a job waits for a slot. */
  public static List<String> targetsWantingSlots(
      MetadataSession session, Collection<String> targets) {
    return session
        .sql()
        .selectDistinct(DDL_JOB.TARGET)
        .from(DDL_JOB)
        .where(DDL_JOB.TARGET.in(targets), DDL_JOB.SLOT.eq(Slot.WANTED.wireName()))
        .fetch(DDL_JOB.TARGET);
  }

  /** Returns the jobs whose wake-up is longest overdue. */
  public static List<Long> overdue(MetadataSession session, boolean evenWithoutWorkflow, int most) {
    return session
        .sql()
        .select(DDL_JOB.JOB_ID)
        .from(DDL_JOB)
        .where(
            DDL_JOB.WAKE_AT.le(Columns.now()),
            evenWithoutWorkflow ? DSL.noCondition() : DDL_JOB.WORKFLOW_STARTED.isTrue())
        .orderBy(DDL_JOB.WAKE_AT)
        .limit(most)
        .fetch(DDL_JOB.JOB_ID);
  }

  /** Returns those of the jobs that are still overdue, and gives them more time to answer. */
  public static List<OpenJob> postponeWakeUps(MetadataSession session, List<Long> ids) {
    LocalDateTime now = Columns.now();
    List<OpenJob> overdue =
        lockAll(session, ids).stream()
            .filter(job -> job.row().getWakeAt() != null && !job.row().getWakeAt().isAfter(now))
            .toList();
    for (OpenJob job : overdue) {
      job.expectAnswer();
      save(session, job);
    }
    return overdue;
  }

  /** Pages through the jobs that have a workflow, either the queued ones or all the others. */
  public static List<JobRef> withWorkflow(
      MetadataSession session, boolean queued, long after, int most) {
    List<String> states =
        Stream.of(JobState.values())
            .filter(state -> (state == JobState.QUEUED) == queued)
            .map(JobState::wireName)
            .toList();
    return session
        .sql()
        .select(DDL_JOB.JOB_ID, DDL_STATEMENT.TOKEN)
        .from(DDL_JOB.straightJoin(DDL_STATEMENT).on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID)))
        .where(
            DDL_JOB.STATE.in(states), DDL_JOB.JOB_ID.gt(after), DDL_JOB.WORKFLOW_STARTED.isTrue())
        .orderBy(DDL_JOB.JOB_ID)
        .limit(most)
        .fetch(row -> new JobRef(row.value1(), row.value2()));
  }

  public static AlterflowException notFound(long id) {
    return new AlterflowException(ErrorCode.JOB_NOT_FOUND, "There is no job " + id);
  }

  private static SelectOnConditionStep<Record> select(MetadataSession session) {
    return joinJob(session.sql().select(DDL_JOB.fields()).select(StatementTexts.FIELDS));
  }

  private static SelectOnConditionStep<Record> joinJob(SelectSelectStep<Record> fields) {
    return fields
        .select(DDL_TARGET.PAUSED)
        .from(DDL_JOB)
        .join(DDL_STATEMENT)
        .on(DDL_STATEMENT.JOB_ID.eq(DDL_JOB.JOB_ID))
        .join(DDL_TARGET)
        .on(DDL_TARGET.TARGET.eq(DDL_JOB.TARGET));
  }

  private static OpenJob openJob(MetadataSession session, Record row) {
    return openJob(StatementTexts.request(session, row), row);
  }

  private static OpenJob openJob(JobRequest request, Record row) {
    DdlJobRecord job = row.into(DDL_JOB);
    job.changed(false);
    return new OpenJob(request, job, row.get(DDL_TARGET.PAUSED));
  }
}
