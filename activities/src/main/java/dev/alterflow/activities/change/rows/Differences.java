package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.key.Key;
import java.util.Set;

/**
 * The keys of rows that differ, or that only one of the two tables has.
 *
 * @param complete false if there may be more
 */
public record Differences(Set<Key> keys, boolean complete) {
  public Differences {
    keys = Set.copyOf(keys);
  }
}
