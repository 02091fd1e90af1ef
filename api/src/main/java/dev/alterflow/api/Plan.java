package dev.alterflow.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement would do if it were submitted now. With an error, there is no method.
 *
 * @param relatedTables the parents and children of its tables, which it may lock or alter as well
 */
public record Plan(
    String sql,
    @Nullable String method,
    @Nullable String reason,
    long rowsEstimated,
    long extraBytes,
    @Nullable String before,
    @Nullable String after,
    boolean revertible,
    List<NamedObject> relatedTables,
    List<Long> blockedBy,
    List<Warning> warnings,
    @Nullable Problem error) {}
