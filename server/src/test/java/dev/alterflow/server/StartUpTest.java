package dev.alterflow.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.TemporalServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that cannot start says why in one line. */
class StartUpTest {
  private static final String WRONG_PASSWORD = "not-the-s3cret";

  @TempDir Path folder;

  private record Exit(int status, String output) {}

  @Test
  void checkConnectsToNothing() throws Exception {
    Exit exit = run("check", configuration(ServerProcess.freePort(), nowhere()));

    assertThat(exit.status()).isZero();
    assertThat(exit.output()).hasLineCount(1).contains("is a valid configuration");
  }

  @Test
  void unsetVariable() throws Exception {
    assertFails(
        configuration(ServerProcess.freePort(), "${ALTERFLOW_TEST_UNSET}"), "ALTERFLOW_TEST_UNSET");
  }

  @Test
  void wrongPassword() throws Exception {
    MySqlServer mysql = MySqlServer.shared();

    assertFails(
        configuration(ServerProcess.freePort(), mysql.login().url() + mysql.newDatabase()),
        "Access denied");
  }

  @Test
  void unreachableMetadataServer() throws Exception {
    String url = nowhere();

    assertFails(
        configuration(ServerProcess.freePort(), url + "?password=" + WRONG_PASSWORD),
        url.substring("jdbc:mysql://".length()));
  }

  @Test
  void portTaken() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertFails(
          configuration(taken.getLocalPort(), nowhere()),
          "Cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
  }

  @Test
  void keyStoreThatCannotBeRead() throws Exception {
    MySqlServer mysql = MySqlServer.shared();
    Path keyStore = Files.writeString(folder.resolve("node.p12"), "not a key store");
    String configuration =
        configuration(ServerProcess.freePort(), mysql.login().url() + mysql.newDatabase())
            .replace(WRONG_PASSWORD, mysql.login().password())
            .replace("user: alterflow", "user: " + mysql.login().user())
            .replaceFirst(
                "type: http", "type: https, keyStorePassword: x, keyStorePath: " + keyStore);

    Exit exit = run("server", configuration);

    assertThat(exit.output().lines()).last().asString().startsWith("alterflow: Cannot start");
    assertThat(exit.output()).doesNotContain("\tat ");
    assertThat(exit.status()).isEqualTo(1);
  }

  private void assertFails(String configuration, String reason) throws Exception {
    Exit exit = run("server", configuration);

    assertThat(exit.output())
        .hasLineCount(1)
        .startsWith("alterflow: ")
        .contains(reason)
        .doesNotContain(WRONG_PASSWORD, "Exception");
    assertThat(exit.status()).isEqualTo(1);
  }

  private static String nowhere() {
    return "jdbc:mysql://127.0.0.1:" + ServerProcess.freePort() + "/alterflow";
  }

  private static String configuration(int port, String url) {
    return """
    server:
      applicationConnectors: [{type: http, bindHost: 127.0.0.1, port: %d}]
      adminConnectors: [{type: http, bindHost: 127.0.0.1, port: 0}]
    temporal: {address: "%s"}
    metadata: &login {url: "%s", user: alterflow, password: %s}
    targets: {main: *login}
    """
        .formatted(port, TemporalServer.shared().address(), url, WRONG_PASSWORD);
  }

  private Exit run(String command, String configuration) throws Exception {
    Path file = Files.writeString(folder.resolve("node.yml"), configuration);
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(NodeProcess.command(command, file.toString()))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ended").isTrue();
      return new Exit(process.exitValue(), Files.readString(output));
    } finally {
      process.destroyForcibly();
    }
  }
}
