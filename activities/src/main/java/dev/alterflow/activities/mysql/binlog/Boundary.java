package dev.alterflow.activities.mysql.binlog;

import org.jspecify.annotations.Nullable;

/**
 * A position between two transactions, where reading can resume. Unlike a {@link LogPosition} it
 * shares its GTID set with others, so one can be kept for each pending key.
 *
 * @param sequence grows along the stream
 */
record Boundary(
    long sequence,
    String serverUuid,
    String file,
    long offset,
    @Nullable GtidSet gtids,
    int swapsPassed) {
  static Boundary first(LogPosition position) {
    String gtids = position.gtids();
    return new Boundary(
        0,
        position.serverUuid(),
        position.file(),
        position.offset(),
        gtids == null ? null : GtidSet.parse(gtids),
        position.swapsPassed());
  }

  LogPosition position() {
    return new LogPosition(
        serverUuid, file, offset, gtids == null ? null : gtids.toString(), swapsPassed);
  }
}
