package dev.alterflow.activities.jobs.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.alterflow.activities.mysql.Connections;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metadata schema and the connections to it. An outage is the error UNAVAILABLE. */
public final class MetadataStore implements AutoCloseable {
  private static final int DEADLOCK_RETRIES = 5;

  /**
   * With the waits for a connection or a row lock, these tries span between one and several
   * minutes.
   */
  private static final int START_UP_TRIES = 20;

  private static final Logger LOG = LoggerFactory.getLogger(MetadataStore.class);
  private static final Settings SETTINGS =
      new Settings().withRenderSchema(false).withExecuteLogging(false);

  static {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
  }

  private final HikariDataSource pool;
  private final Timings timings;
  private final String schema;
  private final List<Subscription> subscriptions;

  private MetadataStore(
      HikariDataSource pool, Timings timings, String schema, List<Subscription> subscriptions) {
    this.subscriptions = subscriptions;
    this.pool = pool;
    this.timings = timings;
    this.schema = schema;
  }

  /** Connects, and creates or migrates the tables. Any number of nodes may do so at once. */
  public static MetadataStore open(Login login, Timings timings, List<Subscription> subscriptions) {
    String schema = Migrations.apply(login);

    Properties properties = login.driverProperties();

    properties.setProperty("cachePrepStmts", "true");
    properties.setProperty("prepStmtCacheSize", "100");
    properties.setProperty("prepStmtCacheSqlLimit", "4096");
    // Longer than a session's wait for a row lock, so that MySQL's verdict comes first.
    properties.setProperty("socketTimeout", "30000");
    Connections connections = new Connections(login, properties, MetadataSession::setUp);
    return new MetadataStore(connections.pool("metadata", 2, 32), timings, schema, subscriptions);
  }

  public String schema() {
    return schema;
  }

  /** Runs statements that each commit by themselves. The operation names it in the metrics. */
  public <T> T read(String operation, Function<MetadataSession, T> work) {
    long started = System.nanoTime();
    try (Connection connection = pool.getConnection()) {
      return work.apply(session(connection));
    } catch (SQLException e) {
      throw unavailable(MySqlException.whileConnecting(e));
    } catch (DataAccessException e) {
      throw translate(e);
    } finally {
      timings.record(
          Timings.Kind.JOB_TABLE, operation, Duration.ofNanos(System.nanoTime() - started));
    }
  }

  /** Runs the work in one transaction, and again if MySQL chose it as a deadlock's victim. */
  public <T> T transact(String operation, Function<MetadataSession, T> work) {
    for (int retries = 0; ; retries++) {
      try {
        Committed<T> committed = read(operation, session -> commit(session, work));
        committed.actions().forEach(Runnable::run);
        return committed.result();
      } catch (AlterflowException e) {
        boolean deadlock =
            e.getCause() instanceof MySqlException cause
                && cause.errno() == MySqlException.DEADLOCK;
        if (!deadlock || retries == DEADLOCK_RETRIES) {
          throw e;
        }
      }
    }
  }

  /** Like {@link #transact}, for work without a result. */
  public void write(String operation, Consumer<MetadataSession> work) {
    transact(
        operation,
        session -> {
          work.accept(session);
          return session;
        });
  }

  /**
   * Like {@link #write}, for a node's first transaction, which must be safe to repeat. It loads
   * many classes while the machine is at its busiest, so the server may take the node for frozen
   * and end the session; or another node may hold its rows. Neither is a reason for the node to
   * exit.
   */
  public void writeAtStartUp(String operation, Consumer<MetadataSession> work) {
    for (int tries = 1; ; tries++) {
      try {
        write(operation, work);
        return;
      } catch (AlterflowException e) {
        if (tries == START_UP_TRIES
            || !(e.getCause() instanceof MySqlException cause && cause.isTransient())) {
          throw e;
        }
        LOG.warn("The first transaction failed, and will be tried again: {}", e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private record Committed<T>(T result, List<Runnable> actions) {}

  private static <T> Committed<T> commit(
      MetadataSession session, Function<MetadataSession, T> work) {
    try {
      boolean open = true;
      session.begin();
      try {
        Committed<T> committed = new Committed<>(work.apply(session), session.commit());
        open = false;
        return committed;
      } finally {
        if (open) {
          session.rollBack();
        }
      }
    } catch (SQLException e) {
      throw unavailable(new MySqlException(e));
    }
  }

  private MetadataSession session(Connection connection) {
    return new MetadataSession(
        connection, DSL.using(connection, SQLDialect.MYSQL, SETTINGS), subscriptions);
  }

  private RuntimeException translate(DataAccessException e) {
    SQLException cause = e.getCause(SQLException.class);
    if (cause == null) {
      return e;
    }
    MySqlException failure = new MySqlException(cause);
    if (failure.isReadOnly()) {
      // After a failover the pool may still lead to the old primary.
      pool.getHikariPoolMXBean().softEvictConnections();
    }
    // Whatever the server refuses (a full disk, a revoked grant) must hold jobs, not fail them.
    return unavailable(failure);
  }

  private static AlterflowException unavailable(MySqlException cause) {
    return new AlterflowException(
        ErrorCode.UNAVAILABLE, "The metadata server is unavailable: " + cause.getMessage(), cause);
  }
}
