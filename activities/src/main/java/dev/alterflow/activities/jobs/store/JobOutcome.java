package dev.alterflow.activities.jobs.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlHistoryRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlJobRecord;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.WireName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended, with all that it takes to end it so again in metadata that was restored from an
 * earlier dump. The target's ledger stores it as JSON.
 *
 * @param change set if the job is done and has changed a schema
 * @param kept the tables that it keeps, if any
 * @param planJson set only with {@code kept}, because a revert needs it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobOutcome(
    JobState state,
    @Nullable Change change,
    KeptTable.@Nullable Entry kept,
    @Nullable String queue,
    @Nullable String method,
    @Nullable String planJson,
    String warningsJson,
    @Nullable Problem error,
    @Nullable Instant startedAt,
    Instant finishedAt) {

  /** The job's entry in the feed of schema changes. */
  public record Change(long version, @Nullable String before, @Nullable String after) {}

  /** Describes a job whose change has taken effect, and that is about to move to history. */
  public static JobOutcome done(
      OpenJob job, @Nullable Change change, KeptTable.@Nullable Entry kept) {
    DdlJobRecord row = job.row();
    return new JobOutcome(
        JobState.DONE,
        change,
        kept,
        row.getQueue(),
        row.getMethod(),
        kept == null ? null : row.getPlanJson(),
        row.getWarningsJson(),
        null,
        job.startedAt(),
        Instant.now());
  }

  static JobOutcome of(MetadataSession session, DdlHistoryRecord row) {
    boolean done = row.getSchemaVersion() != null;
    KeptTable.Entry kept = done ? KeptTable.find(session, row.getJobId()).orElse(null) : null;
    return new JobOutcome(
        WireName.parse(JobState.class, row.getState()),
        done ? TargetTable.changeOf(session, row.getJobId()).orElse(null) : null,
        kept,
        row.getQueue(),
        row.getMethod(),
        kept == null ? null : row.getPlanJson(),
        row.getWarningsJson(),
        Columns.parse(row.getErrorJson(), Problem.class),
        Columns.instantOrNull(row.getStartedAt()),
        Columns.instant(row.getFinishedAt()));
  }

  /** Returns the same without the texts that can be of any length. */
  public JobOutcome withoutDefinitions() {
    Change bare = change == null ? null : new Change(change.version(), null, null);
    return new JobOutcome(
        state, bare, kept, queue, method, planJson, warningsJson, error, startedAt, finishedAt);
  }

  /** Makes the unfinished job read as it did just before its end. */
  public void restoreInto(OpenJob job) {
    DdlJobRecord row = job.row();
    row.setQueue(queue);
    row.setMethod(method);
    row.setWarningsJson(warningsJson);
    row.setStartedAt(startedAt == null ? null : Columns.time(startedAt));
    if (planJson != null) {
      row.setPlanJson(planJson);
    }
    if (state != JobState.DONE) {
      job.moveTo(JobState.ROLLING_BACK);
    }
    job.setError(error);
  }
}
