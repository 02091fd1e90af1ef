package dev.alterflow.activities.mysql.binlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions in a server's binary log.
 *
 * @param gtids transactions that need not be read from here on; null where GTIDs are off
 * @param swapsPassed how many of its {@link LaterSwaps} a stream had read by then
 */
public record LogPosition(
    String serverUuid,
    String file,
    long offset,
    @Nullable String gtids,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int swapsPassed) {
  public LogPosition(String serverUuid, String file, long offset, @Nullable String gtids) {
    this(serverUuid, file, offset, gtids, 0);
  }

  /** Whether a place in the same server's log lies before this one. */
  boolean isAfter(String otherFile, long otherOffset) {
    return file.equals(otherFile) ? offset > otherOffset : number(file) > number(otherFile);
  }

  /** As text, binlog.1000000 would come before binlog.999999. */
  private static long number(String file) {
    return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
  }
}
