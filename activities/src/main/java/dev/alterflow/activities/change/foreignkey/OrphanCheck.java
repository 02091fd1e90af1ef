package dev.alterflow.activities.change.foreignkey;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.control.PreparedTransactions;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.ChangeStream;
import dev.alterflow.activities.mysql.binlog.LaterSwaps;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.mysql.binlog.ParentChange;
import dev.alterflow.activities.mysql.binlog.Parents;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that every row has its parent before a foreign key is added with the checks off. Such
 * a key acts at once, and its cascades could not be taken back, so the check has to come first. It
 * scans the child's index, then checks again what the binary log shows to have changed in either
 * table, and checks the last of those changes while both are locked.
 */
public final class OrphanCheck implements AutoCloseable {
  /** Keeps each snapshot, and the time until a pause is seen, well under a second. */
  private static final int PAGES_PER_ROUND = 10;

  private static final int CHANGES_PER_ROUND = 10_000;
  private static final Duration READER_TIMEOUT = Duration.ofMillis(200);

  /** Under a load at which the check never catches up, the lock's own deadline has to decide. */
  private static final int MAX_CATCH_UPS = 20;

  /** The table that is to get the keys. In a copy it is the shadow, which lags the live table. */
  public interface Child {
    /**
     * Returns once all changes that are in the log now can be read in this table and its parents.
     */
    void catchUp();

    /** Whether a row that was read since the last catch-up was the same in the live table then. */
    boolean isCurrent(Key row);

    /** Returns the error that ends the job, given what is wrong with a row. */
    AlterflowException failure(String orphan);
  }

  /**
   * The two tables that hold the child's rows. Outside a copy they are one.
   *
   * @param live the one whose changes the binary log shows
   * @param checked the one that gets the keys, with their indexes
   */
  public record Tables(
      TableDefinition live, RowKey liveKey, TableDefinition checked, RowKey checkedKey) {
    public static Tables of(TableDefinition table, RowKey key) {
      return new Tables(table, key, table, key);
    }
  }

  private record Orphan(Reference reference, Key value, Key row) {}

  private final TargetSession session;
  private final Tables tables;
  private final Child child;
  private final OrphanSources sources;
  private final ChangeStream stream;

  /** For each key, the values that may have lost their parent, or that were new in the child. */
  private final Map<Reference, Set<Key>> suspects = new LinkedHashMap<>();

  private final Set<Key> changedRows = new HashSet<>();
  private final Deque<Reference> unscanned = new ArrayDeque<>();
  private @Nullable Key frontier;

  /** Whether a change may have cascaded since the scan began, to rows that it had passed. */
  private boolean scanIsVoid;

  /** The table in which the last such change was made. */
  private @Nullable TableName cascadedFrom;

  /**
   * Starts to follow the log.
   *
   * @param keys a key that refers to the table itself must name the live one
   * @param own names the job's working tables, given the position from which the log is read
   */
  public OrphanCheck(
      ChangeContext context,
      TargetSession session,
      Tables tables,
      List<ForeignKey> keys,
      Function<LogPosition, OwnWrites> own,
      Child child) {
    this.session = session;
    this.tables = tables;
    this.child = child;
    LogPosition start = BinaryLog.end(session);
    sources = new OrphanSources(tables.liveKey(), name -> Catalog.table(session, name));
    references(tables, keys, name -> Catalog.table(session, name), sources)
        .forEach(reference -> suspects.put(reference, new LinkedHashSet<>()));
    unscanned.addAll(suspects.keySet());
    PreparedTransactions.await(session, context.supervisor());
    stream =
        ChangeStream.open(
            context.target(),
            tables.live(),
            tables.liveKey(),
            start,
            own.apply(start),
            LaterSwaps.NONE,
            new Parents(sources.tables(), List.of(), start));
  }

  /** Throws UNSUPPORTED_TABLE if these keys cannot be checked in this way. */
  public static void requirePossible(
      Tables tables,
      List<ForeignKey> keys,
      Function<TableName, Optional<TableDefinition>> catalog) {
    references(tables, keys, catalog, new OrphanSources(tables.liveKey(), catalog));
  }

  /**
   * Scans, if that is due, and catches up with the log. Throws the child's failure at an orphan.
   */
  public void catchUp() {
    scanAgainIfVoid();
    while (!unscanned.isEmpty()) {
      round();
    }
    LogPosition end = BinaryLog.end(session);
    for (int rounds = 0; rounds < MAX_CATCH_UPS; rounds++) {
      boolean read = stream.awaitPosition(end, READER_TIMEOUT);
      if (round() < CHANGES_PER_ROUND && read) {
        return;
      }
    }
  }

