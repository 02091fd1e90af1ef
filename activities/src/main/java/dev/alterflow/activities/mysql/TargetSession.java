package dev.alterflow.activities.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a target, for one thread at a time. It starts with the settings that {@link
 * Connections} pins, whatever the server's defaults are, and it never reconnects. Every method
 * throws {@link MySqlException}.
 */
public final class TargetSession implements AutoCloseable {
  /** How long an answer may take before the server counts as gone. */
  public static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** A fenced session may sit idle for days while a copy is throttled. */
  public static final int IDLE_SECONDS = 604_800;

  private final Connection connection;

  /** Runs the statements: the pool would take "ALGORITHM is not supported" for a broken link. */
  private final JdbcConnection driver;

  private final Runnable discard;
  private final boolean pooled;
  private boolean changed;
  private Duration timeout = TIMEOUT;

  TargetSession(Connection connection, boolean pooled, Runnable discard) throws SQLException {
    this.connection = connection;
    this.driver = connection.unwrap(JdbcConnection.class);
    this.pooled = pooled;
    this.discard = discard;
  }

  /** Opens a connection outside any pool; closing it ends all that it holds. */
  public static TargetSession open(Login login) {
    return open(login, login.driverProperties());
  }

  /** Opens a connection outside any pool, with these settings for the driver. */
  public static TargetSession open(Login login, Properties properties) {
    try {
      return new TargetSession(
          new Connections(login, properties, Connections.SetUp.NONE).getConnection(),
          false,
          () -> {});
    } catch (SQLException e) {
      throw MySqlException.whileConnecting(e);
    }
  }

  /** The id that KILL takes. */
  public long id() {
    return driver.getId();
  }

  /** Runs a statement and returns the rows that it matched. Without arguments, ? is plain text. */
  public long execute(String sql, @Nullable Object... arguments) {
    return run(sql, arguments, statement -> Math.max(0, statement.getLargeUpdateCount()));
  }

  /** Returns the whole result, which must therefore be bounded. */
  public List<Row> query(String sql, @Nullable Object... arguments) {
    return run(sql, arguments, Row::readAll);
  }

  public Optional<Row> first(String sql, @Nullable Object... arguments) {
    return query(sql, arguments).stream().findFirst();
  }

