package dev.alterflow.activities.change.foreignkey;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks for orphans in a child: by a scan of each key's index, page by page, and among the rows and
 * values that it is told have changed. It knows nothing of the binary log or of locks.
 */
final class OrphanSearch {
  /** A row whose value for a key has no parent. */
  record Orphan(Reference reference, Key value, Key row) {}

  private final TargetSession session;
  private final RowKey rowKey;

  /** For each key, the values that may have lost their parent, or that were new in the child. */
  private final Map<Reference, Set<Key>> suspects = new LinkedHashMap<>();

  private final Set<Key> changedRows = new HashSet<>();
  private final Deque<Reference> unscanned = new ArrayDeque<>();
  private @Nullable Key frontier;

  /**
   * Starts before the first page of the scan.
   *
   * @param rowKey tells the rows of the child apart
   */
  OrphanSearch(TargetSession session, RowKey rowKey, List<Reference> references) {
    this.session = session;
    this.rowKey = rowKey;
    references.forEach(reference -> suspects.put(reference, new LinkedHashSet<>()));
    restartScan();
  }

  void restartScan() {
    frontier = null;
    unscanned.clear();
    unscanned.addAll(suspects.keySet());
  }

  boolean hasScannedAll() {
    return unscanned.isEmpty();
  }

  /** Has the next look check a row of the child. */
  void suspectRow(Key row) {
    changedRows.add(row);
  }

  /** Has the next look check, for each key, the value that its parent may have lost. */
  void suspectValues(Function<ForeignKey, Optional<Key>> lost) {
    suspects.forEach((reference, values) -> lost.apply(reference.key()).ifPresent(values::add));
  }

  /**
   * Checks all suspects and some more pages of the scan, in one snapshot. What it finds stays
   * suspect, as it may be only a stale row of a shadow.
   */
  List<Orphan> look(int pages) {
    return inSnapshot(
        () -> {
          List<Orphan> found = new ArrayList<>();
          suspects.forEach(
              (reference, values) -> {
                for (List<Key> rows : Iterables.partition(changedRows, Reference.PAGE)) {
                  values.addAll(reference.valuesOf(session, rowKey, rows));
                }
                Iterables.partition(values, Reference.PAGE)
                    .forEach(page -> found.addAll(among(reference, page)));
              });
          for (int page = 0; page < pages && found.isEmpty() && !unscanned.isEmpty(); page++) {
            found.addAll(scanPage(unscanned.element()));
          }
          // Only now, as the lock's deadline may cancel any of the queries.
          changedRows.clear();
          suspects.values().forEach(Set::clear);
          found.forEach(
              orphan -> requireNonNull(suspects.get(orphan.reference())).add(orphan.value()));
          return found;
        });
  }

  /** Says what is wrong with the row, for the user. */
  String describe(Orphan orphan) {
    Reference reference = orphan.reference();
    return "the row (%s) has no parent in %s for the foreign key %s (%s)"
        .formatted(
            rowKey.describe(orphan.row()),
            reference.key().parent(),
            reference.key().name(),
            reference.child().describe(orphan.value()));
  }

  private List<Orphan> scanPage(Reference reference) {
    List<Key> page = reference.page(session, frontier);
    List<Orphan> found = among(reference, page);
    frontier = page.size() < Reference.PAGE ? null : Iterables.getLast(page);
    if (frontier == null) {
      unscanned.remove();
    }
    return found;
  }

  private List<Orphan> among(Reference reference, List<Key> values) {
    return reference.orphaned(session, values).stream()
        .map(value -> new Orphan(reference, value, reference.rowWith(session, rowKey, value)))
        .toList();
  }

  /** BEGIN would release LOCK TABLES, and autocommit = 0 does not. Keys need UTC and no padding. */
  private <T> T inSnapshot(Supplier<T> work) {
    Row before = session.one("SELECT @@sql_mode, @@time_zone, @@autocommit");
    session.execute("COMMIT");
    session.change("SET autocommit = 0, sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'");
    try {
      session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
      return work.get();
    } finally {
      session.execute("COMMIT");
      session.execute(
          "SET sql_mode = %s, time_zone = %s, autocommit = %d"
              .formatted(Quote.text(before.text(0)), Quote.text(before.text(1)), before.number(2)));
    }
  }
}
