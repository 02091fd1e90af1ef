package dev.alterflow.activities.mysql;

import com.mysql.cj.jdbc.MysqlDataSource;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;

/**
 * Opens every connection that Alterflow makes, and pins its session settings. Server-wide defaults
 * would otherwise reach our queries: sql_select_limit cuts results short, and autocommit=0 leaves
 * locks held.
 */
public final class Connections extends MysqlDataSource {
  /** The settings that decide what a statement means, which a user's statement changes. */
  static final String SEMANTICS =
      "time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',"
          + " foreign_key_checks = 1, character_set_client = utf8mb4,"
          + " collation_connection = utf8mb4_0900_ai_ci";

  /**
   * InnoDB refuses writes in READ COMMITTED with error 1665 if they are logged as statements. No
   * copy runs on such a server, and other jobs write only their own control row, so any isolation
   * will do.
   */
  private static final String ISOLATION =
      "transaction_isolation = IF(@@binlog_format = 'STATEMENT', 'REPEATABLE-READ', 'READ-COMMITTED')";

  /** Limits that would refuse our queries, or cut them short. A script may set its own. */
  static final String LIMITS =
      "sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,"
          + " sql_auto_is_null = 0, group_concat_max_len = 16777216,"
          + " range_optimizer_max_mem_size = 0";

  static final String PIN =
      "SET "
          + String.join(", ", SEMANTICS, ISOLATION, LIMITS)
          + ", character_set_results = utf8mb4, lc_messages = 'en_US', autocommit = 1,"
          + " completion_type = 'NO_CHAIN', unique_checks = 1, sql_quote_show_create = 1,"
          + " max_execution_time = 0, old_alter_table = 0, information_schema_stats_expiry = 0,"
          + " lock_wait_timeout = 5, innodb_lock_wait_timeout = 10, wait_timeout = "
          + TargetSession.IDLE_SECONDS
          + " /*!80030 , show_gipk_in_create_table_and_information_schema = 1 */";

  private static final long serialVersionUID = 1;

  /** What a new connection needs besides the pinned settings. */
  public interface SetUp {
    SetUp NONE = statement -> {};

    void run(Statement statement) throws SQLException;
  }

  private final transient Login login;
  private final Properties driverProperties;
  private final transient SetUp setUp;

  public Connections(Login login, Properties driverProperties, SetUp setUp) {
    this.login = login;
    this.driverProperties = driverProperties;
    this.setUp = setUp;
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = new com.mysql.cj.jdbc.Driver().connect(login.url(), driverProperties);
    if (connection == null) {
      throw new SQLException(login.address() + " is not a jdbc:mysql: URL");
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(PIN);
      setUp.run(statement);
      return connection;
    } catch (SQLException e) {
      connection.abort(Runnable::run);
      throw e;
    }
  }

  /** Makes a pool of these connections. It can be made while the server is away. */
  public HikariDataSource pool(String name, int minimumIdle, int maximum) {
    HikariConfig config = new HikariConfig();
    config.setPoolName(name);
    config.setDataSource(this);
    config.setMinimumIdle(minimumIdle);
    config.setMaximumPoolSize(maximum);
    config.setIdleTimeout(Duration.ofMinutes(1).toMillis());
    config.setConnectionTimeout(Duration.ofSeconds(3).toMillis());
    config.setValidationTimeout(Duration.ofSeconds(1).toMillis());
    config.setInitializationFailTimeout(-1);
    return new HikariDataSource(config);
  }
}