  /** Like {@link #query}, but returns nothing if the account lacks a privilege for it. */
  public Optional<List<Row>> queryIfPermitted(String sql, @Nullable Object... arguments) {
    try {
      return Optional.of(query(sql, arguments));
    } catch (MySqlException e) {
      if (e.isAccessDenied()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Like {@link #query}, for one that may take a minute on a large server. */
  public List<Row> querySlowly(String sql, @Nullable Object... arguments) {
    Duration before = timeout;
    setTimeout(before.isZero() ? before : Duration.ofMinutes(2));
    try {
      return query(sql, arguments);
    } finally {
      if (!isClosed()) {
        setTimeout(before);
      }
    }
  }

  /** Runs a query that always gives a row. */
  public Row one(String sql, @Nullable Object... arguments) {
    return first(sql, arguments).orElseThrow();
  }

  /**
   * Says that the session is about to be changed, and must be reset before the pool lends it again.
   */
  public void markChanged() {
    changed = true;
  }

  /** Puts the settings back to what they were at the start. Its locks stay. */
  public void pin() {
    execute(Connections.PIN);
  }

  /**
   * Runs a statement that changes the session, which is then reset before the pool lends it again.
   */
  public void change(String sql) {
    changed = true;
    execute(sql);
  }

  /** Runs a user's statement with the settings and the default database that it was written for. */
  public void executeAs(SessionSettings settings, @Nullable String database, String sql) {
    runAs(settings, database, sql, this::execute);
  }

  /** Like {@link #executeAs}, and returns the whole result, which must therefore be bounded. */
  public List<Row> queryAs(SessionSettings settings, @Nullable String database, String sql) {
    return runAs(settings, database, sql, this::query);
  }

  /** Runs any statement and reads its result to the end, holding one row at a time. */
  public void executeAndDiscard(String sql) {
    try (java.sql.Statement statement = driver.createStatement()) {
      statement.setEscapeProcessing(false);
      // This is how the driver is told to stream.
      statement.setFetchSize(Integer.MIN_VALUE);
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          // An error can come in place of any row, and closing the result would hide it.
        }
      }
    } catch (SQLException e) {
      throw new MySqlException(e);
    }
  }

  /** Like {@link #executeAs}, for a caller that sends the text itself, perhaps in parts. */
  public <T> T runAs(
      SessionSettings settings, @Nullable String database, String sql, Function<String, T> run) {
    if (database != null) {
      execute("USE " + Quote.identifier(database));
    }
    return SettingsOverride.run(this, settings, sql, run);
  }

  /** Sends several statements as one packet. Each character of the text is sent as one byte. */
  void executePacket(String bytes) {
    changed = true;
    NativeSession protocol = (NativeSession) driver.getSession();
    RuntimeProperty<String> encoding =
        driver.getPropertySet().getStringProperty(PropertyKey.characterEncoding);
    String usual = encoding.getValue();
    try {
      protocol.enableMultiQueries();
      try {
        encoding.setValue("ISO-8859-1");
        execute(bytes);
      } finally {
        encoding.setValue(usual);
        if (!protocol.isClosed()) {
          protocol.disableMultiQueries();
        }
      }
    } catch (CJException e) {
      abort();
      throw MySqlException.whileConnecting(SQLExceptionsMapping.translateException(e));
    }
  }

  /** Sets how long an answer may take; zero is for ever, and then someone else must watch. */
  public void setTimeout(Duration limit) {
    try {
      connection.setNetworkTimeout(Runnable::run, (int) limit.toMillis());
      timeout = limit;
    } catch (SQLException e) {
      throw new MySqlException(e);
    }
  }

  /** Returns the socket, inside TLS, for a command that the driver lacks. Only abort may follow. */
  public Socket socket() throws IOException {
    return ((NativeSession) driver.getSession())
        .getProtocol()
        .getSocketConnection()
        .getMysqlSocket();
  }

  /** Cuts the connection. Safe from any thread. */
  public void abort() {
    try {
      driver.abort(Runnable::run);
    } catch (SQLException e) {
      throw new MySqlException(e);
    }
  }

  /**
   * Ends the session's transaction and locks. Never fails: a connection that cannot be reset is
   * discarded.
   */
  @Override
  public void close() {
    try { // The pool closes what it evicts, and fails if that is closed again.
      if (pooled && !reset()) {
        discard.run();
      } else {
        connection.close();
      }
    } catch (SQLException e) {
      discard.run();
    }
  }

  private boolean reset() throws SQLException {
    try {
      if (changed) {
        execute("ROLLBACK");
        execute("UNLOCK TABLES");
        execute(Connections.PIN + ", @released = RELEASE_ALL_LOCKS()");
      }
      return !driver.isClosed();
    } catch (MySqlException e) {
      return false;
    }
  }

  /**
   * Sets variables back after a statement, or else cuts the connection. It throws nothing, or the
   * caller would think that its statement, which took effect, had failed.
   */
  void restore(String assignments) {
    try {
      execute("SET " + assignments);
    } catch (MySqlException e) {
      abort();
    }
  }

  boolean isClosed() {
    return driver.getSession().isClosed();
  }

  private <T> T run(String sql, @Nullable Object[] arguments, Reading<T> reading) {
    try {
      if (arguments.length == 0) {
        try (java.sql.Statement statement = driver.createStatement()) {
          statement.setEscapeProcessing(false);
          statement.execute(sql);
          return reading.read(statement);
        }
      }
      try (PreparedStatement statement = driver.prepareStatement(sql)) {
        for (int i = 0; i < arguments.length; i++) {
          statement.setObject(i + 1, arguments[i]);
        }
        statement.execute();
        return reading.read(statement);
      }
    } catch (SQLException e) {
      throw new MySqlException(e);
    }
  }

  private interface Reading<T> {
    T read(java.sql.Statement statement) throws SQLException;
  }
}
