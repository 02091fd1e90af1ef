package dev.alterflow.activities.change.cascade;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.ParentChange;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.Literals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk from logged changes down through the mirrors. A change marks the versions that refer to
 * its row as stale. A stale version is compared with its table, and if its row is gone, that marks
 * the versions that refer to it in turn.
 *
 * <p>The tables are ahead of the log, so a row may have had values that no mirror ever saw. Each
 * such value came from a logged insert or update. That is why those mark children too.
 */
final class CascadeTrace {
  /** The most keys or values in one statement. */
  static final int BATCH = 1000;

  /** Keeps a trace, and the sync of its rows, to about a second. */
  private static final int MAX_ROWS = 10_000;

  /** Some of a link's columns, by which the rows of its child are looked up. */
  private record Lookup(Link link, List<Column> columns) {}

  private final Ancestry ancestry;
  private final Map<Integer, Mirror> mirrors;
  private final TargetSession session;
  private final Shadow shadow;

  /** Whether the shadow tells which of the table's rows refer to a parent, and not its mirror. */
  private final boolean shadowStandsIn;

  /** Reads the table and its shadow. */
  private final TargetSession reader;

  /** A preview takes every stale row for gone, and does a bounded amount of work. */
  private final boolean preview;

  /** Keys that the table had a moment ago, and that no table may have now. */
  private final Set<Key> seen;

  private final Set<Key> found = new LinkedHashSet<>();

  /** Whether a preview has left rows out. */
  private boolean cutShort;

  CascadeTrace(
      Ancestry ancestry,
      Map<Integer, Mirror> mirrors,
      TargetSession session,
      @Nullable TargetSession previewReader,
      Shadow shadow,
      Set<Key> seen) {
    this.seen = seen;
    this.ancestry = ancestry;
    this.mirrors = mirrors;
    this.session = session;
    this.shadow = shadow;
    shadowStandsIn = shadow.canStandIn(ancestry);
    preview = previewReader != null;
    reader = requireNonNullElse(previewReader, session);
  }

  Mirrors.Traced run(Collection<Key> changed, Collection<ParentChange> changes) {
    if (isFilled(Ancestry.TABLE)) {
      Iterables.partition(changed, BATCH).forEach(keys -> refresh(Ancestry.TABLE, keys));
    }
    changes.stream()
        .collect(groupingBy(ParentChange::table))
        .forEach((table, its) -> Lists.partition(its, BATCH).forEach(batch -> apply(table, batch)));
    int rows = 0;
    for (int before = -1; before < rows && rows < MAX_ROWS; ) {
      before = rows;
      for (int table : Lists.reverse(ancestry.mirrored())) {
        List<Key> stale = mirror(table).staleKeys(session, BATCH);
        refresh(table, stale);
        rows += stale.size();
      }
    }
    return new Mirrors.Traced(found, rows < MAX_ROWS && !cutShort);
  }

  /**
   * The parent's mirror comes first. If the children did, a cascade between the two could delete a
   * parent row that the mirror never gets, after its children had been found in order.
   */
  private void apply(int table, List<ParentChange> changes) {
    List<Column> columns = ancestry.columns(table);
    if (mirrors.containsKey(table)) {
      List<Key> rows = changes.stream().map(ParentChange::values).toList();
      refresh(table, pick(rows, columns, mirror(table).keyColumns()));
    }
    List<Key> cameOrWent = valuesOf(changes, ParentChange.Kind.INSERTED_OR_DELETED);
    List<Key> updated = valuesOf(changes, ParentChange.Kind.UPDATED);
    for (Link link : ancestry.linksFrom(table)) {
      markChildren(link, pick(cameOrWent, columns, link.parentColumns()));
      followUpdate(
          new Lookup(link, link.columns()), pick(updated, columns, link.parentColumns()), Set.of());
    }
  }

  /** Replaces the versions of these rows by what the table has now. */
  private void refresh(int table, Collection<Key> keys) {
    if (keys.isEmpty()) {
      return;
    }
    Mirror mirror = mirror(table);
    List<Mirror.Version> versions = mirror.versions(session, keys);
    List<Key> old = versions.stream().map(Mirror.Version::values).toList();
    List<Key> current = preview ? List.of() : mirror.current(session, keys);
    Set<Key> missing = new LinkedHashSet<>(current);
    List<Mirror.Version> outdated = new ArrayList<>();
    for (Mirror.Version version : versions) {
      if (version.stale() || !missing.remove(version.values())) {
        outdated.add(version);
      }
    }
    mirror.remove(session, outdated);
    if (isFilled(table)) {
      mirror.add(session, missing, false);
    }
    if (table == Ancestry.TABLE) {
      found.addAll(keys);
      // In a collation that ignores case, these may be spelled differently.
      found.addAll(pick(Iterables.concat(old, current), mirror.columns(), mirror.keyColumns()));
    }
    for (Link link : ancestry.linksFrom(table)) {
      List<Column> identity =
          Stream.concat(mirror.keyColumns().stream(), link.parentColumns().stream()).toList();
      Set<Key> gone =
          Sets.difference(
              pick(old, mirror.columns(), identity), pick(current, mirror.columns(), identity));
      markChildren(link, pick(gone, identity, link.parentColumns()));
    }
  }

