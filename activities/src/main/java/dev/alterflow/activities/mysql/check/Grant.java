package dev.alterflow.activities.mysql.check;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Stream;

/** Every grant that Alterflow uses, and why. None is SUPER. */
public enum Grant {
  LOG_STREAM("to read the binary log and list replicas", "REPLICATION SLAVE"),
  LOG_POSITION("to read the binary log's position", "REPLICATION CLIENT"),
  INNODB_STATE("to read InnoDB's table ids, transactions and history length", "PROCESS"),
  PREPARED_TRANSACTIONS("to list prepared XA transactions", "XA_RECOVER_ADMIN"),
  FOREIGN_KEYS("to see the foreign keys of every schema", "REFERENCES"),
  LOCKS("to see who holds a table or has a transaction open", "SELECT"),
  TABLES(
      "to change and copy tables, and to see their triggers",
      "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, LOCK TABLES,"
          + " CREATE TEMPORARY TABLES, TRIGGER"),
  PROGRAMS(
      "to change views, routines and events",
      "CREATE VIEW, SHOW VIEW, CREATE ROUTINE, ALTER ROUTINE, EXECUTE, EVENT"),
  ROUTINE_TEXT("to record the text of other accounts' routines", "SHOW_ROUTINE"),
  DEFINERS(
      "to run statements that name another DEFINER, as dumps do",
      "SET_ANY_DEFINER, ALLOW_NONEXISTENT_DEFINER"),
  SYSTEM_DEFINERS(
      "to change views and programs whose definer is an account like root", "SYSTEM_USER");

  private final String purpose;
  private final String privileges;

  Grant(String purpose, String privileges) {
    this.purpose = purpose;
    this.privileges = privileges;
  }

  /** Returns the statements that let an account run every kind of job in every schema. */
  public static List<String> statements(String account, int version) {
    return Stream.of(values())
        .filter(grant -> !grant.privileges(version).isEmpty())
        .map(grant -> grant.statement(account, version))
        .toList();
  }

  String purpose() {
    return purpose;
  }

  /** Returns its privileges under the names that this version has for them, if any. */
  List<String> privileges(int version) {
    if ((this == ROUTINE_TEXT && version < 80020) || (this == SYSTEM_DEFINERS && version < 80016)) {
      return List.of();
    }
    return this == DEFINERS && version < 80200
        ? List.of("SET_USER_ID")
        : Splitter.on(", ").splitToList(privileges);
  }

  String statement(ServerState server) {
    return statement(server.privileges().account(), server.facts().version());
  }

  private String statement(String account, int version) {
    return "GRANT %s ON %s.* TO %s"
        .formatted(
            String.join(", ", privileges(version)),
            this == LOCKS ? "performance_schema" : "*",
            account);
  }
}
