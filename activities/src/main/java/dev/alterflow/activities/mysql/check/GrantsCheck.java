package dev.alterflow.activities.mysql.check;

import dev.alterflow.activities.mysql.Target;
import dev.alterflow.api.TargetCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Compares the account's privileges with those that {@link Grant} lists. */
final class GrantsCheck {
  /** Stands for every working schema: only a pattern or a global grant covers it. */
  private static final String ANY_WORKING_SCHEMA = Target.WORKING_PREFIX + "0_any";

  private static final List<Grant> GLOBAL =
      List.of(
          Grant.LOG_STREAM, Grant.LOG_POSITION, Grant.INNODB_STATE, Grant.PREPARED_TRANSACTIONS);
  private static final List<Grant> OPTIONAL =
      List.of(Grant.ROUTINE_TEXT, Grant.DEFINERS, Grant.SYSTEM_DEFINERS);

  private GrantsCheck() {}

  static List<TargetCheck> all(ServerState server) {
    List<TargetCheck> checks = forEverySchema(server);
    checks.add(inSomeSchema(server, Grant.TABLES));
    checks.add(Finding.optional(inSomeSchema(server, Grant.PROGRAMS)));
    OPTIONAL.stream()
        .filter(grant -> !grant.privileges(server.facts().version()).isEmpty())
        .forEach(grant -> checks.add(Finding.optional(global(server, grant))));
    return checks;
  }

  static List<TargetCheck> forCopy(ServerState server, String schema) {
    List<TargetCheck> checks = forEverySchema(server);
    checks.add(inSchema(server, name(Grant.TABLES), schema));
    return checks;
  }

  /** For the schema of a parent or a child, which a swap locks or alters. */
  static TargetCheck forRelatives(ServerState server, String schema) {
    return inSchema(server, name(Grant.TABLES), schema);
  }

  private static List<TargetCheck> forEverySchema(ServerState server) {
    List<TargetCheck> checks = new ArrayList<>();
    GLOBAL.forEach(grant -> checks.add(global(server, grant)));
    checks.add(locks(server));
    checks.add(inSchema(server, "grant:control_schema", Target.CONTROL_SCHEMA));
    checks.add(workingSchemas(server));
    return checks;
  }

  static TargetCheck global(ServerState server, Grant grant) {
    Privileges held = server.privileges();
    boolean implied =
        switch (grant) {
          case LOG_POSITION, DEFINERS -> held.hasGlobal("SUPER");
          case ROUTINE_TEXT -> held.hasGlobal("SELECT");
          default -> false;
        };
    List<String> missing =
        missing(server, grant, privilege -> implied || held.hasGlobal(privilege));
    return finding(name(grant), grant, missing, "", grant.statement(server));
  }

  /** Tried rather than looked up, because grants on the single tables do as well. */
  private static TargetCheck locks(ServerState server) {
    boolean readable =
        server
            .session()
            .queryIfPermitted(
                "SELECT 1 FROM performance_schema.metadata_locks, performance_schema.threads,"
                    + " performance_schema.events_transactions_current LIMIT 0")
            .isPresent();
    return finding(
        name(Grant.LOCKS),
        Grant.LOCKS,
        readable ? List.of() : List.of("SELECT"),
        " on performance_schema",
        Grant.LOCKS.statement(server));
  }

  private static TargetCheck inSchema(ServerState server, String name, String schema) {
    Privileges held = server.privileges();
    List<String> missing = missing(server, Grant.TABLES, privilege -> held.has(privilege, schema));
    // All of them: a grant on the schema itself hides what a pattern gave.
    String fix = held.grantOn(Grant.TABLES.privileges(server.facts().version()), schema);
    return finding(name, Grant.TABLES, missing, " on " + schema, fix);
  }

  private static TargetCheck workingSchemas(ServerState server) {
    Privileges held = server.privileges();
    return finding(
        "grant:working_schemas",
        Grant.TABLES,
        missing(server, Grant.TABLES, privilege -> held.has(privilege, ANY_WORKING_SCHEMA)),
        " on the schemas named " + Target.WORKING_PREFIX + "...",
        held.grantOnPrefix(
            Grant.TABLES.privileges(server.facts().version()), Target.WORKING_PREFIX));
  }

  /** Which schemas jobs will name is not known yet, so this says where the grant holds. */
  private static TargetCheck inSomeSchema(ServerState server, Grant grant) {
    List<String> places =
        server.privileges().placesWith(grant.privileges(server.facts().version()));
    return places.isEmpty()
        ? Finding.failed(
            name(grant),
            "The account lacks the privileges " + grant.purpose() + " in any schema of yours",
            grant.statement(server))
        : Finding.passed(
            name(grant),
            "The account has the privileges "
                + grant.purpose()
                + " in "
                + String.join(", ", places));
  }

  private static List<String> missing(ServerState server, Grant grant, Predicate<String> held) {
    return grant.privileges(server.facts().version()).stream().filter(held.negate()).toList();
  }

  private static TargetCheck finding(
      String name, Grant grant, List<String> missing, String where, String fix) {
    return missing.isEmpty()
        ? Finding.passed(name, "The account has the privileges" + where + " " + grant.purpose())
        : Finding.failed(
            name,
            "The account needs " + String.join(", ", missing) + where + " " + grant.purpose(),
            fix);
  }

  private static String name(Grant grant) {
    return "grant:" + grant.name().toLowerCase(Locale.ROOT);
  }
}
