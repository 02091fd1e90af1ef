package dev.alterflow.activities.jobs.ledger;

import dev.alterflow.activities.jobs.store.ServerTable;
import java.util.List;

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
    ServerTable.Known known,
    String serverUuid,
    long version,
    long highestJobId,
    List<String> otherNames) {}