  /**
   * Checks the rest, while the session holds the child and the parents. A shadow must be drained.
   * Returns false if the time was not enough.
   *
   * @param end where the log stood once the locks were held
   */
  public boolean finish(LogPosition end, Duration limit) {
    Stopwatch spent = Stopwatch.createStarted();
    if (!stream.awaitPosition(end, limit)
        || take() >= CHANGES_PER_ROUND
        || stream.holdsPrepared()) {
      return false;
    }
    // The scan of a small table fits in here, however often its ancestors change.
    scanAgainIfVoid();
    do {
      orphans(1).stream().findFirst().ifPresent(this::fail);
    } while (!unscanned.isEmpty() && spent.elapsed().compareTo(limit.dividedBy(2)) < 0);
    return unscanned.isEmpty();
  }

  /** Says why {@link #finish} has returned false, if that was more than a lack of time. */
  public Optional<String> obstacle() {
    return Optional.ofNullable(cascadedFrom)
        .filter(table -> !unscanned.isEmpty())
        .map(
            table ->
                "Deletes or key changes in %s cascade without a trace in the binary log, so each one starts the check of %s for orphans again"
                    .formatted(table, tables.live().name()));
  }

  @Override
  public void close() {
    stream.close();
  }

  private int round() {
    int taken = take();
    child.catchUp();
    for (Orphan orphan : orphans(taken < CHANGES_PER_ROUND ? PAGES_PER_ROUND : 0)) {
      if (child.isCurrent(orphan.row())) {
        fail(orphan);
      }
    }
    return taken;
  }

  private int take() {
    Set<Key> keys = stream.take(CHANGES_PER_ROUND).keys();
    for (Key key : keys) {
      ParentChange.from(key).ifPresentOrElse(this::note, () -> changedRows.add(key));
    }
    return keys.size();
  }

  private void note(ParentChange change) {
    if (change.kind() == ParentChange.Kind.UNCHANGED) {
      return;
    }
    sources
        .cascadesFrom(change)
        .ifPresent(
            table -> {
              cascadedFrom = table;
              scanIsVoid = true;
            });
    suspects.forEach(
        (reference, values) ->
            sources
                .valuesIn(change, reference.key().parent(), reference.key().parentColumns())
                .ifPresent(values::add));
  }

  private void scanAgainIfVoid() {
    if (scanIsVoid) {
      scanIsVoid = false;
      frontier = null;
      unscanned.clear();
      unscanned.addAll(suspects.keySet());
    }
  }

  /**
   * Checks the changes that were taken and some more pages of the scan, in one snapshot. What it
   * finds stays suspect, as it may be only a stale row of a shadow.
   */
  private List<Orphan> orphans(int pages) {
    return inSnapshot(
        () -> {
          List<Orphan> found = new ArrayList<>();
          suspects.forEach(
              (reference, values) -> {
                for (List<Key> rows : Iterables.partition(changedRows, Reference.PAGE)) {
                  values.addAll(reference.valuesOf(session, tables.checkedKey(), rows));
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
              orphan ->
                  Objects.requireNonNull(suspects.get(orphan.reference())).add(orphan.value()));
          return found;
        });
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
        .map(
            value ->
                new Orphan(
                    reference, value, reference.rowWith(session, tables.checkedKey(), value)))
        .toList();
  }

  private void fail(Orphan orphan) {
    Reference reference = orphan.reference();
    throw child.failure(
        "the row (%s) has no parent in %s for the foreign key %s (%s)"
            .formatted(
                tables.checkedKey().describe(orphan.row()),
                reference.key().parent(),
                reference.key().name(),
                reference.child().describe(orphan.value())));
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

  private static List<Reference> references(
      Tables tables,
      List<ForeignKey> keys,
      Function<TableName, Optional<TableDefinition>> catalog,
      OrphanSources sources) {
    sources.addChild(tables.live());
    List<Reference> references = new ArrayList<>();
    for (ForeignKey key : keys) {
      boolean ownParent = key.parent().equals(tables.live().name());
      TableDefinition parent =
          ownParent
              ? tables.live()
              : catalog
                  .apply(key.parent())
                  .orElseThrow(
                      () ->
                          Reference.refusal(key, "its parent " + key.parent() + " does not exist"));
      if (ownParent && !key.parentColumns().stream().allMatch(name -> isUnchanged(tables, name))) {
        throw Reference.refusal(key, "the same statement changes the columns that it refers to");
      }
      references.add(Reference.of(key, tables.checked(), ownParent ? tables.checked() : parent));
      sources.addParent(parent, key.parentColumns());
    }
    return references;
  }

  /** The log has the parent's values as the live table stores them. */
  private static boolean isUnchanged(Tables tables, String column) {
    Function<Column, String> type =
        found ->
            (found.dataType().endsWith("int") ? "int" : found.columnType())
                + " "
                + found.collation();
    return tables.live().column(column).map(type).equals(tables.checked().column(column).map(type));
  }
}
