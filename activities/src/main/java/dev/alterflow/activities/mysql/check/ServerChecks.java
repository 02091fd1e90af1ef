package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.Warning;
import dev.alterflow.api.WarningCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks a target's settings and the account's grants before any work depends on them. */
public final class ServerChecks {
  private static final String UNLISTED = "unlisted_replicas";

  private ServerChecks() {}

  /** Runs every check. Never fails: a server that cannot be read is a failed check. */
  public static List<TargetCheck> all(Target target) {
    // A new connection, because an old one keeps the global grants that it started with.
    try (TargetSession session = target.connect()) {
      return all(target, ServerState.read(session));
    } catch (RuntimeException e) {
      String message = "Cannot read " + target.settings().login() + ": " + e.getMessage();
      return Stream.concat(
              Stream.of(Finding.failed("connection", message, null)),
              new ReplicaCheck(target, "").all().stream())
          .toList();
    }
  }

  static List<TargetCheck> all(Target target, ServerState server) {
    List<TargetCheck> checks = new ArrayList<>();
    checks.add(Finding.passed("connection", "Connected as " + target.settings().login()));
    checks.addAll(settings(server, List.of(Target.CONTROL_SCHEMA)));
    checks.add(LogRetentionCheck.run(server, target.settings().retention()));
    checks.addAll(GrantsCheck.all(server));
    checks.add(ForeignKeyVisibilityCheck.run(server));
    checks.add(StoredProgramsCheck.run(server));
    ReplicaCheck replicas = new ReplicaCheck(target, server.facts().uuid());

    replicas
        .unlisted(server.session())
        .ifPresent(
            message -> checks.add(Finding.optional(Finding.failed(UNLISTED, message, null))));
    checks.addAll(replicas.all());
    return List.copyOf(checks);
  }

  /** Refuses with UNSUPPORTED_SERVER unless a table of that schema can be copied safely. */
  public static void requireForCopy(Target target, TargetSession session, String schema) {
    ServerState server = ServerState.read(session);
    List<TargetCheck> checks =
        new ArrayList<>(settings(server, List.of(Target.CONTROL_SCHEMA, schema)));
    checks.addAll(GrantsCheck.forCopy(server, schema));
    checks.add(ForeignKeyVisibilityCheck.run(server));
    checks.addAll(new ReplicaCheck(target, server.facts().uuid()).setUpFaults());
    if (!checks.stream().allMatch(TargetCheck::ok)) {
      // Mended settings and global grants reach only new connections.
      target.reconnect();
    }
    require("Cannot copy a table of " + schema + " on target " + target.name(), checks);
  }

  /**
   * Refuses with UNSUPPORTED_SERVER unless a swap may move the table's keys, children and triggers.
   */
  public static void requireForSwap(
      Target target,
      TargetSession session,
      TableDefinition before,
      TableDefinition after,
      Attachments attachments) {
    Set<String> schemas = new TreeSet<>();
    Stream.of(before, after)
        .flatMap(table -> table.foreignKeys().stream())
        .forEach(key -> schemas.add(key.parent().schema()));
    attachments.childTables().forEach(child -> schemas.add(child.schema()));
    if (schemas.isEmpty() && attachments.none()) {
      return;
    }
    ServerState server = ServerState.read(session);
    List<TargetCheck> checks = new ArrayList<>();
    schemas.forEach(schema -> checks.add(GrantsCheck.forRelatives(server, schema)));
    if (!schemas.isEmpty()) {
      checks.add(GrantsCheck.global(server, Grant.FOREIGN_KEYS));
    }
    if (!attachments.none()) {
      checks.add(StoredProgramsCheck.forSwap(server));
    }
    if (!attachments.children().isEmpty()) {
      checks.add(ReplaceCheck.run(server, before.name()));
    }
    if (!checks.stream().allMatch(TargetCheck::ok)) {
      target.reconnect();
    }
    require("Cannot move the foreign keys and triggers of " + before.name() + " to a copy", checks);
  }

