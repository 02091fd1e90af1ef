package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_HISTORY;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_JOB;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_KEPT;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_LOST;
import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_REORG;
import static java.util.Objects.requireNonNull;

import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Progress;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.Warning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.Record;
import org.jspecify.annotations.Nullable;

/**
 * A job's row, before its blockers are known. {@code lane} is the queue in which it waits to start,
 * and null once it has. {@code superseded} means that a later job stands in the way of its revert.
 */
public record JobView(
    Record row, JobRequest request, JobState state, @Nullable JobQueue lane, boolean superseded) {
  /** Progress that no attempt has written for this long has no rate. */
  private static final Duration STALE_PROGRESS = Duration.ofSeconds(3);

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
        row.get(JobViews.REVERTED_BY),
        request.retryOf(),
        row.get(JobViews.RETRIED_BY),
        request.context().member() == null ? null : request.context().member().rollout().id(),
        request.ref().workflowId(),
        Objects.equals(row.get(DDL_HISTORY.HAD_WORKFLOW), false) ? null : workflowUrl,
        request.createdAt(),
        Columns.instantOrNull(either(DDL_JOB.STARTED_AT, DDL_HISTORY.STARTED_AT)),
        Columns.instantOrNull(row.get(DDL_HISTORY.FINISHED_AT)));
  }

  boolean keepsTablesForRevert() {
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
    return new Progress(
        stored.rowsCopied(),
        stored.rowsEstimated(),
        stored.percent(),
        0,
        null,
        stored.rowsAffected());
  }

  private <T> @Nullable T either(Field<T> unfinished, Field<T> finished) {
    return row.get(state.isFinal() ? finished : unfinished);
  }
}
