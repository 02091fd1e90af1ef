package dev.alterflow.activities.change;

import org.jspecify.annotations.Nullable;

/**
 * What a change that took effect has left on its target.
 *
 * @param before the definitions of its objects beforehand; null if none existed
 * @param kept null if it keeps no table
 */
public record Applied(@Nullable String before, @Nullable String after, @Nullable Kept kept) {}