  /** Refuses with UNSUPPORTED_SERVER if the account may not create triggers. */
  public static void requireTriggers(TargetSession session, String refusal) {
    require(refusal, List.of(StoredProgramsCheck.forSwap(ServerState.read(session))));
  }

  /** Refuses with UNSUPPORTED_SERVER if the account may not name any other as a DEFINER. */
  public static void requireDefiners(TargetSession session, String refusal) {
    ServerState server = ServerState.read(session);
    require(
        refusal,
        Stream.of(Grant.DEFINERS, Grant.SYSTEM_DEFINERS)
            .map(grant -> GrantsCheck.global(server, grant))
            .toList());
  }

  /** Refuses with UNSUPPORTED_SERVER unless a job can read a parent's rows and their changes. */
  public static void requireForAncestor(TargetSession session, TableName parent) {
    ServerState server = ServerState.read(session);
    List<TargetCheck> checks =
        new ArrayList<>(List.of(LogFilterCheck.run(server, List.of(parent.schema()))));
    if (session.queryIfPermitted("SELECT * FROM " + parent.quoted() + " LIMIT 0").isEmpty()) {
      checks.add(
          Finding.failed(
              "parent_readable",
              "The account cannot read it",
              server.privileges().grantOn(List.of("SELECT"), parent.schema())));
    }
    require("Cannot follow the changes of " + parent, checks);
  }

  /** Warns if the server may purge its binary log sooner than such a copy ends. */
  public static Optional<Warning> retentionWarning(
      TargetSession session, long rowsEstimated, long maxRowsPerSecond) {
    return LogRetentionCheck.warning(
        session, Variables.read(session), rowsEstimated, maxRowsPerSecond);
  }

  /** Warns of the replicas that a copy cannot watch, because the configuration leaves them out. */
  public static Optional<Warning> unlistedReplicaWarning(Target target, TargetSession session) {
    return new ReplicaCheck(target, ServerFacts.read(session).uuid())
        .unlisted(session)
        .map(message -> Warning.of(WarningCode.UNLISTED_REPLICA, message));
  }

  /** Says why some replica might not apply a statement on one of Alterflow's own schemas. */
  public static Optional<String> doubtAboutReplicas(Target target, TargetSession session) {
    ReplicaCheck replicas = new ReplicaCheck(target, ServerFacts.read(session).uuid());
    return replicas.filtering().or(() -> replicas.unlisted(session));
  }

  /** Throws UNSUPPORTED_SERVER with every failed check and its fix, if there is one. */
  static void require(String refusal, List<TargetCheck> checks) {
    String faults =
        checks.stream()
            .filter(check -> !check.ok())
            .map(
                check ->
                    check.message() + (check.fix() == null ? "." : ". Run: " + check.fix() + ";"))
            .collect(joining(" "));
    if (!faults.isEmpty()) {
      throw new AlterflowException(ErrorCode.UNSUPPORTED_SERVER, refusal + ". " + faults);
    }
  }

  /**
   * Checks that every write to these schemas reaches the binary log in a form that a copy can
   * follow.
   */
  static List<TargetCheck> logging(ServerState server, List<String> schemas) {
    return List.of(
        BinaryLogCheck.run(server),
        RowFormatCheck.run(server),
        OrderedCommitsCheck.run(server),
        LogFilterCheck.run(server, schemas),
        UnloggedWritesCheck.run(server));
  }

  private static List<TargetCheck> settings(ServerState server, List<String> loggedSchemas) {
    List<TargetCheck> checks = new ArrayList<>();
    checks.add(VersionCheck.run(server.variables().text("version"), server.facts().version()));
    checks.add(WritableCheck.run(server));
    checks.addAll(logging(server, loggedSchemas));

    checks.add(InstrumentationCheck.locks(server));
    checks.add(InstrumentationCheck.transactions(server));
    return checks;
  }
}
