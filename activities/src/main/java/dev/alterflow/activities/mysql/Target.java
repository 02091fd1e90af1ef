package dev.alterflow.activities.mysql;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A MySQL primary and the connections to it. It connects only when asked to. */
public final class Target implements AutoCloseable {
  /** The schema on each target that holds the control rows. */
  public static final String CONTROL_SCHEMA = "_alterflow";

  /** The start of the name of every working table and working schema. */
  public static final String WORKING_PREFIX = "_af_";

  /** The worker pools bound the demand; this only stops a leak from exhausting the server. */
  private static final int MAX_CONNECTIONS = 128;

  private final TargetSettings settings;
  private final HikariDataSource pool;
  private final Capacity capacity = new Capacity();
  private final AtomicBoolean probing = new AtomicBoolean();
  private volatile @Nullable MySqlException outage;

  public Target(TargetSettings settings) {
    this.settings = settings;
    Login login = settings.login();
    pool =
        new Connections(login, login.driverProperties(), Connections.SetUp.NONE)
            .pool("target-" + settings.name(), 0, MAX_CONNECTIONS);
  }

  public String name() {
    return settings.name();
  }

  public TargetSettings settings() {
    return settings;
  }

  public Capacity capacity() {
    return capacity;
  }

  /**
   * Lends a pooled session. While the server is away one caller at a time waits for it and the rest
   * fail at once, so that an outage does not tie up the workers that other targets need.
   */
  public TargetSession borrow() {
    MySqlException known = outage;
    if (known != null && !probing.compareAndSet(false, true)) {
      throw known;
    }
    try {
      Connection connection = pool.getConnection();
      outage = null;
      return new TargetSession(connection, true, () -> pool.evictConnection(connection));
    } catch (SQLException e) {
      MySqlException failure = MySqlException.whileConnecting(e);
      outage = failure;
      throw failure;
    } finally {
      if (known != null) {
        probing.set(false);
      }
    }
  }

  /** Opens a session of its own, for work that leaves temporary tables or unusual settings. */
  public TargetSession connect() {
    return TargetSession.open(settings.login());
  }

  /** Drops the idle connections, which may lead to a server that is no longer the primary. */
  public void reconnect() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }

  @Override
  public void close() {
    pool.close();
  }
}
