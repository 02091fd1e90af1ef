package dev.alterflow.activities.mysql.throttle;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.catalog.ServerActivity;
import dev.alterflow.api.WaitCode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Says when a copy must wait for a target or its replicas. It keeps a connection to each. */
public final class Throttle implements AutoCloseable {
  /** The codes that a {@link Hold} can have. */
  public static final Set<WaitCode> WAIT_CODES =
      Set.of(WaitCode.REPLICA_LAG, WaitCode.THREADS_RUNNING, WaitCode.HISTORY_LENGTH);

  /** A reason to wait. */
  public record Hold(WaitCode code, String message) {}

  private record Load(String serverUuid, long threadsRunning, long historyLength) {}

  /**
   * MySQL's own Threads_running also counts every log reader and the idle event scheduler. And it
   * counts the gateway's clients, which wait in GET_LOCK for the very jobs that would be held up.
   */
  private static final String LOAD =
      """
      SELECT @@server_uuid,
        (SELECT COUNT(*) FROM performance_schema.threads
          WHERE processlist_id <> CONNECTION_ID()
            AND processlist_command NOT IN ('Sleep', 'Daemon', 'Connect', 'Binlog Dump', 'Binlog Dump GTID')
            AND LOCATE(' AS waiting_for_alterflow ', COALESCE(processlist_info, '')) = 0
            AND processlist_user NOT IN ('system user', 'event_scheduler'))
      """;

  private final String targetName;
  private final TargetSettings.Limits limits;
  private final Probe<Load> primary;
  private final Map<String, Probe<ReplicaStatus>> replicas = new TreeMap<>();

  public Throttle(Target target) {
    targetName = target.name();
    limits = target.settings().throttle();
    primary = new Probe<>(target::connect, Throttle::readLoad);
    if (!limits.maxReplicaLag().isZero()) {
      target
          .settings()
          .replicas()
          .forEach(
              (name, login) ->
                  replicas.put(
                      name, new Probe<>(() -> TargetSession.open(login), ReplicaStatus::read)));
    }
  }

  /** Returns a reason to wait, if there is one now. Takes under a second, whatever is frozen. */
  public synchronized Optional<Hold> check() {
    primary.ask();
    replicas.values().forEach(Probe::ask);
    Optional<Hold> overload;
    String primaryUuid = "";
    try {
      Optional<Load> load = primary.answer();
      primaryUuid = load.map(Load::serverUuid).orElse("");
      overload = load.isPresent() ? overload(load.get()) : loadUnknown("it does not answer");
    } catch (MySqlException e) {
      // An outage is not load: the copy meets it on its own connections, and reports it as such.
      overload = e.isConnectionLoss() ? Optional.empty() : loadUnknown(e.getMessage());
    }
    for (Map.Entry<String, Probe<ReplicaStatus>> replica : replicas.entrySet()) {
      Optional<String> lag = lag(replica.getValue(), primaryUuid);
      if (lag.isPresent()) {
        return hold(WaitCode.REPLICA_LAG, "Replica " + replica.getKey() + " " + lag.get());
      }
    }
    return overload;
  }

  @Override
  public synchronized void close() {
    primary.close();
    replicas.values().forEach(Probe::close);
  }

  private static Load readLoad(TargetSession session) {
    Row row = session.one(LOAD);
    return new Load(row.text(0), row.number(1), ServerActivity.historyLength(session));
  }

  private Optional<Hold> overload(Load load) {
    if (limits.maxThreadsRunning() > 0 && load.threadsRunning > limits.maxThreadsRunning()) {
      return hold(
          WaitCode.THREADS_RUNNING,
          "Target %s has %d threads running; maxThreadsRunning is %d"
              .formatted(targetName, load.threadsRunning, limits.maxThreadsRunning()));
    }
    if (limits.maxHistoryLength() > 0 && load.historyLength > limits.maxHistoryLength()) {
      return hold(
          WaitCode.HISTORY_LENGTH,
          "Target %s has an InnoDB history length of %d; maxHistoryLength is %d"
              .formatted(targetName, load.historyLength, limits.maxHistoryLength()));
    }
    return Optional.empty();
  }

  private Optional<Hold> loadUnknown(String cause) {
    if (limits.maxThreadsRunning() == 0 && limits.maxHistoryLength() == 0) {
      return Optional.empty();
    }
    return hold(
        WaitCode.THREADS_RUNNING, "Cannot read the load of target " + targetName + ": " + cause);
  }

  private Optional<String> lag(Probe<ReplicaStatus> replica, String primaryUuid) {
    ReplicaStatus status;
    try {
      status = replica.answer().orElse(null);
    } catch (MySqlException e) {
      return Optional.of("cannot be read: " + e.getMessage());
    }
    if (status == null) {
      return Optional.of("does not answer");
    }
    // After a failover the promoted replica is still in the configuration.
    if (status.serverUuid().equals(primaryUuid)) {
      return Optional.empty();
    }
    if (status.fault() == null && status.lag().compareTo(limits.maxReplicaLag()) > 0) {
      return Optional.of(
          "is %d s behind; maxReplicaLag is %d s"
              .formatted(status.lag().toSeconds(), limits.maxReplicaLag().toSeconds()));
    }
    return Optional.ofNullable(status.fault());
  }

  private static Optional<Hold> hold(WaitCode code, String message) {
    return Optional.of(new Hold(code, message));
  }
}
