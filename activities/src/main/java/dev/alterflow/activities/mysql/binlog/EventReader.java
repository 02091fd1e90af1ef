package dev.alterflow.activities.mysql.binlog;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.binlog.RowEvents.Kind;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads binary log events in turn. An unknown one is an error, since it might change rows. */
final class EventReader implements AutoCloseable {
  private static final int HEADER_BYTES = 19;
  private static final int CHECKSUM_BYTES = 4;
  private static final int LOAD_DATA_HEADER_BYTES = 13;
  private static final int ZSTD = 0;
  private static final int UNCOMPRESSED = 255;

  /** The end is the low 32 bits of the next event's offset. */
  private record Header(EventType type, long length, long end) {
    static Header read(InputStream source, EventBody event) throws IOException {
      event.start(source, HEADER_BYTES);
      event.skipExactly(4);
      EventType type = EventType.of(event.oneByte());
      event.skipExactly(4);
      return new Header(type, event.littleEndian(4), event.littleEndian(4));
    }
  }

  private final EventBody outer = new EventBody();
  private final EventBody inner = new EventBody();
  private final LogCursor cursor;
  private final ChangedKeys changed;
  private final FollowedTable table;
  private final WorkingTableGuard guard;
  private final Transaction transaction;
  private boolean hasChecksums;

  /** Null once the reader has come to where they are watched, or if there are none. */
  private @Nullable WatchedParents parentsAhead;

  EventReader(
      LogCursor cursor,
      ChangedKeys changed,
      FollowedTable table,
      WorkingTableGuard guard,
      @Nullable WatchedParents parents) {
    this.parentsAhead = parents;
    this.cursor = cursor;
    this.changed = changed;
    this.table = table;
    this.guard = guard;
    this.transaction = new Transaction(changed);
  }

  void readEvent(InputStream log) throws IOException {
    Header header = Header.read(log, outer);
    boolean checked = hasChecksums && header.type() != EventType.FORMAT_DESCRIPTION_EVENT;
    outer.extend(header.length() - HEADER_BYTES - (checked ? CHECKSUM_BYTES : 0));
    switch (header.type()) {
      case ROTATE_EVENT -> {
        long offset = outer.littleEndian(8);
        cursor.rotate(outer.text(outer.remaining()), offset);
      }
      case HEARTBEAT_LOG_EVENT -> cursor.skipTo(outer.text(outer.remaining()), header.end());
      case FORMAT_DESCRIPTION_EVENT -> readFormatDescription(header);
      default -> {
        dispatch(header.type(), outer);
        cursor.moveTo(header.end());
      }
    }
    outer.skipExactly(outer.remaining());
    if (checked) {
      long computed = outer.checksum();
      outer.extend(CHECKSUM_BYTES);
      if (outer.littleEndian(CHECKSUM_BYTES) != computed) {
        throw new UndecodableEvent("an event does not match its checksum");
      }
    }
    if (!transaction.isOpen()) {
      cursor.boundary().ifPresent(changed::advance);
    }
  }

  @Override
  public void close() {
    transaction.close();
  }

  private void dispatch(EventType type, EventBody event) throws IOException {
    switch (type) {
      case GTID_LOG_EVENT, ANONYMOUS_GTID_LOG_EVENT, GTID_TAGGED_LOG_EVENT ->
          startTransaction(type, event);
      case PREVIOUS_GTIDS_LOG_EVENT -> cursor.addPreviousGtids(event);
      case QUERY_EVENT -> run(LoggedStatement.read(event, 0));
      case EXECUTE_LOAD_QUERY_EVENT -> run(LoggedStatement.read(event, LOAD_DATA_HEADER_BYTES));
      case TABLE_MAP_EVENT -> readTableMap(event);
      case WRITE_ROWS_EVENT, WRITE_ROWS_EVENT_V1 ->
          readRows(event, Kind.INSERT, type == EventType.WRITE_ROWS_EVENT);
      case UPDATE_ROWS_EVENT, UPDATE_ROWS_EVENT_V1 ->
          readRows(event, Kind.UPDATE, type == EventType.UPDATE_ROWS_EVENT);
      case DELETE_ROWS_EVENT, DELETE_ROWS_EVENT_V1 ->
          readRows(event, Kind.DELETE, type == EventType.DELETE_ROWS_EVENT);
      case PARTIAL_UPDATE_ROWS_EVENT -> readRows(event, Kind.PARTIAL_UPDATE, true);
      case XID_EVENT -> transaction.commit();
      case XA_PREPARE_LOG_EVENT -> {
        boolean onePhase = event.oneByte() != 0;
        if (onePhase) {
          transaction.commit();
        } else {
          transaction.prepare();
        }
      }
      case TRANSACTION_PAYLOAD_EVENT -> readTransactionPayload(event);
      case INCIDENT_EVENT ->
          throw new UndecodableEvent("the server says that it failed to log a change");
      case ROTATE_EVENT, HEARTBEAT_LOG_EVENT, FORMAT_DESCRIPTION_EVENT ->
          throw new UndecodableEvent(type + " is in a transaction");
      case IGNORED -> {}
    }
  }

