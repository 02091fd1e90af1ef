package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_CHANGE;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_KEPT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_LOST;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_OBJECT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_REORG;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Progress;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WireName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectJoinStep;
import org.jooq.SelectOnConditionStep;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads jobs as the API shows them, unfinished and finished alike. */
public final class JobViews {
  /** Progress that no attempt has written for this long has no rate. */
  private static final Duration STALE_PROGRESS = Duration.ofSeconds(3);

  private static final Field<Long> REVERTED_BY = revertedBy().as("reverted_by");

  private static final Field<Long> RETRIED_BY = retriedBy().as("retried_by");

  private static final List<Field<?>> FIELDS =
      Stream.concat(
              Stream.concat(
                      StatementTexts.FIELDS.stream(),
                      Stream.of(DDL_JOB, DDL_HISTORY).<Field<?>>flatMap(Table::fieldStream))
                  .filter(field -> !Set.of("plan_json", "rates_json").contains(field.getName())),
              Stream.of(
                  DDL_REORG.PROGRESS_JSON,
                  DDL_REORG.UPDATED_AT,
                  REVERTED_BY,
                  RETRIED_BY,
                  DDL_KEPT.REVERTIBLE,
                  DDL_KEPT.EXPIRES_AT,
                  DDL_KEPT.USED_BY,
                  DDL_KEPT.KEPT_JSON,
                  DDL_LOST.JOB_ID))
          .toList();

  private JobViews() {}

  /**
   * A job's row, before its blockers are known. {@code lane} is the queue in which it waits to
   * start, and null once it has. {@code superseded} means that a later job stands in the way of its
   * revert.
   */
  public record View(
      Record row, JobRequest request, JobState state, @Nullable JobQueue lane, boolean superseded) {
    public Job toJob(
        List<Long> blockedBy, @Nullable WaitingFor otherwise, @Nullable String workflowUrl) {
      WaitingFor waiting = Columns.parse(row.get(DDL_JOB.WAITING_JSON), WaitingFor.class);
      String finalSchemaState = state == JobState.DONE ? "public" : "none";
      return new Job(
          request.id(),
          request.submissionId(),
          request.target(),
          request.database(),
          request.sql(),
          Json.read(
              requireNonNull(either(DDL_JOB.OPTIONS_JSON, DDL_HISTORY.OPTIONS_JSON)),
              JobOptions.class),
          request.submittedBy(),
          request.type(),
          request.objects(),
          state,
          row.get(DDL_JOB.STEP),
          state.isFinal() ? finalSchemaState : row.get(DDL_JOB.SCHEMA_STATE),
          either(DDL_JOB.QUEUE, DDL_HISTORY.QUEUE),
          either(DDL_JOB.METHOD, DDL_HISTORY.METHOD),
          blockedBy,
          waiting != null ? waiting : otherwise,
          progress(),
          warnings(),
          Columns.parse(either(DDL_JOB.ERROR_JSON, DDL_HISTORY.ERROR_JSON), Problem.class),
          row.get(DDL_HISTORY.SCHEMA_VERSION),
          keepsTablesForRevert() && !superseded
              ? Columns.instant(row.get(DDL_KEPT.EXPIRES_AT))
              : null,
          request.revertOf(),
          row.get(REVERTED_BY),
          request.retryOf(),
          row.get(RETRIED_BY),
          request.context().member() == null ? null : request.context().member().rollout().id(),
          request.ref().workflowId(),
          Objects.equals(row.get(DDL_HISTORY.HAD_WORKFLOW), false) ? null : workflowUrl,
          request.createdAt(),
          Columns.instantOrNull(either(DDL_JOB.STARTED_AT, DDL_HISTORY.STARTED_AT)),
          Columns.instantOrNull(row.get(DDL_HISTORY.FINISHED_AT)));
    }

    private boolean keepsTablesForRevert() {
      return state == JobState.DONE
          && Objects.equals(row.get(DDL_KEPT.REVERTIBLE), true)
          && row.get(DDL_KEPT.USED_BY) == null
          && row.get(DDL_KEPT.EXPIRES_AT).isAfter(Columns.now())
          && !isLost();
    }

    private boolean isLost() {
      return row.get(DDL_LOST.JOB_ID) != null;
    }

    private List<Warning> warnings() {
      List<Warning> own =
          Json.readList(
              requireNonNull(either(DDL_JOB.WARNINGS_JSON, DDL_HISTORY.WARNINGS_JSON)),
              Warning.class);
      return isLost() ? Stream.concat(own.stream(), Stream.of(LostTable.WARNING)).toList() : own;
    }

    private @Nullable Progress progress() {
      Progress stored =
          Columns.parse(either(DDL_REORG.PROGRESS_JSON, DDL_HISTORY.PROGRESS_JSON), Progress.class);
      if (stored == null
          || (state == JobState.RUNNING
              && Columns.instant(row.get(DDL_REORG.UPDATED_AT))
                  .plus(STALE_PROGRESS)
                  .isAfter(Instant.now()))) {
        return stored;
      }
      return new Progress(stored.rowsCopied(), stored.rowsEstimated(), stored.percent(), 0, null);
    }

    private <T> @Nullable T either(Field<T> unfinished, Field<T> finished) {
      return row.get(state.isFinal() ? finished : unfinished);
    }
  }

