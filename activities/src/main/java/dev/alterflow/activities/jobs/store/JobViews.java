package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_CHANGE;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_KEPT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_LOST;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_REORG;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_STATEMENT;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.WireName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectJoinStep;
import org.jooq.SelectOnConditionStep;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Reads jobs as the API shows them, unfinished and finished alike. */
public final class JobViews {
  static final String BY_REVERT = "statement_by_revert";
  static final Field<Long> REVERTED_BY = revertedBy().as("reverted_by");

  static final Field<Long> RETRIED_BY = retriedBy().as("retried_by");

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

  /** How many unfinished jobs a target has in a state and a queue. */
  public record Count(String target, JobState state, String queue, int jobs) {}

  /** Returns the jobs in the order given, which after a retry need not be that of their ids. */
  public static List<JobView> byIds(MetadataSession session, List<Long> ids) {
    Map<Long, JobView> views =
        Maps.uniqueIndex(
            read(session, ids, row -> StatementTexts.request(session, row)),
            view -> view.request().id());
    return ids.stream().map(views::get).filter(Objects::nonNull).toList();
  }

  /** Cuts large statements short. Each may have 16 MiB, so a page of them would fit no heap. */
  public static List<JobView> abridgedByIds(MetadataSession session, List<Long> ids) {
    return read(session, ids, row -> StatementTexts.abridged(session, row));
  }

  /** One statement reads all tables, so a job that is moving to history shows exactly once. */
  private static List<JobView> read(
      MetadataSession session, List<Long> ids, Function<Record, JobRequest> request) {
    List<JobView> views = new ArrayList<>();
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

  private static List<JobView> markSuperseded(MetadataSession session, List<JobView> views) {
    Map<JobRequest, List<TableName>> tables =
        views.stream()
            .filter(JobView::keepsTablesForRevert)
            .collect(
                toMap(
                    JobView::request,
                    view ->
                        StatementTexts.request(session, view.row())
                            .revertTables(
                                Json.read(view.row().get(DDL_KEPT.KEPT_JSON), Kept.class))));
    Set<Long> superseded = LaterJobs.superseding(session, tables).keySet();
    return views.stream()
        .map(
            view ->
                new JobView(
                    view.row(),
                    view.request(),
                    view.state(),
                    view.lane(),
                    superseded.contains(view.request().id())))
        .toList();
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

  /**
   * The id of the revert that has undone the job, if one has succeeded. As nearly all jobs have
   * NULL there, MySQL takes the index for useless, and would walk the whole history for each job.
   */
  static Field<Long> revertedBy() {
    var revert = DDL_STATEMENT.as("revert_statement");
    var outcome = DDL_HISTORY.as("revert_history");
    return DSL.field(
        DSL.select(DSL.max(revert.JOB_ID))
            .from(revert.forceIndex(BY_REVERT))
            .straightJoin(outcome)
            .on(outcome.JOB_ID.eq(revert.JOB_ID))
            .where(
                revert.REVERT_OF.eq(DDL_STATEMENT.JOB_ID),
                outcome.STATE.eq(JobState.DONE.wireName())));
  }

  private static Field<Long> retriedBy() {
    var retry = DDL_STATEMENT.as("retry_statement");
    return DSL.field(
        DSL.select(DSL.min(retry.JOB_ID))
            .from(retry.forceIndex("statement_by_retry"))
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

  private static JobView view(Record row, JobRequest request) {
    JobState state =
        WireName.parse(
            JobState.class, firstOf(row, DDL_HISTORY.STATE, DDL_JOB.STATE).orElseThrow());
    boolean waitsToStart =
        (state == JobState.QUEUED || state == JobState.PAUSED)
            && row.get(DDL_JOB.STARTED_AT) == null;
    return new JobView(
        row,
        request,
        state,
        waitsToStart ? WireName.parse(JobQueue.class, row.get(DDL_JOB.LANE)) : null,
        false);
  }
}
