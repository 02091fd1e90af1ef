package dev.alterflow.activities.mysql.binlog;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where in the log the reader is, by file and offset and by GTIDs. */
final class LogCursor {
  private final Boundary start;
  private final String serverUuid;
  private String file = "";
  private long offset;
  private @Nullable GtidSet gtids;
  private long sequence;
  private int swapsPassed;
  private boolean executedBeforeStart;

  LogCursor(Boundary start, String serverUuid) {
    this.start = start;
    this.serverUuid = serverUuid;
    this.gtids = start.gtids();
    this.swapsPassed = start.swapsPassed();
  }

  int swapsPassed() {
    return swapsPassed;
  }

  void passSwap() {
    swapsPassed++;
  }

  void rotate(String nextFile, long nextOffset) {
    file = nextFile;
    offset = nextOffset;
  }

  /** Moves to an event's end, of which its header holds only the low 32 bits. */
  void moveTo(long lowBits) {
    offset += (lowBits - offset) & 0xFFFFFFFFL;
  }

  /** Moves past what the server has left out, as a heartbeat tells. */
  void skipTo(String inFile, long lowBits) {
    if (inFile.equals(file)) {
      offset += Math.max(0, (int) (lowBits - offset));
    }
  }

  void startTransaction(String source, long number) {
    GtidSet atStart = start.gtids();
    executedBeforeStart = atStart != null && atStart.contains(source, number);
    if (gtids != null) {
      gtids = gtids.with(source, number, number + 1);
    }
  }

  /** A transaction without a GTID means that no GTID set can describe the position any more. */
  void startAnonymousTransaction() {
    executedBeforeStart = false;
    gtids = isBeforeStart() ? gtids : null;
  }

  /**
   * Adds the set from a PREVIOUS_GTIDS_LOG_EVENT. A transaction that was logged but not yet
   * committed when the stream started is in neither the start's set nor the stream. Without this it
   * would stay a gap, and a later purge of its file would look like lost changes.
   */
  void addPreviousGtids(EventBody event) throws IOException {
    if (gtids != null) {
      gtids = gtids.withEncoded(event);
    }
  }

  /**
   * Whether the current event is from before the start. After a failover, a position's GTIDs can be
   * ahead of its offset, and old DDL there must not pass for new.
   */
  boolean isAlreadyApplied() {
    return executedBeforeStart || isBeforeStart();
  }

  /** Returns the place as a boundary, unless that would be a step back. */
  Optional<Boundary> boundary() {
    return file.isEmpty() || isBeforeStart()
        ? Optional.empty()
        : Optional.of(new Boundary(++sequence, serverUuid, file, offset, gtids, swapsPassed));
  }

  @Override
  public String toString() {
    return file + ":" + offset;
  }

  private boolean isBeforeStart() {
    return offset < start.offset()
        && file.equals(start.file())
        && serverUuid.equals(start.serverUuid());
  }
}