  /** How many unfinished jobs a target has in a state and a queue. */
  public record Count(String target, JobState state, String queue, int jobs) {}

  /** Returns the jobs in the order given, which after a retry need not be that of their ids. */
  public static List<View> byIds(MetadataSession session, List<Long> ids) {
    Map<Long, View> views =
        Maps.uniqueIndex(
            read(session, ids, row -> StatementTexts.request(session, row)),
            view -> view.request().id());
    return ids.stream().map(views::get).filter(Objects::nonNull).toList();
  }

  /** Cuts large statements short. Each may have 16 MiB, so a page of them would fit no heap. */
  public static List<View> abridgedByIds(MetadataSession session, List<Long> ids) {
    return read(session, ids, row -> StatementTexts.abridged(session, row));
  }

  /** One statement reads all tables, so a job that is moving to history shows exactly once. */
  private static List<View> read(
      MetadataSession session, List<Long> ids, Function<Record, JobRequest> request) {
    List<View> views = new ArrayList<>();
    for (List<Long> some : Lists.partition(ids, 1000)) {
      views.addAll(
          joinState(session.sql().select(FIELDS).from(DDL_STATEMENT))
              .leftJoin(DDL_KEPT)
              .on(DDL_KEPT.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
              .leftJoin(DDL_LOST)
              .on(DDL_LOST.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
              .where(DDL_STATEMENT.JOB_ID.in(some))
              .orderBy(DDL_STATEMENT.JOB_ID)
              .fetch(row -> view(row, request.apply(row))));
    }
    return markSuperseded(session, views);
  }

  private static List<View> markSuperseded(MetadataSession session, List<View> views) {
    Map<JobRequest, List<TableName>> tables =
        views.stream()
            .filter(View::keepsTablesForRevert)
            .collect(
                toMap(
                    View::request,
                    view ->
                        StatementTexts.request(session, view.row())
                            .revertTables(
                                Json.read(view.row().get(DDL_KEPT.KEPT_JSON), Kept.class))));
    Set<Long> superseded = LaterJobs.superseding(session, tables).keySet();
    return views.stream()
        .map(
            view ->
                new View(
                    view.row(),
                    view.request(),
                    view.state(),
                    view.lane(),
                    superseded.contains(view.request().id())))
        .toList();
  }

  /** Returns the ids that match, newest first. It walks the index of the narrowest filter. */
  public static List<Long> search(MetadataSession session, JobFilter filter, Set<String> targets) {
    List<Condition> conditions = new ArrayList<>();
    Map<Field<Long>, Table<?>> sources = new LinkedHashMap<>();
    JobState state = filter.state();
    if (state != null && !state.isFinal()) {
      sources.put(DDL_JOB.JOB_ID, DDL_JOB);
      conditions.add(DDL_JOB.STATE.eq(state.wireName()));
    }
    if (filter.submissionId() != null) {
      sources.put(DDL_STATEMENT.JOB_ID, DDL_STATEMENT);
      conditions.add(DDL_STATEMENT.SUBMISSION_ID.eq(filter.submissionId()));
    }
    if (filter.table() != null) {
      sources.put(DDL_OBJECT.JOB_ID, DDL_OBJECT);
      conditions.add(namesTable(filter.table()));
    }
    if (state != null && state.isFinal()) {
      sources.put(DDL_HISTORY.JOB_ID, DDL_HISTORY);
      conditions.add(DDL_HISTORY.STATE.eq(state.wireName()));
    }
    sources.put(DDL_STATEMENT.JOB_ID, DDL_STATEMENT);
    conditions.add(DDL_STATEMENT.TARGET.in(targets));
    if (filter.target() != null) {
      conditions.add(DDL_STATEMENT.TARGET.eq(filter.target()));
    }
    if (filter.since() != null) {
      conditions.add(DDL_STATEMENT.CREATED_AT.ge(Columns.time(filter.since())));
    }
    if (filter.until() != null) {
      conditions.add(DDL_STATEMENT.CREATED_AT.lt(Columns.time(filter.until())));
    }
    if (filter.database() != null) {
      conditions.add(
          (filter.table() != null ? DDL_OBJECT.DATABASE_NAME : DDL_STATEMENT.DATABASE_NAME)
              .eq(filter.database()));
    }
    Field<Long> id = sources.keySet().iterator().next();
    Table<?> from = requireNonNull(sources.remove(id));
    for (Map.Entry<Field<Long>, Table<?>> source : sources.entrySet()) {
      from = from.straightJoin(source.getValue()).on(source.getKey().eq(id));
    }
    conditions.add(id.lt(requireNonNullElse(filter.before(), Long.MAX_VALUE)));
    // A job that names the table in two schemas is found twice.
    return (filter.table() != null ? session.sql().selectDistinct(id) : session.sql().select(id))
        .from(from)
        .where(conditions)
        .orderBy(id.desc())
        .limit(filter.limit())
        .fetch(id);
  }

  public static JobDetail detail(MetadataSession session, long id) {
    Record row =
        joinState(
                session
                    .sql()
                    .select(
                        List.<Field<?>>of(
                            DDL_JOB.PLAN_JSON,
                            DDL_HISTORY.PLAN_JSON,
                            DDL_REORG.RATES_JSON,
                            DDL_HISTORY.RATES_JSON,
                            DDL_CHANGE.BEFORE_TEXT,
                            DDL_CHANGE.AFTER_TEXT))
                    .from(DDL_STATEMENT))
            .leftJoin(DDL_CHANGE)
            .on(DDL_CHANGE.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
            .where(DDL_STATEMENT.JOB_ID.eq(id))
            .fetchOptional()
            .orElseThrow(() -> JobTable.notFound(id));
    Optional<Plan> plan =
        firstOf(row, DDL_JOB.PLAN_JSON, DDL_HISTORY.PLAN_JSON)
            .map(json -> Json.read(json, Plan.class));
    return new JobDetail(
        plan.map(Plan::summary).map(Plan.Summary::reason).orElse(null),
        plan.map(Plan::before).map(TableDefinition::text).orElse(row.get(DDL_CHANGE.BEFORE_TEXT)),
        plan.map(Plan::after).map(TableDefinition::text).orElse(row.get(DDL_CHANGE.AFTER_TEXT)),
        Json.readList(
            firstOf(row, DDL_REORG.RATES_JSON, DDL_HISTORY.RATES_JSON).orElse("[]"),
            JobDetail.RateSample.class));
  }

  /** A job that is not planned yet counts in the queue that its kind of statement suggests. */
  public static List<Count> counts(MetadataSession session) {
    Field<String> queue = DSL.coalesce(DDL_JOB.QUEUE, DDL_JOB.LANE);
    return session
        .sql()
        .select(DDL_JOB.TARGET, DDL_JOB.STATE, queue, DSL.count())
        .from(DDL_JOB)
        .groupBy(DDL_JOB.TARGET, DDL_JOB.STATE, queue)
        .fetch(
            row ->
                new Count(
                    row.value1(),
                    WireName.parse(JobState.class, row.value2()),
                    row.value3(),
                    row.value4()));
  }

  /** A dot may be part of a table's name, so {@code shop.orders} is matched both ways. */
  private static Condition namesTable(String name) {
    int dot = name.indexOf('.');
    Condition whole = DDL_OBJECT.NAME.eq(name);
    return dot < 0
        ? whole
        : whole.or(
            DDL_OBJECT
                .DATABASE_NAME
                .eq(name.substring(0, dot))
                .and(DDL_OBJECT.NAME.eq(name.substring(dot + 1))));
  }

  /** The id of the revert that has undone the job, if one has succeeded. */
  static Field<Long> revertedBy() {
    var revert = DDL_STATEMENT.as("revert_statement");
    var outcome = DDL_HISTORY.as("revert_history");
    return DSL.field(
        DSL.select(DSL.max(revert.JOB_ID))
            .from(revert)
            .join(outcome)
            .on(outcome.JOB_ID.eq(revert.JOB_ID))
            .where(
                revert.REVERT_OF.eq(DDL_STATEMENT.JOB_ID),
                outcome.STATE.eq(JobState.DONE.wireName())));
  }

  private static Field<Long> retriedBy() {
    var retry = DDL_STATEMENT.as("retry_statement");
    return DSL.field(
        DSL.select(DSL.min(retry.JOB_ID))
            .from(retry)
            .where(retry.RETRY_OF.eq(DDL_STATEMENT.JOB_ID)));
  }

  private static Optional<String> firstOf(Record row, Field<String> first, Field<String> second) {
    return Optional.ofNullable(row.get(first)).or(() -> Optional.ofNullable(row.get(second)));
  }

  private static SelectOnConditionStep<Record> joinState(SelectJoinStep<Record> statements) {
    return statements
        .leftJoin(DDL_JOB)
        .on(DDL_JOB.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
        .leftJoin(DDL_HISTORY)
        .on(DDL_HISTORY.JOB_ID.eq(DDL_STATEMENT.JOB_ID))
        .leftJoin(DDL_REORG)
        .on(DDL_REORG.JOB_ID.eq(DDL_STATEMENT.JOB_ID));
  }

  private static View view(Record row, JobRequest request) {
    JobState state =
        WireName.parse(
            JobState.class, firstOf(row, DDL_HISTORY.STATE, DDL_JOB.STATE).orElseThrow());
    boolean waitsToStart =
        (state == JobState.QUEUED || state == JobState.PAUSED)
            && row.get(DDL_JOB.STARTED_AT) == null;
    return new View(
        row,
        request,
        state,
        waitsToStart ? WireName.parse(JobQueue.class, row.get(DDL_JOB.LANE)) : null,
        false);
  }
}
