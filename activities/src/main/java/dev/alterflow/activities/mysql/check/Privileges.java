package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.grants.Grants;
import dev.alterflow.activities.mysql.sql.Dialect;
import java.util.List;
import java.util.Set;

/** What the session's account may do in whole schemas. SHOW GRANTS includes its active roles. */
final class Privileges {
  private final String account;

  /** With partial_revokes on, % and _ in a grant stand for themselves. */
  private final boolean literalNames;

  private final Grants grants;

  private Privileges(String account, boolean literalNames, Grants grants) {
    this.account = account;
    this.literalNames = literalNames;
    this.grants = grants;
  }

  static Privileges read(TargetSession session, boolean foldsNames, boolean partialRevokes) {
    Row user = session.one("SELECT CURRENT_USER(), CURRENT_ROLE() <> 'NONE'");
    List<String> lines = session.query("SHOW GRANTS").stream().map(row -> row.text(0)).toList();
    return new Privileges(
        Account.parse(user.text(0)).quoted(),
        partialRevokes,
        new Grants(lines, Dialect.SHOW_CREATE, foldsNames, partialRevokes, user.number(1) != 0));
  }

  /** The account as GRANT takes it. */
  String account() {
    return account;
  }

  boolean hasGlobal(String privilege) {
    return grants.hasGlobal(privilege);
  }

  boolean has(String privilege, String schema) {
    return grants.has(privilege, schema);
  }

  /** The schemas that a partial revoke takes something from. */
  Set<String> restrictedSchemas() {
    return grants.restrictedSchemas();
  }

  /** Describes where, apart from Alterflow's own schemas, all these privileges hold. */
  List<String> placesWith(List<String> privileges) {
    if (privileges.stream().allMatch(this::hasGlobal)) {
      String excepted =
          grants.restrictedSchemas().stream()
              .filter(schema -> !privileges.stream().allMatch(one -> has(one, schema)))
              .collect(joining(", "));
      return List.of(excepted.isEmpty() ? "every schema" : "every schema but " + excepted);
    }
    return grants.schemaPatterns().stream()
        .filter(
            on ->
                privileges.stream().allMatch(one -> hasGlobal(one) || grants.isGrantedOn(on, one)))
        .map(on -> on.replace("\\", ""))
        .filter(
            name -> !name.equals(Target.CONTROL_SCHEMA) && !name.startsWith(Target.WORKING_PREFIX))
        .toList();
  }

  /** Returns the statement that grants privileges on just that schema. */
  String grantOn(List<String> privileges, String schema) {
    return grant(privileges, Quote.identifier(literalNames ? schema : escape(schema)));
  }

  /** Returns the narrowest statement that grants privileges on all schemas with that prefix. */
  String grantOnPrefix(List<String> privileges, String prefix) {
    return grant(privileges, literalNames ? "*" : Quote.identifier(escape(prefix) + "%"));
  }

  private String grant(List<String> privileges, String scope) {
    return "GRANT " + String.join(", ", privileges) + " ON " + scope + ".* TO " + account;
  }

  private static String escape(String name) {
    return name.replaceAll("[\\\\_%]", "\\\\$0");
  }
}
