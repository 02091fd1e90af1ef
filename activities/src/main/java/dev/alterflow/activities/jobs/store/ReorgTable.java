package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_REORG;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlHistoryRecord;
import dev.alterflow.activities.jobs.store.generated.tables.records.DdlReorgRecord;
import dev.alterflow.api.JobDetail.RateSample;
import dev.alterflow.api.Json;
import dev.alterflow.api.Progress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** The mirror of each copy's checkpoint and progress. */
public final class ReorgTable {
  private static final int MOST_SAMPLES = 240;

  private ReorgTable() {}

  /**
   * Mirrors a copy, unless a later attempt already has. The caller holds the job's row, so this
   * cannot bring back the row of a finished job.
   */
  public static void mirror(
      MetadataSession session, OpenJob job, long epoch, Object checkpoint, Progress progress) {
    DdlReorgRecord before = session.sql().fetchOne(DDL_REORG, DDL_REORG.JOB_ID.eq(job.id()));
    if (before != null && before.getEpoch() > epoch) {
      return;
    }
    List<RateSample> rates =
        before == null ? List.of() : Json.readList(before.getRatesJson(), RateSample.class);
    RateSample sample =
        new RateSample(Instant.now().truncatedTo(ChronoUnit.MILLIS), progress.rowsPerSecond());
    DdlReorgRecord row =
        new DdlReorgRecord(
            job.id(),
            epoch,
            Json.write(checkpoint),
            Json.write(progress),
            Json.write(progress.percent() < 100 ? sampled(rates, sample) : rates),
            Columns.now());
    session.sql().insertInto(DDL_REORG).set(row).onDuplicateKeyUpdate().set(row).execute();
  }

  static void moveInto(MetadataSession session, DdlHistoryRecord history) {
    DdlReorgRecord row = session.sql().fetchOne(DDL_REORG, DDL_REORG.JOB_ID.eq(history.getJobId()));
    if (row != null) {
      history.setProgressJson(row.getProgressJson());
      history.setRatesJson(row.getRatesJson());
      session.sql().deleteFrom(DDL_REORG).where(DDL_REORG.JOB_ID.eq(history.getJobId())).execute();
    }
  }

  /** Adds the sample if it is due. The spacing grows with the copy, so their number is bounded. */
  static List<RateSample> sampled(List<RateSample> rates, RateSample sample) {
    if (!rates.isEmpty()) {
      Duration spacing = Duration.between(rates.get(0).at(), sample.at()).dividedBy(MOST_SAMPLES);
      if (Duration.between(rates.get(rates.size() - 1).at(), sample.at()).compareTo(spacing) < 0) {
        return rates;
      }
    }
    List<RateSample> kept = new ArrayList<>();
    int stride = rates.size() < MOST_SAMPLES ? 1 : 2;
    for (int i = 0; i < rates.size(); i += stride) {
      kept.add(rates.get(i));
    }
    kept.add(sample);
    return kept;
  }
}
