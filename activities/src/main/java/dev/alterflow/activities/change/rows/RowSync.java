package dev.alterflow.activities.change.rows;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings rows of the shadow up to date from the source. Values never pass through Java, only a
 * plain INSERT is ever committed, and no source row is locked. No method leaves a transaction open.
 *
 * <p>A row that cannot get in ends in DUPLICATE_ROWS or DATA_DOES_NOT_FIT. Other errors pass
 * through as {@link MySqlException}.
 */
public final class RowSync {
  /**
   * Each try clears up to a thousand conflicting rows; this is enough for a chunk that is full of
   * them.
   */
  private static final int MAX_TRIES = 50;

  /** Keeps the undo log and the replicas' delay small while the shadow is cleared. */
  private static final int ROWS_PER_DELETE = 5000;

  private final RowMapping mapping;
  private final TargetSession session;
  private final ShadowWrites writes;
  private final Duplicates duplicates;
  private final InvalidRows invalidRows;

  /**
   * Sets the session's SQL mode and time zone, and turns its autocommit off.
   *
   * @param guard runs at the start of each transaction, and throws to stop it
   */
  public RowSync(RowMapping mapping, TargetSession session, Runnable guard) {
    this.mapping = mapping;
    this.session = session;
    this.writes = new ShadowWrites(mapping, session, guard);
    this.duplicates = new Duplicates(mapping, session, writes);
    this.invalidRows = new InvalidRows(mapping, session, writes);
  }

  /**
   * Copies a range that {@link #clear} has emptied, and returns their number. If it returns
   * nothing, nothing was copied and the range needs {@link #syncRange}. May run beside itself.
   */
  public OptionalLong copyFresh(KeyRange range) {
    Selection rows = Selection.of(range);
    Supplier<OptionalLong> copy =
        () -> {
          if (mapping.reordersKeys()) {
            deleteCounterparts(rows);
          }
          return OptionalLong.of(writes.insert(rows));
        };
    return attempt(rows, () -> writes.commit(copy)).orElse(OptionalLong.empty());
  }

  /**
   * Deletes the shadow's rows in a range. Where the shadow sorts its keys otherwise, no index finds
   * them, so they stay. The caller must then sync every changed key, copied or not, so that none of
   * them goes stale.
   */
  public void clear(KeyRange range) {
    if (mapping.reordersKeys()) {
      return;
    }
    Optional<Key> cleared = clearNext(range);
    while (cleared.isPresent()) {
      cleared = clearNext(new KeyRange(cleared.get(), range.upTo()));
    }
  }

  /**
   * Syncs those of the keys that lie within the copied ranges. Must run alone.
   *
   * @param inserted keys that belong to new rows, which a revert gives no old values
   * @param beforeEviction is told of other rows before they are deleted to make room, and must see
   *     to it that they are synced later, even after a crash
   * @return false if transient duplicates remain; then their rows may be missing from the shadow,
   *     and all these keys must be given again
   */
  public boolean syncKeys(
      Collection<Key> keys,
      Set<Key> inserted,
      List<KeyRange> copied,
      Consumer<Collection<Key>> beforeEviction) {
    if (mapping.stashTable().isPresent()) {
      for (Selection batch : batches(Collections2.filter(keys, inserted::contains), copied)) {
        writes.commit(() -> writes.forget(batch));
      }
    }
    if (syncBatches(keys, copied, beforeEviction)) {
      return true;
    }
    // A conflicting row that MySQL could not point to is stale, and so most likely one of these.
    batches(keys, copied).forEach(batch -> writes.commit(() -> writes.delete(batch)));
    return syncBatches(keys, copied, beforeEviction);
  }

  /** Forgets a revert's stashed values for keys that belong to new rows now. Leaves the shadow. */
  public void forgetStashed(Set<Key> inserted) {
    if (mapping.stashTable().isPresent()) {
      batches(inserted, KeyRange.WHOLE_TABLE)
          .forEach(batch -> writes.commit(() -> writes.unstash(batch)));
    }
  }

