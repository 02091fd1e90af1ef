package dev.alterflow.activities.change.data;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.alterflow.activities.change.ChangeContext;
import dev.alterflow.activities.change.Supervisor;
import dev.alterflow.activities.change.control.Fence;
import dev.alterflow.activities.change.control.LockWaits;
import dev.alterflow.activities.change.rows.RowErrors;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.NamedObjects;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.lock.Watchdog;
import dev.alterflow.activities.mysql.lock.Watchdog.Limits;
import dev.alterflow.activities.mysql.sql.RowChange;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.Optional;

/** Runs a batched statement on one chunk, in a transaction that holds its rows only briefly. */
final class ChunkWriter {
  /** A rollback takes about as long as the work did, and both must fit into half a second. */
  private static final Duration MIN_DEADLINE = Duration.ofMillis(200);

  private static final int IDLE_SECONDS = 2;
  private static final int LOCK_NOWAIT = 3572;

  /** A chunk that has committed, and for how long it ran before its commit. */
  record Written(DataCheckpoint checkpoint, Duration took) {}

  private record Counts(long walked, long affected) {}

  private final ChangeContext context;
  private final Supervisor supervisor;
  private final Fence fence;
  private final TargetSession session;
  private final RowChange change;
  private final NamedObjects named;
  private final RowKey key;

  /** The same key under the name that the statement gives its table. */
  private final RowKey aliased;

  ChunkWriter(ChangeContext context, Fence fence, TableDefinition table) {
    this.context = context;
    this.fence = fence;
    supervisor = context.supervisor();
    session = fence.session();
    change = RowChange.of(context.statement().cursor()).orElseThrow();
    named = new NamedObjects(context.statement());
    key = RowKey.clustered(table);
    aliased = RowKey.clustered(table.at(new TableName(table.name().schema(), change.alias())));
  }

  /**
   * Returns nothing if the chunk met a locked row or took too long, and was rolled back.
   *
   * @param mayWait whether to wait for a locked row. That is safe only for a chunk of one: if we
   *     held others meanwhile, InnoDB could end the application's transaction as a deadlock
   */
  Optional<Written> write(DataCheckpoint from, int size, boolean mayWait) {
    Key end = key.boundary(session, from.remaining(), size).orElse(null);
    KeyRange range = end == null ? from.remaining() : new KeyRange(from.after(), end);
    BatchRules.requireNoInvokersRights(session, named, key.table());
    supervisor.reach("before-chunks");
    Stopwatch took = Stopwatch.createStarted();
    Optional<Counts> rows = tryStatement(range, mayWait);
    Optional<Written> written = Optional.empty();
    if (rows.isPresent()) {
      // Now that the transaction holds their metadata locks, the objects are those that it used.
      BatchRules.requireNoInvokersRights(session, named, key.table());
      written =
          Optional.of(
              new Written(
                  from.advancedTo(end, rows.get().walked(), rows.get().affected()),
                  took.elapsed()));
      fence.recordCheckpoint(written.get().checkpoint());
      supervisor.between("commit", () -> session.execute("COMMIT"));
    } else {
      session.execute("ROLLBACK");
    }
    // Ends the short idle timeout, and any settings that a cancellation has left in force.
    session.pin();
    return written;
  }

  private Optional<Counts> tryStatement(KeyRange range, boolean mayWait) {
    Statement statement = context.statement();
    Duration maxWait = LockWaits.maxWait(supervisor.options());
    Limits limits = new Limits(maxWait, Comparators.max(MIN_DEADLINE, maxWait.minusMillis(50)));
    boolean inUtc = statement.session().timeZone().equals(SessionSettings.UTC);
    String sql =
        change.restrictedTo(
            inUtc ? aliased.within(range) : aliased.withinInAnyZone(range), key.index());
    Watchdog watchdog = Watchdog.watch(context.target(), session, limits, supervisor::toldToStop);
    long rows;
    long affected;
    try (watchdog) {
      DataChange.begin(session, IDLE_SECONDS);
      rows =
          session
              .one(
                  "SELECT COUNT(*) FROM "
                      + key.from()
                      + " WHERE "
                      + key.within(range)
                      + " FOR UPDATE"
                      + (mayWait ? "" : " NOWAIT"))
              .number(0);
      affected = session.runAs(statement.session(), statement.database(), sql, session::execute);
    } catch (MySqlException e) {
      if (DataChange.isOutage(e)) {
        throw e;
      }
      if (e.isContention() || e.errno() == LOCK_NOWAIT || watchdog.cancelled().isPresent()) {
        return Optional.empty();
      }
      // Such code could have put what it read into the error's message.
      BatchRules.requireNoInvokersRights(session, named, key.table());
      throw new AlterflowException(e.toProblem(codeOf(e)), e);
    }
    // A cancelled statement can seem to succeed: SLEEP() and GET_LOCK() then return a value.
    return watchdog.cancelled().isPresent()
        ? Optional.empty()
        : Optional.of(new Counts(rows, affected));
  }

  private static ErrorCode codeOf(MySqlException error) {
    if (RowErrors.isDuplicate(error)) {
      return ErrorCode.DUPLICATE_ROWS;
    }
    return RowErrors.isInvalidValue(error) ? ErrorCode.DATA_DOES_NOT_FIT : ErrorCode.MYSQL_ERROR;
  }
}