  /** Reads the file's checksum algorithm. This event has a checksum field even if that is off. */
  private void readFormatDescription(Header header) throws IOException {
    outer.skipExactly(outer.remaining() - CHECKSUM_BYTES - 1);
    int algorithm = outer.oneByte();
    if (algorithm > 1) {
      throw new UndecodableEvent("a file has checksums of the unknown kind " + algorithm);
    }
    hasChecksums = algorithm == 1;
    // When a dump starts in mid-file, the server first sends this event with an end position of 0.
    if (header.end() != 0) {
      cursor.moveTo(header.end());
    }
  }

  private void startTransaction(EventType type, EventBody event) throws IOException {
    transaction.start();
    if (type == EventType.ANONYMOUS_GTID_LOG_EVENT) {
      cursor.startAnonymousTransaction();
    } else if (type == EventType.GTID_LOG_EVENT) {
      event.skipExactly(1);
      cursor.startTransaction(GtidSet.source(event.bytes(16), ""), event.littleEndian(8));
    } else {
      startTaggedTransaction(event);
    }
  }

  /** After a version, a size and the last required field come numbered fields. */
  private void startTaggedTransaction(EventBody event) throws IOException {
    for (int i = 0; i < 3; i++) {
      event.variableLength();
    }
    field(event, 0).variableLength();
    byte[] uuid = new byte[16];
    field(event, 1);
    for (int i = 0; i < uuid.length; i++) {
      uuid[i] = (byte) event.variableLength();
    }
    // The lowest bit is the sign.
    long number = field(event, 2).variableLength() >>> 1;
    String tag = event.text(field(event, 3).variableLength());
    cursor.startTransaction(GtidSet.source(uuid, tag), number);
  }

  private static EventBody field(EventBody event, int number) throws IOException {
    if (event.variableLength() != number) {
      throw new UndecodableEvent("a tagged GTID has an unknown form");
    }
    return event;
  }

  private void run(LoggedStatement statement) {
    if (parentsAhead != null && parentsAhead.parents().areWatchedAt(changed.reached())) {
      table.watch(parentsAhead);
      guard.protect(parentsAhead.parents().mirrors());
      parentsAhead = null;
    }
    guard.noteSender(statement, changed.reached());
    if (!transaction.applyControlStatement(statement.text())) {
      if (!cursor.isAlreadyApplied()) {
        table.check(statement, changed.reached());
      }
      transaction.afterStatement(statement.text());
    }
  }

  private void readTableMap(EventBody event) throws IOException {
    if (!cursor.isAlreadyApplied()) {
      long tableId = event.littleEndian(6);
      event.skipExactly(2);
      TableName name = new TableName(readName(event), readName(event));
      guard.noteTableMap(tableId, name);
      table.map(tableId, name, event);
    }
  }

  private static String readName(EventBody event) throws IOException {
    String name = event.text(event.lengthEncoded());
    event.skipExactly(1);
    return name;
  }

  private void readRows(EventBody event, Kind kind, boolean version2) throws IOException {
    if (!cursor.isAlreadyApplied()) {
      long tableId = event.littleEndian(6);
      guard.checkRows(tableId, event.littleEndian(2));
      RowEvents rows = table.rows(tableId);
      if (rows != null) {
        rows.read(event, kind, version2, transaction);
      }
    }
  }

  /** A compressed transaction: numbered header fields up to a 0, then events without checksums. */
  private void readTransactionPayload(EventBody event) throws IOException {
    long algorithm = UNCOMPRESSED;
    long size = -1;
    for (long field = event.lengthEncoded(); field != 0; field = event.lengthEncoded()) {
      long length = event.lengthEncoded();
      if (field == 2) {
        algorithm = event.lengthEncoded();
      } else if (field == 3) {
        size = event.lengthEncoded();
      } else {
        event.skipExactly(length);
      }
    }
    if (event == inner || (algorithm != UNCOMPRESSED && (algorithm != ZSTD || size < 0))) {
      throw new UndecodableEvent("a transaction is compressed in an unknown way");
    } else if (algorithm == UNCOMPRESSED) {
      readContained(event, event.remaining());
    } else {
      try (InputStream events =
          new ZstdInputStreamNoFinalizer(event, RecyclingBufferPool.INSTANCE)) {
        readContained(events, size);
      }
    }
  }

  private void readContained(InputStream events, long size) throws IOException {
    for (long left = size; left > 0; ) {
      Header header = Header.read(events, inner);
      inner.extend(header.length() - HEADER_BYTES);
      dispatch(header.type(), inner);
      inner.skipExactly(inner.remaining());
      left -= header.length();
    }
  }
}
