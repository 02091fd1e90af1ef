package dev.alterflow.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Lists;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.server.testing.Stack;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A gateway to the shared stack, with a new database and an account that may do all in it. */
final class TestGateway implements AutoCloseable {
  static final String PASSWORD = "gateway-secret";

  final Stack stack = Stack.shared();
  final String database = stack.mysql().newDatabase();
  final String user = database + "_owner";

  /** Listed too, and may only read. */
  final String reader = database + "_reader";

  private final Gateway gateway;

  TestGateway() {
    asRoot(
        "CREATE USER " + user + " IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT ALL ON " + database + ".* TO " + user,
        "GRANT SELECT ON util.* TO " + user,
        "CREATE USER " + reader + " IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT SELECT ON " + database + ".* TO " + reader);
    gateway = another();
  }

  /** Starts a gateway, as another node would. The caller closes it. */
  Gateway another() {
    return serve(stack.mysql().login(), Set.of(user, reader), 20, Stack.TIMEOUT);
  }

  static Gateway serve(
      Login target, Set<String> users, int maxConnections, Duration signInTimeout) {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    Gateway started =
        new Gateway(
            new GatewaySettings(
                Stack.TARGET, target, anyPort, users, null, false, maxConnections, signInTimeout));
    started.serve(Stack.shared().jobs(), Stack.shared().node().clientRights());
    return started;
  }

  int port() {
    return gateway.port();
  }

  Connection connect(String parameters) throws SQLException {
    return connect(port(), user, database + "?" + parameters);
  }

  static Connection connect(int port, String user, String path) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", PASSWORD);
    // A client waits for its job without end, and a test that fails must not.
    properties.setProperty("socketTimeout", Long.toString(Stack.TIMEOUT.toMillis()));
    return DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port + "/" + path, properties);
  }

  /** The jobs in this database, oldest first. */
  List<Job> jobs() {
    JobFilter filter = new JobFilter(Stack.TARGET, database, null, null, null, null, 1000);
    return Lists.reverse(stack.jobs().list(filter, Set.of(Stack.TARGET)));
  }

  List<String> jobTypes() {
    return jobs().stream().map(Job::type).toList();
  }

  /** Runs statements in the database, past the gateway. */
  void asRoot(String... statements) {
    try (TargetSession root = stack.mysql().root()) {
      root.execute("USE " + database);
      for (String sql : statements) {
        root.execute(sql);
      }
    }
  }

  static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Returns each row with its values joined by spaces. */
  static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // The driver's executeQuery refuses a verb that it does not know, such as ADMIN.
      statement.execute(sql);
      return rows(statement.getResultSet());
    }
  }

  static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        values.add(String.valueOf(result.getString(column)));
      }
      rows.add(String.join(" ", values));
    }
    return rows;
  }

  static SQLException assertError(int errno, ThrowingCallable call) {
    SQLException error = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) error).as("error %d", errno).isNotNull();
    assertThat(error.getErrorCode()).as("the number of: %s", error).isEqualTo(errno);
    return error;
  }

  @Override
  public void close() {
    gateway.close();
    asRoot("DROP USER " + user + ", " + reader);
  }
}
