package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** A setting or grant that a target needs; {@code fix} is the SQL that fixes it. */
public record TargetCheck(String name, boolean ok, String message, @Nullable String fix) {}
