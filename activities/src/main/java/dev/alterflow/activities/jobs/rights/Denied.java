package dev.alterflow.activities.jobs.rights;

import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.sql.SQLException;

/** MySQL's own errors for a missing privilege, with its numbers, states and words. */
final class Denied {
  private static final String ACCESS_RULE = "42000";
  private static final String GENERAL = "HY000";

  private Denied() {}

  static SQLException schema(Account account, String schema) {
    return new SQLException(
        "Access denied for user " + account + " to database '" + schema + "'", ACCESS_RULE, 1044);
  }

  static SQLException table(String privileges, Account account, String table) {
    return new SQLException(
        privileges + " command denied to user " + account + " for table '" + table + "'",
        ACCESS_RULE,
        1142);
  }

  static SQLException routine(Account account, ObjectName routine) {
    return new SQLException(
        "alter routine command denied to user " + account + " for routine '" + routine + "'",
        ACCESS_RULE,
        1370);
  }

  static SQLException file(Account account) {
    return new SQLException(
        "Access denied for user " + account + " (using password: YES)", "28000", 1045);
  }

  static SQLException global(String privileges) {
    return new SQLException(
        "Access denied; you need (at least one of) the "
            + privileges
            + " privilege(s) for this operation",
        ACCESS_RULE,
        1227);
  }

  /** For a privilege that MySQL may not ask for, which depends on what Alterflow cannot read. */
  static SQLException global(String privilege, String doubt) {
    return new SQLException(global(privilege).getMessage() + ". " + doubt, ACCESS_RULE, 1227);
  }

  static SQLException readOnly(String option) {
    return new SQLException(
        "The MySQL server is running with the "
            + option
            + " option so it cannot execute this statement",
        GENERAL,
        1290);
  }

  static SQLException readOnlyTransaction() {
    return new SQLException("Cannot execute statement in a READ ONLY transaction.", "25006", 1792);
  }

  static SQLException untrustedCreator() {
    return new SQLException(
        "You do not have the SUPER privilege and binary logging is enabled (you *might* want to use the less safe log_bin_trust_function_creators variable)",
        GENERAL,
        MySqlException.CREATE_ROUTINE_NEEDS_SUPER);
  }

  static SQLException noSuchTrigger() {
    return new SQLException("Trigger does not exist", GENERAL, 1360);
  }

  static SQLException schemaEncryption() {
    return new SQLException(
        "Database default encryption differ from 'default_table_encryption' setting, and user doesn't have enough privilege.",
        GENERAL,
        3827);
  }

  static SQLException tableEncryption() {
    return new SQLException(
        "Table encryption differ from its database default encryption, and user doesn't have enough privilege.",
        GENERAL,
        3826);
  }

  /** Alterflow's own refusal of what MySQL might allow. */
  static SQLException unsure(String reason) {
    return new SQLException(
        "Alterflow cannot run this statement for your account: " + reason, ACCESS_RULE, 1227);
  }
}
