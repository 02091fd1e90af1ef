package dev.alterflow.activities.mysql.binlog;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** What SQL can tell about a server's binary log. */
public final class BinaryLog {
  private static final int CANNOT_SHOW_EVENTS = 1220;
  private static final int NO_BINARY_LOGGING = 1381;

  private BinaryLog() {}

  /**
   * Returns the end of the log. The GTIDs are those that have committed, so they may lag behind the
   * offset; either way, all that a reader starting here leaves out is visible once a later
   * transaction has committed.
   */
  public static LogPosition end(TargetSession session) {
    Row server = session.one("SELECT @@server_uuid, @@global.gtid_mode = 'ON', 0 /*!80200 + 1 */");
    Row status =
        session
            .first(server.number(2) == 1 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
            .orElseThrow(
                () ->
                    new AlterflowException(
                        ErrorCode.UNSUPPORTED_SERVER,
                        "Cannot read the binary log: it is off. Start MySQL with log_bin"));
    String gtids = server.number(1) == 1 ? status.text(4).replace("\n", "") : null;
    return new LogPosition(server.text(0), status.text(0), status.number(1), gtids);
  }

  /** Whether this server can give every change made since the position. */
  public static boolean isAvailable(TargetSession session, LogPosition position) {
    String gtids = position.gtids();
    Row server =
        session.one(
            "SELECT @@server_uuid, @@global.gtid_mode = 'ON',"
                + " GTID_SUBSET(?, @@global.gtid_executed), GTID_SUBSET(@@global.gtid_purged, ?)",
            requireNonNullElse(gtids, ""),
            requireNonNullElse(gtids, ""));
    if (server.text(0).equals(position.serverUuid())) {
      return (server.number(2) == 1 || isAboutToCommit(session, position))
          && hasEventAt(session, position);
    }
    return gtids != null && server.number(1) == 1 && server.number(2) == 1 && server.number(3) == 1;
  }

  /** Returns the ids of the XA transactions that are prepared, as XA COMMIT takes them. */
  public static Set<String> preparedTransactions(TargetSession session) {
    Set<String> ids = new HashSet<>();
    for (Row row : session.query("XA RECOVER CONVERT XID")) {
      String data = row.text(3).substring("0x".length()).toLowerCase(Locale.ROOT);
      int split = 2 * (int) row.number(1);
      ids.add(
          "X'" + data.substring(0, split) + "',X'" + data.substring(split) + "'," + row.text(0));
    }
    return ids;
  }

  /**
   * A reader sees a transaction before it commits, so its position can be ahead of gtid_executed.
   * The server owns such a GTID meanwhile.
   */
  private static boolean isAboutToCommit(TargetSession session, LogPosition position) {
    String owned = session.one("SELECT @@global.gtid_owned").text(0).replaceAll("#\\d+", "");
    return session
            .one(
                "SELECT GTID_SUBSET(GTID_SUBTRACT(?, ?), @@global.gtid_executed)",
                position.gtids(),
                owned)
            .number(0)
        == 1;
  }

  /** After a reset a file of the same name grows again, but with its events at other offsets. */
  private static boolean hasEventAt(TargetSession session, LogPosition position) {
    try {
      if (session.query("SHOW BINARY LOGS").stream()
          .noneMatch(
              log -> log.text(0).equals(position.file()) && log.number(1) >= position.offset())) {
        return false;
      }
      session.query(
          "SHOW BINLOG EVENTS IN ? FROM " + position.offset() + " LIMIT 1", position.file());
      return true;
    } catch (MySqlException e) {
      if (e.errno() == CANNOT_SHOW_EVENTS || e.errno() == NO_BINARY_LOGGING) {
        return false;
      }
      throw e;
    }
  }
}
