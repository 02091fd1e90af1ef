package dev.alterflow.activities.change;

import java.time.Instant;

/** The finished job that a revert undoes. */
public record Original(long jobId, Plan plan, Instant startedAt, Kept kept) {}
