package dev.alterflow.activities.mysql.throttle;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;
import java.util.Optional;

/** Finds the replicas that are connected to a target. Our log readers do not register as such. */
public final class Replicas {
  private Replicas() {}

  /** A replica as its source sees it. */
  public record Connected(String serverUuid, long serverId, String address) {}

  /** Whether a replica is configured or connected. In doubt it says yes, which costs only time. */
  public static boolean anyConnected(Target target, TargetSession session) {
    return !target.settings().replicas().isEmpty()
        || registered(session).map(rows -> !rows.isEmpty()).orElse(true);
  }

  /** Returns the connected replicas, or nothing if the account may not list them. */
  public static Optional<List<Connected>> connected(TargetSession session) {
    return registered(session)
        .map(rows -> rows.stream().map(row -> describe(session, row)).toList());
  }

  private static Optional<List<Row>> registered(TargetSession session) {
    try {
      return Optional.of(show(session, "SHOW REPLICAS", "SHOW SLAVE HOSTS"));
    } catch (MySqlException e) {
      if (e.isAccessDenied()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Connected describe(TargetSession session, Row replica) {
    String uuid = requireNonNullElse(replica.textOrNull(replica.size() - 1), "");
    String host = requireNonNullElse(replica.textOrNull("host"), "");
    if (host.isEmpty()) {
      // Without report_host, only the connection on which it announced its UUID tells where it is.
      host =
          session
              .queryIfPermitted(
                  """
        SELECT processlist_host FROM performance_schema.threads
          JOIN performance_schema.user_variables_by_thread USING (thread_id)
        WHERE variable_name IN ('replica_uuid', 'slave_uuid') AND variable_value = ?
        """,
                  uuid)
              .flatMap(rows -> rows.stream().findFirst())
              .map(row -> row.textOrNull(0))
              .orElse("unknown host");
    }
    return new Connected(uuid, replica.number("server_id"), host + ":" + replica.number("port"));
  }

  /** Runs a statement that servers before 8.0.22 know under another name. */
  static List<Row> show(TargetSession session, String statement, String formerly) {
    try {
      return session.query(statement);
    } catch (MySqlException e) {
      if (e.errno() == MySqlException.SYNTAX_ERROR) {
        return session.query(formerly);
      }
      throw e;
    }
  }
}
