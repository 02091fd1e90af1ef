package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.StorageIds;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a server may have applied writes without logging them while a copy ran. The plan
 * checked the settings, but they can change during the days that a copy may wait for its swap.
 */
public final class UnloggedWrites {
  /** The start is worked out from two clocks that tick in seconds. */
  private static final long START_TOLERANCE_SECONDS = 2;

  private UnloggedWrites() {}

  /**
   * What reveals later that something happened in between. A copy stores it with its checkpoint.
   *
   * @param startedAt when the server started, in seconds since 1970; 0 if it logs what it
   *     replicates
   * @param channelCommands how often START REPLICA or STOP REPLICA has run since then
   * @param tablespaces those of the table, if a filter could hide a TRUNCATE of it
   */
  public record Baseline(
      String serverUuid, long startedAt, long channelCommands, List<Long> tablespaces) {}

  /**
   * Fails if writes to the table can bypass the binary log now, or could since the last call. It
   * takes a few milliseconds and asks for no lock, so it may run while a swap holds the table.
   *
   * @param previous what the last call returned; null for the first, which must come before the
   *     copy is verified
   */
  public static Baseline requireNone(
      TargetSession session, TableName table, @Nullable Baseline previous) {
    ServerState server = ServerState.read(session);
    ServerChecks.require(
        "Cannot finish the copy of " + table,
        ServerChecks.logging(server, List.of(Target.CONTROL_SCHEMA, table.schema())));
    Baseline now = read(server, table);
    // After a failover the counts and ids are another server's, and say nothing.
    if (previous == null || !previous.serverUuid.equals(now.serverUuid)) {
      return now;
    }
    boolean restarted = Math.abs(now.startedAt - previous.startedAt) > START_TOLERANCE_SECONDS;
    if (now.channelCommands != (restarted ? 0 : previous.channelCommands)) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "Cannot finish the copy of "
              + table
              + ": replication was started or stopped on the server meanwhile, and with"
              + " log_replica_updates=OFF the copy has missed any writes that it brought. Submit the change again");
    }
    if (!previous.tablespaces.isEmpty()
        && !previous.tablespaces.equals(StorageIds.tablespacesOf(session, table))) {
      throw new AlterflowException(
          ErrorCode.OUTSIDE_CHANGE,
          "Cannot finish the copy of "
              + table
              + ": it was truncated or rebuilt outside Alterflow. Submit the change again");
    }
    return now;
  }

  private static Baseline read(ServerState server, TableName table) {
    TargetSession session = server.session();
    // Filters judge DDL by the session's default schema: after USE of an ignored one, a TRUNCATE of
    // any table goes unlogged. It does give the table a new tablespace.
    List<Long> tablespaces =
        LogFilterCheck.ignoresAnySchema(server)
            ? StorageIds.tablespacesOf(session, table)
            : List.of();
    if (server.variables().logsReplicatedWrites()) {
      return new Baseline(server.facts().uuid(), 0, 0, tablespaces);
    }
    // RESET REPLICA ALL leaves no trace of a channel, but even FLUSH STATUS keeps these counts.
    long startedAt = session.one("SELECT UNIX_TIMESTAMP()").number(0);
    long commands = 0;
    for (Row status :
        session.query(
            """
        SHOW GLOBAL STATUS WHERE variable_name IN ('Uptime', 'Com_replica_start',
          'Com_replica_stop', 'Com_slave_start', 'Com_slave_stop')
        """)) {
      if (status.text(0).equals("Uptime")) {
        startedAt -= status.number(1);
      } else {
        commands += status.number(1);
      }
    }
    return new Baseline(server.facts().uuid(), startedAt, commands, tablespaces);
  }
}
