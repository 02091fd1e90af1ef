package dev.alterflow.activities.jobs.rights;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.grants.Grants;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's account and session, for the time of one check. Closing it restores the session. */
final class Client implements AutoCloseable {
  private static final String PREPARED = "_alterflow_rights";

  /** The LIMIT overrides sql_select_limit. */
  private static final String CHARACTER_SETS =
      "SELECT @@character_set_client, @@collation_connection, @@character_set_results LIMIT 1";

  private static final String FACTS =
      "SELECT CURRENT_USER(), USER(), @@sql_mode, @@version, @@lower_case_table_names <> 0,"
          + " @@partial_revokes, @@read_only, @@super_read_only, @@transaction_read_only,"
          + " @@log_bin AND NOT @@log_bin_trust_function_creators, @@table_encryption_privilege_check,"
          + " @@default_table_encryption, CURRENT_ROLE() <> 'NONE' LIMIT 1";

  private final ClientSession session;
  private final @Nullable String restore;
  private final List<@Nullable String> facts;
  private final Grants grants;

  private Client(ClientSession session, @Nullable String restore) throws SQLException {
    this.session = session;
    this.restore = restore;
    facts = session.query(FACTS).get(0);
    List<String> lines =
        session.query("SHOW GRANTS").stream().map(row -> requireNonNull(row.get(0))).toList();
    grants = new Grants(lines, dialect(), isOn(4), isOn(5), isOn(12));
  }

  /**
   * In another character set, MySQL would show a name that it cannot convert as question marks, and
   * a partial revoke on that schema would go unnoticed.
   */
  static Client open(ClientSession session) throws SQLException {
    List<@Nullable String> sets = session.query(CHARACTER_SETS).get(0);
    if (sets.stream().allMatch(set -> set == null || set.startsWith("utf8mb4"))) {
      return new Client(session, null);
    }
    String restore =
        "SET character_set_client = '%s', collation_connection = '%s', character_set_results = %s"
            .formatted(
                sets.get(0), sets.get(1), sets.get(2) == null ? "NULL" : "'" + sets.get(2) + "'");
    session.query("SET NAMES utf8mb4");
    try {
      return new Client(session, restore);
    } catch (SQLException | RuntimeException e) {
      session.query(restore);
      throw e;
    }
  }

  Account account() {
    return Account.parse(fact(0));
  }

  Grants grants() {
    return grants;
  }

  String sqlMode() {
    return fact(2);
  }

  Dialect dialect() {
    return Dialect.of(ServerFacts.versionOf(fact(3)), sqlMode());
  }

  /** Whether the binary log is on, and log_bin_trust_function_creators is not. */
  boolean distrustsCreators() {
    return isOn(9);
  }

  /** Whether it must keep to the default encryption of each schema, and of the server. */
  boolean mustKeepDefaultEncryption() {
    return isOn(10) && !grants.hasGlobal("TABLE_ENCRYPTION_ADMIN");
  }

  boolean encryptsByDefault() {
    return isOn(11);
  }

  void requireWritable() throws SQLException {
    if (isOn(7) || (isOn(6) && !grants.hasGlobal("SUPER", "CONNECTION_ADMIN"))) {
      throw Denied.readOnly(isOn(7) ? "--super-read-only" : "--read-only");
    }
    if (isOn(8)) {
      throw Denied.readOnlyTransaction();
    }
  }

  void requireOnSchema(String schema, String privilege) throws SQLException {
    if (!grants.has(privilege, schema)) {
      throw Denied.schema(account(), schema);
    }
  }

  /** MySQL's message lists the missing privileges, so give them in its order. */
  void requireOnTable(ObjectName table, String... privileges) throws SQLException {
    String missing =
        Stream.of(privileges)
            .filter(privilege -> !grants.has(privilege, table))
            .collect(joining(", "));
    if (!missing.isEmpty()) {
      throw Denied.table(
          missing, new Account(account().user(), Account.parse(fact(1)).host()), table.name());
    }
  }

  /** Has MySQL resolve a statement and check the client's privileges for it. Nothing is run. */
  void prepare(String sql) throws SQLException {
    String escaped = dialect().backslashEscapes() ? sql.replace("\\", "\\\\") : sql;
    session.query("PREPARE " + PREPARED + " FROM '" + escaped.replace("'", "''") + "'");
    session.query("DEALLOCATE PREPARE " + PREPARED);
  }

  /**
   * MySQL checks no privilege on a temporary table. The job's connection does not have that table,
   * and would use the real one of the same name.
   */
  void requireNotTemporary(ObjectName table) throws SQLException {
    String definition;
    try {
      definition = session.query("SHOW CREATE TABLE " + table.asTable().quoted()).get(0).get(1);
    } catch (SQLException e) {
      MySqlException error = new MySqlException(e);
      if (error.isAccessDenied()
          || error.errno() == MySqlException.NO_SUCH_TABLE
          || error.errno() == MySqlException.UNKNOWN_DATABASE) {
        return;
      }
      throw e;
    }
    if (definition == null || definition.startsWith("CREATE TEMPORARY")) {
      throw Denied.unsure(
          "a job cannot see the temporary table " + table + ". Use an ordinary table");
    }
  }

  @Override
  public void close() throws SQLException {
    if (restore != null) {
      session.query(restore);
    }
  }

  private String fact(int column) {
    return requireNonNull(facts.get(column));
  }

  private boolean isOn(int column) {
    return !fact(column).equals("0");
  }
}
