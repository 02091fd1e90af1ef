package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;

import dev.alterflow.api.TargetCheck;
import java.util.List;
import java.util.Set;

/**
 * MySQL shows a foreign key only to accounts with some privilege on the child table, which can be
 * in any schema. A swap would leave an unseen child pointing at the old table.
 */
final class ForeignKeyVisibilityCheck {
  private static final String NAME = "foreign_keys_visible";
  private static final Set<String> SYSTEM_SCHEMAS = Set.of("mysql", "sys", "performance_schema");
  private static final List<String> REVEALING =
      List.of(
          "REFERENCES", "SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "INDEX");

  private ForeignKeyVisibilityCheck() {}

  static TargetCheck run(ServerState server) {
    Privileges privileges = server.privileges();
    if (REVEALING.stream().noneMatch(privileges::hasGlobal)) {
      return Finding.failed(
          NAME,
          "The account cannot see foreign keys from other schemas",
          Grant.FOREIGN_KEYS.statement(server));
    }
    List<String> hidden =
        privileges.restrictedSchemas().stream()
            .filter(schema -> !SYSTEM_SCHEMAS.contains(schema))
            .filter(schema -> REVEALING.stream().noneMatch(one -> privileges.has(one, schema)))
            .toList();
    return hidden.isEmpty()
        ? Finding.passed(NAME, "The account sees the foreign keys of every schema")
        : Finding.failed(
            NAME,
            "A partial revoke hides the foreign keys of " + String.join(", ", hidden),
            hidden.stream()
                .map(schema -> privileges.grantOn(List.of("REFERENCES"), schema))
                .collect(joining("; ")));
  }
}
