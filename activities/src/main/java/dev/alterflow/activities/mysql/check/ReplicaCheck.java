package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.throttle.ReplicaStatus;
import dev.alterflow.api.TargetCheck;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A configured replica that cannot be read, or does not replicate, holds up every copy. */
final class ReplicaCheck {
  private ReplicaCheck() {}

  static List<TargetCheck> all(Map<String, Login> replicas, String primaryUuid) {
    return new TreeMap<>(replicas)
        .entrySet().stream()
            .map(entry -> run(entry.getKey(), entry.getValue(), primaryUuid))
            .toList();
  }

  private static TargetCheck run(String replica, Login login, String primaryUuid) {
    String name = "replica:" + replica;
    String subject = "Replica " + replica + " ";
    try (TargetSession session = TargetSession.open(login)) {
      Privileges privileges = Privileges.read(session, false, false);
      if (!privileges.hasGlobal("REPLICATION CLIENT") && !privileges.hasGlobal("SUPER")) {
        return Finding.failed(
            name,
            subject + "does not let the account read its lag",
            "GRANT REPLICATION CLIENT ON *.* TO " + privileges.account());
      }
      ReplicaStatus status = ReplicaStatus.read(session);
      if (status.serverUuid().equals(primaryUuid)) {
        return Finding.passed(name, subject + "is the primary itself, and is not watched");
      }
      return status.fault() == null
          ? Finding.passed(name, subject + "is " + status.lag().toSeconds() + " s behind")
          : Finding.failed(
              name,
              subject + status.fault() + "; start it, or take it off the target's list",
              null);
    } catch (RuntimeException e) {
      return Finding.failed(
          name, subject + "cannot be read as " + login + ": " + e.getMessage(), null);
    }
  }
}
