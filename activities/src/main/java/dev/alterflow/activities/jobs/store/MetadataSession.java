package dev.alterflow.activities.jobs.store;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.WireName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;

/** One connection to the metadata schema. Store methods take it; its owner decides what commits. */
public final class MetadataSession {
  /** The server ends a transaction that is silent for this long, so a frozen node holds no row. */
  private static final int FROZEN_SECONDS = 10;

  /** Turning autocommit on commits. */
  private static final String END = "SET autocommit = 1, wait_timeout = 28800";

  private final Connection connection;
  private final DSLContext sql;
  private final List<Subscription> subscriptions;
  private final List<Runnable> afterCommit = new ArrayList<>();

  MetadataSession(Connection connection, DSLContext sql, List<Subscription> subscriptions) {
    this.subscriptions = subscriptions;
    this.connection = connection;
    this.sql = sql;
  }

  /**
   * Prepares a new connection. The store locks a row and then reads what others have committed, so
   * it needs READ COMMITTED, in which InnoDB refuses writes that would be logged as statements.
   */
  static void setUp(java.sql.Statement statement) throws SQLException {
    boolean logsStatements;
    try (ResultSet format =
        statement.executeQuery(
            "SELECT @@log_bin AND @@sql_log_bin AND @@binlog_format = 'STATEMENT'")) {
      logsStatements = format.next() && format.getBoolean(1);
    }
    if (logsStatements) {
      try {
        statement.execute("SET binlog_format = 'ROW'");
      } catch (SQLException e) {
        if (!new MySqlException(e).isAccessDenied()) {
          throw e;
        }
        throw new SQLException(
            "binlog_format is STATEMENT. Set it to ROW or MIXED, or grant the account SESSION_VARIABLES_ADMIN"
                + " so that Alterflow can log its own writes as rows",
            e.getSQLState(),
            e.getErrorCode());
      }
    }
    statement.execute(
        "SET transaction_isolation = 'READ-COMMITTED', innodb_lock_wait_timeout = 25,"
            + " lock_wait_timeout = 25, net_write_timeout = 10, wait_timeout = 28800");
  }

  /** Builds and executes statements on this session. */
  public DSLContext sql() {
    return sql;
  }

  /** Runs the action once the transaction has committed, and never if it does not. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  /** Lets the transaction fall silent for longer, while its owner computes. */
  public void allowLongPauses() {
    sql.execute("SET wait_timeout = " + 12 * FROZEN_SECONDS);
  }

  /** Returns the webhooks that want to hear of a job or rollout that enters the state. */
  List<String> receiversOf(WireName state) {
    return subscriptions.stream()
        .filter(subscription -> subscription.states().contains(state.wireName()))
        .map(Subscription::receiver)
        .toList();
  }

  /** Lets all reads of this transaction see one moment. It must come before the first of them. */
  public void readSnapshot() {
    sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
  }

  void begin() throws SQLException {
    execute("SET autocommit = 0, wait_timeout = " + FROZEN_SECONDS);
  }

  /** Returns what is to be done now that the transaction is visible. */
  List<Runnable> commit() throws SQLException {
    execute(END);
    return afterCommit;
  }

  void rollBack() throws SQLException {
    execute("ROLLBACK");
    execute(END);
  }

  private void execute(String command) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.execute(command);
    }
  }
}
