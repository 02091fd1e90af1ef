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
  private boolean isKnownTransaction;

  LogCursor(Boundary start, String serverUuid) {
    this.start = start;
    this.serverUuid = serverUuid;
    this.gtids = start.gtids();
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
    isKnownTransaction = atStart != null && atStart.contains(source, number);
    if (gtids != null) {
      gtids = gtids.with(source, number, number + 1);
    }
  }

  /** From here on, no set of GTIDs can say what has been read. */
  void startAnonymousTransaction() {
    isKnownTransaction = false;
    gtids = isBeforeStart() ? gtids : null;
  }

  /**
   * Takes in the GTIDs of all earlier files. This closes the gap that transactions leave which were
   * logged but not committed at the start, and which would make a purge look like a loss.
   */
  void includeEarlierFiles(EventBody event) throws IOException {
    if (gtids != null) {
      gtids = gtids.withEncoded(event);
    }
  }

  /**
   * Whether the current event is from before the start. After a failover, a position's GTIDs can be
   * ahead of its offset, and old DDL there must not pass for new.
   */
  boolean isInPast() {
    return isKnownTransaction || isBeforeStart();
  }

  /** Returns the place as a boundary, unless that would be a step back. */
  Optional<Boundary> boundary() {
    return file.isEmpty() || isBeforeStart()
        ? Optional.empty()
        : Optional.of(new Boundary(++sequence, serverUuid, file, offset, gtids));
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
