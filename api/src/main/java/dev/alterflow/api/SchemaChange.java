package dev.alterflow.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One step of a target's schema version, with the definitions on both sides of it. */
public record SchemaChange(
    long version,
    long jobId,
    @Nullable String database,
    String sql,
    @Nullable String before,
    @Nullable String after,
    Instant at) {}
