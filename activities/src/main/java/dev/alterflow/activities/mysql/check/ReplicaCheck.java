package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.throttle.ReplicaStatus;
import dev.alterflow.activities.mysql.throttle.Replicas;
import dev.alterflow.api.TargetCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks the replicas in a target's configuration, and finds those that are missing from it. A copy
 * waits for a listed replica's lag, and its swap waits for the snapshots that are open there.
 */
final class ReplicaCheck {
  /** A replica that has frozen must not hold up a plan. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /**
   * What one listed replica showed.
   *
   * @param serverUuid empty if it could not be read
   * @param needsSetUp whether a grant or setting is missing, which waiting would not mend
   * @param mayFilter false only if it is known to apply every schema and table
   */
  private record Listed(
      String serverUuid, TargetCheck check, boolean needsSetUp, boolean mayFilter) {}

  private final String targetName;
  private final List<Listed> listed;

  ReplicaCheck(Target target, String primaryUuid) {
    targetName = target.name();
    listed =
        new TreeMap<>(target.settings().replicas())
            .entrySet().stream()
                .map(replica -> inspect(replica.getKey(), replica.getValue(), primaryUuid))
                .toList();
  }

  List<TargetCheck> all() {
    return listed.stream().map(Listed::check).toList();
  }

  /** Leaves out a replica that is merely stopped or unreachable, for which a copy waits. */
  List<TargetCheck> setUpFaults() {
    return listed.stream().filter(Listed::needsSetUp).map(Listed::check).toList();
  }

  /** Names a listed replica that filters what it applies, or whose filters cannot be read. */
  Optional<String> filtering() {
    return listed.stream()
        .filter(Listed::mayFilter)
        .map(replica -> replica.check().name() + " has replication filters, or cannot be read")
        .findFirst();
  }

  /** Names each replica that is connected to the primary but is not in the configuration. */
  Optional<String> unlisted(TargetSession primary) {
    Set<String> known = listed.stream().map(Listed::serverUuid).collect(toSet());
    String names =
        Replicas.connected(primary).orElse(List.of()).stream()
            .filter(replica -> !known.contains(replica.serverUuid()))
            .map(replica -> "%s (server_id %d)".formatted(replica.address(), replica.serverId()))
            .sorted()
            .collect(joining(", "));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ("These replicas are connected, but are not listed%s: %s. A copy cannot wait for their lag or"
                    + " their snapshots, so a backup that runs on one across a swap can miss rows."
                    + " List them under targets.%s.replicas")
                .formatted(known.contains("") ? " or cannot be read" : "", names, targetName));
  }

  private static Listed inspect(String replica, Login login, String primaryUuid) {
    String name = "replica:" + replica;
    String subject = "Replica " + replica + " ";
    Properties properties = login.driverProperties();
    properties.setProperty("socketTimeout", Long.toString(TIMEOUT.toMillis()));
    try (TargetSession session = TargetSession.open(login, properties)) {
      ServerState server = ServerState.read(session);
      String uuid = server.facts().uuid();
      if (uuid.equals(primaryUuid)) {
        return new Listed(
            uuid,
            Finding.passed(name, subject + "is the primary itself, and is not watched"),
            false,
            false);
      }
      List<TargetCheck> faults = setUpFaults(server, name);
      if (!faults.isEmpty()) {
        String fixes =
            faults.stream().map(TargetCheck::fix).filter(Objects::nonNull).collect(joining("; "));
        String message =
            faults.stream()
                .map(TargetCheck::message)
                .collect(joining(". ", "On replica " + replica + ": ", ""));
        return new Listed(
            uuid, Finding.failed(name, message, Strings.emptyToNull(fixes)), true, true);
      }
      ReplicaStatus status = ReplicaStatus.read(session);
      TargetCheck check =
          status.fault() == null
              ? Finding.passed(name, subject + "is " + status.lag().toSeconds() + " s behind")
              : Finding.failed(
                  name,
                  subject + status.fault() + "; start it, or take it off the target's list",
                  null);
      return new Listed(uuid, check, false, status.filtered());
    } catch (MySqlException e) {
      return new Listed(
          "",
          Finding.failed(
              name, subject + "cannot be read as " + login + ": " + e.getMessage(), null),
          false,
          true);
    }
  }

  private static List<TargetCheck> setUpFaults(ServerState server, String name) {
    Privileges privileges = server.privileges();
    List<TargetCheck> checks = new ArrayList<>();
    if (!privileges.hasGlobal("REPLICATION CLIENT") && !privileges.hasGlobal("SUPER")) {
      checks.add(
          Finding.failed(
              name, "The account cannot read its lag", Grant.LOG_POSITION.statement(server)));
    }
    if (!privileges.has("SELECT", Target.CONTROL_SCHEMA)) {
      checks.add(
          Finding.failed(
              name,
              "The account cannot read "
                  + Target.CONTROL_SCHEMA
                  + ", which shows how far a copy has replicated",
              privileges.grantOn(List.of("SELECT"), Target.CONTROL_SCHEMA)));
    }
    checks.add(InstrumentationCheck.transactions(server));
    return checks.stream().filter(check -> !check.ok()).toList();
  }
}
