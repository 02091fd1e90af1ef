package dev.alterflow.activities.jobs.ledger;

import dev.alterflow.activities.jobs.store.ServerTable;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;
import java.util.Optional;

/**
 * A server that holds its target's mark.
 *
 * @param known what the metadata said just before
 * @param version the highest schema version in the server's ledger
 * @param highestJobId the highest job id that the server remembers
 * @param otherNames the other targets whose marks it holds: names for the same server, or for one
 *     that it was cloned from
 */
public record Recognised(
    ServerTable.Known known, long version, long highestJobId, List<String> otherNames) {

  /** Returns the first job that was submitted under the idempotency key. */
  public Optional<Long> jobOfKey(TargetSession session, String keyDigest) {
    return TargetLedger.jobOfKey(session, known.mark(), keyDigest);
  }

  /** Lets the server remember the key, in case the metadata forgets it. */
  public void recordKey(TargetSession session, String keyDigest, long firstJobId) {
    TargetLedger.recordKey(session, known.mark(), keyDigest, firstJobId);
  }
}