  private void markChildren(Link link, Set<Key> parents) {
    // A row with a NULL in its foreign key refers to nothing.
    List<Key> values =
        parents.stream().filter(key -> !key.literals().contains(Literals.NULL)).toList();
    Lists.partition(values, BATCH).forEach(batch -> mark(new Lookup(link, link.columns()), batch));
  }

  /**
   * Follows the old and new values of an update into each table that they cascade to. They are not
   * left to the mirrors in between, since a second update may already have replaced them there.
   *
   * @param path the lookups that led here, which a cycle would repeat
   */
  private void followUpdate(Lookup lookup, Set<Key> oldAndNew, Set<Lookup> path) {
    List<Key> values =
        oldAndNew.stream()
            .filter(key -> !key.literals().stream().allMatch(Literals.NULL::equals))
            .toList();
    if (values.isEmpty() || path.contains(lookup)) {
      return;
    }
    mark(lookup, values);
    if (!Link.cascadesUpdates(lookup.link().key())) {
      return;
    }
    int child = lookup.link().child();
    if (!preview) {
      mirror(child).addCurrent(session, lookup.columns(), values);
    } else if (child == Ancestry.TABLE) {
      List<Key> rows = mirror(child).current(reader, lookup.columns(), values, MAX_ROWS);
      mirror(child).add(session, rows, true);
      cutShort |= rows.size() == MAX_ROWS;
    }
    if (child == Ancestry.TABLE) {
      addPassingKeys(lookup.columns(), values);
    }
    for (Link next : ancestry.linksFrom(child)) {
      List<Column> shared =
          next.parentColumns().stream().filter(lookup.columns()::contains).toList();
      followUpdate(
          new Lookup(next, next.columnsFor(shared)),
          pick(values, lookup.columns(), shared),
          Sets.union(path, Set.of(lookup)));
    }
  }

  /**
   * A row whose key is updated twice may have been copied or compared in between, under a key that
   * neither the table nor its mirror has.
   */
  private void addPassingKeys(List<Column> columns, List<Key> values) {
    Mirror mirror = mirror(Ancestry.TABLE);
    List<Column> shared = mirror.keyColumns().stream().filter(columns::contains).toList();
    if (shared.isEmpty()) {
      return;
    }
    Set<Key> parts = pick(values, columns, shared);
    seen.stream()
        .filter(key -> parts.containsAll(pick(List.of(key), mirror.keyColumns(), shared)))
        .forEach(found::add);
    List<Integer> places = shared.stream().map(mirror.keyColumns()::indexOf).toList();
    List<Key> page = List.of();
    do {
      page = shadow.keysWith(reader, places, parts, Iterables.getLast(page, null), MAX_ROWS);
      mirror.add(session, page, true);
    } while (page.size() == MAX_ROWS && !preview);
    cutShort |= page.size() == MAX_ROWS;
  }

  private void mark(Lookup lookup, List<Key> values) {
    Link link = lookup.link();
    Mirror mirror = mirror(link.child());
    if (isFilled(link.child())) {
      long limit = preview ? MAX_ROWS : Long.MAX_VALUE;
      cutShort |= mirror.markStale(session, link, lookup.columns(), values, limit) == limit;
    } else if (preview) {
      found.addAll(shadow.keys(reader, shadow.referring(link, lookup.columns(), values), MAX_ROWS));
      cutShort |= found.size() >= MAX_ROWS;
    } else {
      mirror.addKeys(session, shadow.key(), shadow.referring(link, lookup.columns(), values));
    }
  }

  private boolean isFilled(int table) {
    return table != Ancestry.TABLE || !shadowStandsIn;
  }

  private Mirror mirror(int table) {
    return requireNonNull(mirrors.get(table));
  }

  private static List<Key> valuesOf(List<ParentChange> changes, ParentChange.Kind kind) {
    return changes.stream().filter(each -> each.kind() == kind).map(ParentChange::values).toList();
  }

  /** Returns the values of the wanted columns, from rows that have values for all columns. */
  private static Set<Key> pick(Iterable<Key> rows, List<Column> all, List<Column> wanted) {
    List<Integer> places = wanted.stream().map(all::indexOf).toList();
    return Streams.stream(rows)
        .map(row -> new Key(places.stream().map(row.literals()::get).toList()))
        .collect(toCollection(LinkedHashSet::new));
  }
}
