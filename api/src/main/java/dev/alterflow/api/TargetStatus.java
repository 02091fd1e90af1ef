package dev.alterflow.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL primary that Alterflow changes, with the tables that it keeps there for reverts.
 *
 * @param problem set while its address leads to another server, and its jobs are held
 * @param lostJobs jobs that are done, but whose changes it has lost in a failover or a restore
 */
public record TargetStatus(
    String name,
    SchedulingMode mode,
    boolean paused,
    long schemaVersion,
    int maxReorgJobs,
    long keptBytes,
    List<KeptTable> kept,
    @Nullable Problem problem,
    List<Long> lostJobs) {
  /** The old version of {@code table}, which stays under the name {@code keptAs} until then. */
  public record KeptTable(
      long jobId, NamedObject table, NamedObject keptAs, long bytes, Instant until) {}
}
