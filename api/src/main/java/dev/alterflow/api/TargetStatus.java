package dev.alterflow.api;

import java.time.Instant;
import java.util.List;

/** A MySQL primary that Alterflow changes, with the tables that it keeps there for reverts. */
public record TargetStatus(
    String name,
    SchedulingMode mode,
    boolean paused,
    long schemaVersion,
    int maxReorgJobs,
    long keptBytes,
    List<KeptTable> kept) {
  /** The old version of {@code table}, which stays under the name {@code keptAs} until then. */
  public record KeptTable(
      long jobId, NamedObject table, NamedObject keptAs, long bytes, Instant until) {}
}
