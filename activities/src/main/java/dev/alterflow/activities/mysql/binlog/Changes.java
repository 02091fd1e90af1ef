package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.key.Key;
import java.util.Set;

/**
 * Keys of rows that have changed. MySQL logs a change before other sessions can see it, so commit
 * something before reading the rows: commits become visible in the order of the log.
 *
 * @param keys old and new keys, oldest first
 * @param inserted those of the keys that a committed INSERT made
 * @param position from where a new stream would deliver all that was not taken with these or before
 */
public record Changes(Set<Key> keys, Set<Key> inserted, LogPosition position) {}
