package dev.alterflow.activities.mysql.binlog;

import org.jspecify.annotations.Nullable;

/**
 * A position that the reader has passed, in a form that is cheap enough to keep for each key.
 *
 * @param sequence grows along the stream
 */
record Boundary(
    long sequence, String serverUuid, String file, long offset, @Nullable GtidSet gtids) {
  static Boundary first(LogPosition position) {
    String gtids = position.gtids();
    return new Boundary(
        0,
        position.serverUuid(),
        position.file(),
        position.offset(),
        gtids == null ? null : GtidSet.parse(gtids));
  }

  LogPosition position() {
    return new LogPosition(serverUuid, file, offset, gtids == null ? null : gtids.toString());
  }
}
