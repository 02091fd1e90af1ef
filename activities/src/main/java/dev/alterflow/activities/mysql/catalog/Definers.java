package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.Account;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.Optional;

/** Reads whose rights views and stored programs run with, and what is known of those accounts. */
public final class Definers {
  /**
   * A role that is granted but not active counts too. MySQL gives no mandatory role SYSTEM_USER.
   */
  private static final String IS_SYSTEM_ACCOUNT =
      """
      WITH RECURSIVE held (user, host) AS (
        SELECT CAST(? AS CHAR(255)) COLLATE utf8mb4_bin, CAST(? AS CHAR(255)) COLLATE utf8mb4_bin
        UNION SELECT from_user, from_host FROM mysql.role_edges JOIN held
          ON to_user = held.user AND LOWER(to_host) = LOWER(held.host))
      SELECT 1 FROM mysql.global_grants
      WHERE priv = 'SYSTEM_USER' AND (user, LOWER(host)) IN (SELECT user, LOWER(host) FROM held)
      """;

  private Definers() {}

  /** Returns nothing if no view, routine or event has that name. */
  public static Optional<Account> of(TargetSession session, ObjectName name) {
    String query =
        switch (name.kind()) {
          case TABLE -> "views WHERE table_schema = ? AND table_name = ?";

          case EVENT -> "events WHERE event_schema = ? AND event_name = ?";
          case PROCEDURE, FUNCTION ->
              "routines WHERE routine_schema = ? AND routine_name = ?"
                  + " AND routine_type = '"
                  + name.kind()
                  + "'";
          default -> throw new IllegalArgumentException("Not a view, routine or event: " + name);
        };
    return session
        .first("SELECT definer FROM information_schema." + query, name.schema(), name.name())
        .map(row -> Account.parse(row.text(0)));
  }

  /** Whether the account has SYSTEM_USER; nothing if the session may not read the grant tables. */
  public static Optional<Boolean> isSystemAccount(TargetSession session, Account account) {
    return session
        .queryIfPermitted(IS_SYSTEM_ACCOUNT, account.user(), account.host())
        .map(rows -> !rows.isEmpty());
  }

  /** Whether the account exists; nothing if the session may not read the grant tables. */
  public static Optional<Boolean> exists(TargetSession session, Account account) {
    return session
        .queryIfPermitted(
            "SELECT user FROM mysql.user WHERE user = ? AND host = ?",
            account.user(),
            account.host())
        .map(rows -> !rows.isEmpty());
  }

  /** Whether a plugin, a component or a library provides a function of that name. */
  public static boolean isLoadableFunction(TargetSession session, String name) {
    return session
        .first(
            "SELECT 1 FROM performance_schema.user_defined_functions WHERE udf_name = ? COLLATE utf8mb4_general_ci",
            name)
        .isPresent();
  }
}
