package dev.alterflow.activities.jobs.schedule;

import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.jobs.store.HistoryTable;
import dev.alterflow.activities.jobs.store.JobRequest;
import dev.alterflow.activities.jobs.store.JobTable;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.LaterJobs;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataSession;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A finished job that may be reverted, as far as the metadata schema alone can say. */
public record Revertible(JobRequest request, Original original) {
  /** Returns the job with its kept tables locked against a purge, or throws NOT_REVERTIBLE. */
  public static Revertible require(MetadataSession session, long id) {
    HistoryTable.Finished job =
        HistoryTable.find(session, id)
            .orElseThrow(() -> refusal(id, "it is not finished. Cancel it instead"));
    if (job.state() != JobState.DONE) {
      throw refusal(id, "it changed nothing, as it ended " + job.state().wireName());
    }
    if (LostTable.contains(session, id)) {
      throw refusal(id, "the target has lost its change in a failover or a restore");
    }
    KeptTable.Entry entry =
        KeptTable.lock(session, id)
            .filter(Revertible::isOpenToRevert)
            .orElseThrow(
                () ->
                    refusal(
                        id,
                        "no old table is kept for a revert. Only a copy, DROP TABLE or TRUNCATE whose plan calls it revertible can be reverted, once, until its table is purged"));
    if (entry.usedBy() != null) {
      throw refusal(id, "job " + entry.usedBy() + " is already reverting it");
    }
    Revertible revertible = new Revertible(job.request(), job.asOriginal(session, entry.kept()));
    LaterJobs.Newer newer =
        LaterJobs.superseding(session, Map.of(job.request(), revertible.tables())).get(id);
    if (newer != null) {
      throw refusal(
          id,
          "job %d is a newer change to %s. %s"
              .formatted(newer.jobId(), newer.table(), wayOut(session, newer.jobId())));
    }
    return revertible;
  }

  /** The tables that the revert changes: the old names, and the new one after a rename. */
  public List<TableName> tables() {
    return request.revertTables(original.kept());
  }

  private static String wayOut(MetadataSession session, long newer) {
    if (JobTable.find(session, newer).isPresent()) {
      return "That job is unfinished: cancel it first";
    }
    KeptTable.Entry kept =
        KeptTable.find(session, newer).filter(Revertible::isOpenToRevert).orElse(null);
    if (kept == null || LostTable.contains(session, newer)) {
      return "That job cannot be reverted, so this one is final. Its old rows are still in its kept table";
    }
    return kept.usedBy() == null
        ? "Revert that job first"
        : "Wait until job " + kept.usedBy() + " has reverted it";
  }

  private static boolean isOpenToRevert(KeptTable.Entry kept) {
    return kept.revertible() && kept.expiresAt().isAfter(Instant.now());
  }

  private static AlterflowException refusal(long id, String cause) {
    return new AlterflowException(
        ErrorCode.NOT_REVERTIBLE, "Cannot revert job " + id + ": " + cause);
  }
}
