package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows by their keys, in whichever table has that key. */
interface Selection {
  /** The most keys in one statement. */
  int MAX_KEYS = 1000;

  /** Returns a predicate in parentheses. */
  String in(RowKey key);

  static Selection of(KeyRange range) {
    return key -> key.within(range);
  }

  static Selection of(Collection<Key> keys) {
    return key -> key.matches(keys);
  }

  /** There must be at least one range. */
  static Selection ofRanges(List<KeyRange> ranges) {
    return ranges.stream().map(Selection::of).reduce(Selection::or).orElseThrow();
  }

  default Selection and(Selection other) {
    return key -> "(" + in(key) + " AND " + other.in(key) + ")";
  }

  default Selection or(Selection other) {
    return key -> "(" + in(key) + " OR " + other.in(key) + ")";
  }

  /** Returns the next keys of these rows, in order. */
  default List<Key> page(TargetSession session, RowKey key, @Nullable Key after) {
    return key.keys(session, and(of(new KeyRange(after, null))).in(key), MAX_KEYS);
  }
}
