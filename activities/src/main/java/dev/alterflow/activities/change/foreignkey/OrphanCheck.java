package dev.alterflow.activities.change.foreignkey;

import com.google.common.base.Stopwatch;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.control.PreparedTransactions;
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
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

  private final TargetSession session;
  private final Tables tables;
  private final Child child;
  private final OrphanSources sources;
  private final OrphanSearch search;
  private final ChangeStream stream;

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
    sources = new OrphanSources(tables.liveKey(), this::followed);
    search =
        new OrphanSearch(
            session, tables.checkedKey(), references(tables, keys, this::followed, sources));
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
    while (!search.hasScannedAll()) {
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
      search.look(1).stream().findFirst().ifPresent(this::fail);
    } while (!search.hasScannedAll() && spent.elapsed().compareTo(limit.dividedBy(2)) < 0);
    return search.hasScannedAll();
  }

  /** Says why {@link #finish} has returned false, if that was more than a lack of time. */
  public Optional<String> obstacle() {
    return Optional.ofNullable(cascadedFrom)
        .filter(table -> !search.hasScannedAll())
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
    for (OrphanSearch.Orphan orphan :
        search.look(taken < CHANGES_PER_ROUND ? PAGES_PER_ROUND : 0)) {
      if (child.isCurrent(orphan.row())) {
        fail(orphan);
      }
    }
    return taken;
  }

  private int take() {
    Set<Key> keys = stream.take(CHANGES_PER_ROUND).keys();
    for (Key key : keys) {
      ParentChange.from(key).ifPresentOrElse(this::note, () -> search.suspectRow(key));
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
    search.suspectValues(key -> sources.valuesIn(change, key.parent(), key.parentColumns()));
  }

  private void scanAgainIfVoid() {
    if (scanIsVoid) {
      scanIsVoid = false;
      search.restartScan();
    }
  }

  private void fail(OrphanSearch.Orphan orphan) {
    Problem problem = child.failure(search.describe(orphan)).problem();
    String mysqlMessage = AddedKeys.mysqlMessage(tables.live().name(), orphan.reference().key());
    throw new AlterflowException(
        new Problem(problem.code(), problem.message(), problem.mysqlErrno(), mysqlMessage), null);
  }

  /** If the log left a parent's deletes out, the orphans that they make would go unnoticed. */
  private Optional<TableDefinition> followed(TableName ancestor) {
    Optional<TableDefinition> found = Catalog.table(session, ancestor);
    found.ifPresent(table -> ServerChecks.requireForAncestor(session, table.name()));
    return found;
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
