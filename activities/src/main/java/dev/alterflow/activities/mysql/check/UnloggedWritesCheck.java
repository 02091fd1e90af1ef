package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.api.TargetCheck;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the settings under which a server applies writes that a copy cannot follow. The shadow
 * table would not get them, and so they would vanish at the swap.
 */
final class UnloggedWritesCheck {
  private static final String NAME = "unlogged_writes";

  private static final Pattern SETS_LOGGING =
      Pattern.compile("(?i)\\bsql_log_bin`?\\s*:?=\\s*['\"]?(\\w*)");
  private static final Set<String> ON = Set.of("1", "ON", "TRUE", "DEFAULT");

  private UnloggedWritesCheck() {}

  static TargetCheck run(ServerState server) {
    Variables variables = server.variables();
    // SHOW VARIABLES would cut a long value short.
    if (leavesLoggingOff(
        server.session().one("SELECT COALESCE(@@global.init_connect, '')").text(0))) {
      return Finding.failed(
          NAME,
          "init_connect turns sql_log_bin off, so a copy would miss the application's writes;"
              + " take that out of init_connect, and have the application reconnect",
          null);
    }
    if (!variables.text("group_replication_group_name").isEmpty()
        && !variables.isOn("group_replication_single_primary_mode")) {
      // Other members' writes are logged only once they arrive, and LOCK TABLES cannot stop them.
      return Finding.failed(
          NAME,
          "Group Replication is in multi-primary mode, so a swap would miss what other members are writing",
          "SELECT group_replication_switch_to_single_primary_mode('"
              + server.facts().uuid()
              + "')");
    }
    if (variables.isOn("log_bin") && !variables.logsReplicatedWrites()) {
      return withoutLogReplicaUpdates(server);
    }
    return Finding.passed(NAME, "No setting keeps writes out of the binary log");
  }

  /** A channel that is stopped counts too, because it starts again when the server does. */
  private static TargetCheck withoutLogReplicaUpdates(ServerState server) {
    String problem =
        "with log_replica_updates=OFF, so a copy would miss the writes that arrive that way;"
            + " restart it with log_replica_updates=ON";
    if (server.variables().isOn("wsrep_on")) {
      return Finding.failed(NAME, "The server is in a Galera cluster " + problem, null);
    }
    Optional<List<Row>> channels =
        server
            .session()
            .queryIfPermitted("SELECT 1 FROM performance_schema.replication_applier_status");
    if (channels.isEmpty()) {
      return Finding.failed(
          NAME,
          "The account cannot see whether the server replicates from another",
          Grant.LOCKS.statement(server));
    }
    return channels.get().isEmpty()
        ? Finding.passed(
            NAME, "log_replica_updates is OFF, but the server replicates from no other")
        : Finding.failed(
            NAME,
            "The server has a replication channel "
                + problem
                + ", or remove a channel that it no longer needs with STOP REPLICA and RESET REPLICA ALL",
            null);
  }

  /** An audit hook often turns logging off for its own INSERT, and then on again. That is fine. */
  private static boolean leavesLoggingOff(String initConnect) {
    boolean off = false;
    for (Matcher assignment = SETS_LOGGING.matcher(initConnect); assignment.find(); ) {
      off = !ON.contains(assignment.group(1).toUpperCase(Locale.ROOT));
    }
    return off;
  }
}
