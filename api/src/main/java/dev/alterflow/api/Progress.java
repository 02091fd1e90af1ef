package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** How far a copy has come. */
public record Progress(
    long rowsCopied,
    long rowsEstimated,
    double percent,
    double rowsPerSecond,
    @Nullable Long etaSeconds) {}