  /**
   * Syncs a range as {@link #syncKeys} does keys. Returns the rows written, which may include some
   * from outside the range, or nothing if transient duplicates remain.
   */
  public OptionalLong syncRange(KeyRange range, Consumer<Collection<Key>> beforeEviction) {
    Selection rows = Selection.of(range);
    if (!mapping.reordersKeys()) {
      return sync(rows, beforeEviction).stream().mapToLong(count -> count).findFirst();
    }
    long written = 0;
    for (List<Key> page = page(rows, null);
        !page.isEmpty();
        page = page(rows, Iterables.getLast(page))) {
      Optional<Long> count = sync(Selection.of(page), beforeEviction);
      if (count.isEmpty()) {
        return OptionalLong.empty();
      }
      written += count.get();
    }
    return OptionalLong.of(written);
  }

  private List<Key> page(Selection rows, @Nullable Key after) {
    return writes.dryRun(() -> rows.page(session, mapping.sourceKey(), after));
  }

  /** Deletes by key, as a DELETE with this join would lock the source's rows. */
  private void deleteCounterparts(Selection rows) {
    RowKey source = mapping.sourceKey();
    RowKey shadow = mapping.shadowKey();
    String query =
        "SELECT %s FROM %s STRAIGHT_JOIN %s ON %s WHERE %s"
            .formatted(
                source.selectList(),
                source.from(),
                shadow.from(),
                source.equalTo(shadow),
                rows.in(source));
    List<Key> keys = session.query(query).stream().map(row -> source.read(row, 0)).toList();
    batches(keys, KeyRange.WHOLE_TABLE).forEach(writes::delete);
  }

  private boolean syncBatches(
      Collection<Key> keys, List<KeyRange> copied, Consumer<Collection<Key>> beforeEviction) {
    Set<Key> toCome = new HashSet<>(keys);
    Consumer<Collection<Key>> unlessToCome =
        evicted -> {
          List<Key> others = evicted.stream().filter(key -> !toCome.contains(key)).toList();
          if (!others.isEmpty()) {
            beforeEviction.accept(others);
          }
        };
    for (List<Key> batch : Iterables.partition(keys, Selection.MAX_KEYS)) {
      batch.forEach(toCome::remove);
      if (sync(Selection.of(batch).and(Selection.ofRanges(copied)), unlessToCome).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private Optional<Long> sync(Selection rows, Consumer<Collection<Key>> beforeEviction) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      Optional<Long> written = replace(rows);
      if (written.isPresent()) {
        return written;
      }
      List<Key> conflictingRows = conflictingRows(rows);
      if (conflictingRows.isEmpty()) {
        // The cause has gone, or cannot be traced.
        return replace(rows);
      }
      Selection widened = rows.or(Selection.of(conflictingRows));
      written = replace(widened);
      if (written.isPresent()) {
        return written;
      }
      // Without this check, which throws for a real duplicate, two rows that really collide would
      // evict each other for ever.
      if (!conflictingRows(widened).isEmpty()) {
        beforeEviction.accept(conflictingRows);
        writes.commit(() -> writes.delete(Selection.of(conflictingRows)));
      }
    }
    return Optional.empty();
  }

  private Optional<Long> replace(Selection rows) {
    return attempt(
        rows,
        () ->
            writes.commit(
                () -> {
                  writes.delete(rows);
                  return writes.insert(rows);
                }));
  }

  private List<Key> conflictingRows(Selection rows) {
    return attempt(rows, () -> duplicates.conflictingRows(rows)).orElse(List.of());
  }

  /** Returns nothing after a duplicate, or after an invalid row that has been fixed since. */
  private <T> Optional<T> attempt(Selection rows, Supplier<T> transaction) {
    try {
      return Optional.of(transaction.get());
    } catch (MySqlException e) {
      if (RowErrors.isInvalidValue(e)) {
        invalidRows.reportFirst(rows);
      } else if (!RowErrors.isDuplicate(e) && !mapping.arrayIndexes().raised(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Optional<Key> clearNext(KeyRange range) {
    return writes.commit(
        () -> {
          Optional<Key> upTo = mapping.shadowKey().boundary(session, range, ROWS_PER_DELETE);
          writes.delete(Selection.of(new KeyRange(range.after(), upTo.orElse(range.upTo()))));
          return upTo;
        });
  }

  private static List<Selection> batches(Collection<Key> keys, List<KeyRange> copied) {
    return Streams.stream(Iterables.partition(keys, Selection.MAX_KEYS))
        .map(batch -> Selection.of(batch).and(Selection.ofRanges(copied)))
        .toList();
  }
}
