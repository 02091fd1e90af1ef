package dev.alterflow.server.gateway;

import static dev.alterflow.server.gateway.TestGateway.PASSWORD;
import static dev.alterflow.server.gateway.TestGateway.assertError;
import static dev.alterflow.server.gateway.TestGateway.connect;
import static dev.alterflow.server.gateway.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.testing.Stack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signing in, on a server of its own, whose cache of passwords the tests empty. */
class SignInTest {
  private static final MySqlServer MYSQL = MySqlServer.start("--loose-mysql-native-password=ON");
  private static final String PLAIN = "?sslMode=DISABLED&allowPublicKeyRetrieval=true";
  private static final String TLS = "?sslMode=REQUIRED";
  private static final Set<String> LISTED = Set.of("ann", "old", "sha", "bob@10.%");

  /** MySQL 9 has no mysql_native_password. */
  private static final String OLD_PLUGIN =
      MYSQL.version() < 90000 ? "mysql_native_password" : "caching_sha2_password";

  @BeforeAll
  static void createAccounts() {
    for (String account :
        List.of(
            "ann",
            "eve",
            "bob",
            "old IDENTIFIED WITH " + OLD_PLUGIN,
            "sha IDENTIFIED WITH sha256_password")) {
      asRoot(
          "CREATE USER "
              + account
              + (account.contains(" ") ? "" : " IDENTIFIED")
              + " BY '"
              + PASSWORD
              + "'");
    }
  }

  @AfterAll
  static void stop() {
    MYSQL.close();
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void signsInWithAndWithoutTlsOnEitherLeg(boolean clientTls, boolean targetTls)
      throws SQLException {
    String path = clientTls ? TLS : PLAIN;
    try (Gateway gateway = serve(targetTls ? TLS : PLAIN, 10, Stack.TIMEOUT)) {
      asRoot("FLUSH PRIVILEGES");
      assertError(
          1045,
          () ->
              DriverManager.getConnection(
                  "jdbc:mysql://127.0.0.1:" + gateway.port() + "/" + path, "ann", "wrong"));
      // The first finds the cache cold, the second warm, and the third has to switch its plugin.
      for (String user : List.of("ann", "ann", "old")) {
        try (Connection client = connect(gateway.port(), user, path)) {
          assertThat(
                  rows(
                      client,
                      "SELECT CURRENT_USER(), variable_value <> '' FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'"))
              .containsExactly(user + "@% " + (targetTls ? 1 : 0));
          if (user.equals("old")) {
            asRoot("FLUSH PRIVILEGES");
          }
          client.unwrap(JdbcConnection.class).changeUser("ann", PASSWORD);
          assertThat(rows(client, "SELECT CURRENT_USER()")).containsExactly("ann@%");
        }
      }
    }
  }

  @Test
  void admitsOnlyListedAccounts() throws SQLException {
    try (Gateway gateway = serve("", 10, Stack.TIMEOUT)) {
      for (String user : List.of("eve", "bob", "sha")) {
        assertThat(assertError(1045, () -> connect(gateway.port(), user, "")).getMessage())
            .contains("gateway");
        try (Connection client = connect(gateway.port(), "ann", "")) {
          assertError(1045, () -> client.unwrap(JdbcConnection.class).changeUser(user, PASSWORD));
          assertThat(client.isValid(0)).isFalse();
        }
      }
    }
  }

  @Test
  void sendsNoPasswordWhereTheTargetsUrlForbidsIt() {
    asRoot("FLUSH PRIVILEGES");
    try (Gateway noKey = serve("?sslMode=DISABLED", 10, Stack.TIMEOUT);
        Gateway verifying = serve("?sslMode=VERIFY_IDENTITY", 10, Stack.TIMEOUT)) {
      assertThat(assertError(1045, () -> connect(noKey.port(), "ann", TLS)).getMessage())
          .contains("allowPublicKeyRetrieval");
      assertError(1158, () -> connect(verifying.port(), "ann", TLS));
    }
  }

  @Test
  void limitsConnections() throws SQLException {
    try (Gateway gateway = serve("", 1, Stack.TIMEOUT);
        Connection only = connect(gateway.port(), "ann", "")) {
      assertError(1040, () -> connect(gateway.port(), "ann", ""));
      assertThat(only.isValid(0)).isTrue();
    }
  }

  @Test
  void hangsUpOnAPeerThatIsSilentOrSendsTooMuch() throws IOException {
    try (Gateway hasty = serve("", 10, Duration.ofSeconds(1));
        Gateway patient = serve("", 10, Stack.TIMEOUT);
        Socket silent = new Socket(InetAddress.getLoopbackAddress(), hasty.port());
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), patient.port());
        Leg greedy = new Leg(socket)) {
      greedy.packets().next();
      greedy.packets().skip();
      // The start of a packet of 1 MiB.
      socket.getOutputStream().write(Arrays.copyOf(new byte[] {0, 0, 16, 1}, 100));
      greedy.packets().next();
      assertThat(ErrorPacket.parse(greedy.packets().read(1000)).getErrorCode()).isEqualTo(1043);

      silent.setSoTimeout((int) Stack.TIMEOUT.toMillis());
      assertThat(silent.getInputStream().readAllBytes()).hasSizeLessThan(200);
    }
  }

  private static Gateway serve(String parameters, int maxConnections, Duration signInTimeout) {
    Login login = MYSQL.login();
    return TestGateway.serve(
        new Login(login.url() + parameters, login.user(), login.password()),
        LISTED,
        maxConnections,
        signInTimeout);
  }

  private static void asRoot(String sql) {
    try (TargetSession root = MYSQL.root()) {
      root.execute(sql);
    }
  }
}
