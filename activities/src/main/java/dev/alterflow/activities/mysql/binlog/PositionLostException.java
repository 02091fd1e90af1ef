package dev.alterflow.activities.mysql.binlog;

/** The server cannot give the changes made since a position: its log was purged or replaced. */
public final class PositionLostException extends RuntimeException {
  public PositionLostException(LogPosition position, String reason) {
    super(
        "Cannot read the binary log from "
            + position.file()
            + ":"
            + position.offset()
            + ": "
            + reason);
  }
}
