package dev.alterflow.activities.mysql.binlog;

import static com.google.common.base.Preconditions.checkArgument;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the rows that change in one table, read from the binary log on a thread of its own.
 * It never reconnects. Once the reader has failed, every method but close throws that failure:
 *
 * <ul>
 *   <li>{@link MySqlException} if the connection is lost;
 *   <li>{@link PositionLostException} if the server no longer has the log;
 *   <li>UNSUPPORTED_SERVER for an event that cannot be decoded;
 *   <li>OUTSIDE_CHANGE for DDL on the table, or a write to it that is logged as a statement;
 *   <li>the failure of {@link OwnWrites} for an outside change to a working table.
 * </ul>
 */
public final class ChangeStream implements AutoCloseable {
  private static final int DEFAULT_KEYS = 200_000;
  private static final long DEFAULT_BYTES = 40L << 20;

  private final DumpConnection connection;
  private final ChangedKeys changed;

  private final LaterSwaps later;

  private ChangeStream(DumpConnection connection, ChangedKeys changed, LaterSwaps later) {
    this.later = later;
    this.connection = connection;
    this.changed = changed;
  }

  /** Starts to read. It may throw at once what the other methods would. */
  public static ChangeStream open(
      Target target, TableDefinition table, RowKey key, LogPosition from, OwnWrites own) {
    return open(target, table, key, from, own, LaterSwaps.NONE, null);
  }

  /**
   * Starts to read a part of the log in which other tables may have stood in for this one.
   *
   * @param parents whose changes come among the keys, to be told apart by {@link ParentChange#from}
   */
  public static ChangeStream open(
      Target target,
      TableDefinition table,
      RowKey key,
      LogPosition from,
      OwnWrites own,
      LaterSwaps later,
      @Nullable Parents parents) {
    return open(target, table, key, from, own, later, parents, DEFAULT_KEYS, DEFAULT_BYTES);
  }

  /** Starts a reader that waits while so many keys are pending, or they take so much memory. */
  static ChangeStream open(
      Target target,
      TableDefinition table,
      RowKey key,
      LogPosition from,
      OwnWrites own,
      LaterSwaps later,
      @Nullable Parents parents,
      int maxKeys,
      long maxBytes) {
    checkArgument(!own.mark().isEmpty(), "Every statement contains an empty mark");
    checkArgument(maxKeys > 0 && maxBytes > 0, "There must be room for a key");
    DumpConnection connection = new DumpConnection(target.settings().login());
    try {
      ServerFacts server = ServerFacts.read(connection.session());
      if (!BinaryLog.isAvailable(connection.session(), from)) {
        throw new PositionLostException(from, "it was purged or reset, or is on another server");
      }
      Function<TableDefinition, WatchedTable> watch =
          holder -> new WatchedTable(holder, new WatchedName(holder.name(), server.foldsNames()));
      WorkingTableGuard guard = new WorkingTableGuard(own, watch.apply(table).name());
      Key defaults = key.defaults(connection.session());
      IndirectWrites indirect = new IndirectWrites(target);
      Boundary start = Boundary.first(from);
      LogCursor cursor = new LogCursor(start, server.uuid());
      ChangedKeys changed = new ChangedKeys(maxKeys, maxBytes, server.uuid(), start);
      FollowedTable followed =
          new FollowedTable(
              table,
              key,
              later,
              cursor,
              (holder, itsKey) -> new RowEvents(watch.apply(holder), itsKey, defaults),
              holder -> new OutsideChanges(watch.apply(holder), guard, indirect));
      WatchedParents watched =
          parents == null
              ? null
              : WatchedParents.of(parents, table.name(), watch, connection.session());
      EventReader reader = new EventReader(cursor, changed, followed, guard, watched);
      InputStream log = connection.start(from, server.uuid());
      ChangeStream stream = new ChangeStream(connection, changed, later);
      Thread thread =
          new Thread(
              () -> stream.read(reader, log, cursor, table.name()), "binlog-" + table.name());
      thread.setDaemon(true);
      thread.start();
      return stream;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** Removes and returns up to so many keys, oldest first. It does not wait. */
  public Changes take(int limit) {
    return changed.take(limit);
  }

  /** Returns the parents' changes that can be taken now, and leaves them there. */
  public List<ParentChange> pendingOfParents() {
    return changed.keys().stream().flatMap(key -> ParentChange.from(key).stream()).toList();
  }

  /** How many keys can be taken now. */
  public int pending() {
    return changed.size();
  }

  /** Whether the key has changed and was not taken since, or a prepared transaction holds it. */
  public boolean isPending(Key key) {
    return changed.contains(key);
  }

  /** Whether an XA transaction that changes the table is prepared and has no outcome yet. */
  public boolean holdsPrepared() {
    return changed.holdsPrepared();
  }

  /**
   * Waits until all events up to a {@link BinaryLog#end} are read. Returns false at the limit, on
   * an interrupt, and as soon as the reader has no room for more keys.
   */
  public boolean awaitPosition(LogPosition end, Duration limit) {
    try {
      boolean reached = changed.await(end, limit);
      // Otherwise the reader would go on watching a table that no longer gets the writes.
      int passed = changed.reached().swapsPassed();
      if (reached && passed < later.swaps().size()) {
        Statement.Rename missing = later.swaps().get(passed).rename();
        throw new AlterflowException(
            ErrorCode.NOT_REVERTIBLE,
            "Cannot revert: the binary log lacks a later job's rename of %s to %s, so the writes made since are unknown"
                .formatted(missing.from(), missing.to()));
      }
      return reached;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Returns at once. The server's thread ends at its next heartbeat or two. */
  @Override
  public void close() {
    changed.fail(Packets.lost("the stream is closed", null));
    connection.close();
  }

  private void read(EventReader reader, InputStream log, LogCursor cursor, TableName table) {
    try (reader) {
      // Ends with the connection, or when the keys are told of a failure.
      while (true) {
        reader.readEvent(log);
      }
    } catch (MySqlException | PositionLostException | AlterflowException e) {
      changed.fail(e);
    } catch (IOException | RuntimeException e) {
      String reason = e instanceof UndecodableEvent ? e.getMessage() : e.toString();
      changed.fail(
          new AlterflowException(
              ErrorCode.UNSUPPORTED_SERVER,
              "Cannot follow %s in the binary log after %s: %s. Submit the change again, or use strategy native"
                  .formatted(table, cursor, reason),
              e));
    } catch (Error e) {
      changed.fail(
          new AlterflowException(ErrorCode.INTERNAL, "Cannot follow " + table + ": " + e, e));
    } finally {
      changed.discard();
      connection.close();
    }
  }
}
