package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks a target's settings and the account's grants before any work depends on them. */
public final class ServerChecks {
  private ServerChecks() {}

  /** Runs every check. Never fails: a server that cannot be read is a failed check. */
  public static List<TargetCheck> all(Target target) {
    List<TargetCheck> checks = new ArrayList<>();
    Login login = target.settings().login();
    String uuid = "";
    // A new connection, because an old one keeps the global grants that it started with.
    try (TargetSession session = target.connect()) {
      ServerState server = ServerState.read(session);
      uuid = server.facts().uuid();
      checks.add(Finding.passed("connection", "Connected as " + login));
      checks.addAll(settings(server, List.of(Target.CONTROL_SCHEMA)));
      checks.add(LogRetentionCheck.run(server, target.settings().retention()));
      checks.addAll(GrantsCheck.all(server));
      checks.add(ForeignKeyVisibilityCheck.run(server));
      checks.add(StoredProgramsCheck.run(server));
    } catch (RuntimeException e) {
      checks.clear();
      checks.add(
          Finding.failed("connection", "Cannot read " + login + ": " + e.getMessage(), null));
    }
    checks.addAll(ReplicaCheck.all(target.settings().replicas(), uuid));
    return List.copyOf(checks);
  }

  /** Refuses with UNSUPPORTED_SERVER unless a table of that schema can be copied safely. */
  public static void requireForCopy(Target target, TargetSession session, String schema) {
    ServerState server = ServerState.read(session);
    List<TargetCheck> checks =
        new ArrayList<>(settings(server, List.of(Target.CONTROL_SCHEMA, schema)));
    checks.addAll(GrantsCheck.forCopy(server, schema));
    checks.add(ForeignKeyVisibilityCheck.run(server));
    String faults =
        checks.stream()
            .filter(check -> !check.ok())
            .map(
                check ->
                    check.message() + (check.fix() == null ? "." : ". Run: " + check.fix() + ";"))
            .collect(joining(" "));
    if (!faults.isEmpty()) {
      // Mended settings and global grants reach only new connections.
      target.reconnect();
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "Cannot copy a table of " + schema + " on target " + target.name() + ". " + faults);
    }
  }

  /** Warns if the server may purge its binary log sooner than such a copy ends. */
  public static Optional<Warning> retentionWarning(
      TargetSession session, long rowsEstimated, long maxRowsPerSecond) {
    return LogRetentionCheck.warning(Variables.read(session), rowsEstimated, maxRowsPerSecond);
  }

  private static List<TargetCheck> settings(ServerState server, List<String> loggedSchemas) {
    return List.of(
        VersionCheck.run(server.variables().text("version"), server.facts().version()),
        WritableCheck.run(server),
        BinaryLogCheck.run(server),
        RowFormatCheck.run(server),
        OrderedCommitsCheck.run(server),
        LogFilterCheck.run(server, loggedSchemas),
        LockInstrumentationCheck.run(server));
  }
}
