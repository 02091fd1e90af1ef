package dev.alterflow.server.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.uber.m3.tally.NoopScope;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Submission;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.node.NodeSettings;
import dev.alterflow.server.testing.TemporalServer;
import io.dropwizard.jersey.validation.Validators;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MySQL takes only TLS from the node's account, and Temporal is behind mutual TLS. */
class TlsTest {
  @TempDir static Path folder;
  private static MySqlServer mysql;
  private static SelfSigned server;
  private static SelfSigned client;
  private static TlsProxy temporal;

  @BeforeAll
  static void start() throws Exception {
    mysql = MySqlServer.start();
    try (TargetSession root = mysql.root()) {
      root.execute("ALTER USER " + mysql.login().user() + " REQUIRE SSL");
      root.execute("CREATE DATABASE alterflow");
    }
    server = SelfSigned.create(folder, "temporal.test");
    client = SelfSigned.create(folder, "node.test");
    temporal = new TlsProxy(TemporalServer.shared(), server, client);
  }

  @AfterAll
  static void stop() throws IOException {
    temporal.close();
    mysql.close();
  }

  @Test
  void copiesRunWithEveryConnectionEncrypted() throws Exception {
    try (TargetSession root = mysql.root()) {
      Path authority = Path.of(root.one("SELECT @@datadir").text(0), "ca.pem");
      Map<String, String> targets =
          Map.of("required", "sslMode=REQUIRED", "verified", verifying(authority));
      try (Node node = startNode("temporal.test", targets)) {
        for (String target : targets.keySet()) {
          String database = mysql.newDatabase();
          root.execute("USE " + database);
          root.execute("CREATE TABLE t (n INT PRIMARY KEY) SELECT n FROM util.seq WHERE n <= 100");
          JobOptions copy = JobOptions.builder().strategy(Strategy.COPY).build();
          Submission change = new Submission(target, database, "ALTER TABLE t ADD m INT", copy);

          long id = node.jobs().submit(change, null, "test").jobs().get(0).id();

          assertThat(node.jobs().await(id, Duration.ofMinutes(2)))
              .extracting(Job::state, Job::method, Job::error)
              .containsExactly(JobState.DONE, "copy", null);
          assertThat(root.one("SELECT COUNT(*) FROM t WHERE m IS NULL").text(0)).isEqualTo("100");
        }
      }
    }
  }

  @Test
  void serversThatCannotProveThemselvesAreRefused() throws Exception {
    Map<String, String> targets =
        Map.of("plain", "sslMode=DISABLED", "stranger", verifying(server.certificateFile()));

    try (Node node = startNode("other.test", targets)) {
      assertThat(node.healthChecks().get("metadata").get()).isEmpty();
      for (String name : List.of("temporal", "target-plain", "target-stranger")) {
        assertThat(node.healthChecks().get(name).get().orElse(""))
            .as(name)
            .isNotEmpty()
            .doesNotContain(SelfSigned.PASSWORD);
      }
    }
  }

  private static String verifying(Path authority) throws Exception {
    Path store = Files.createTempFile(folder, "trust", ".p12");
    try (OutputStream file = Files.newOutputStream(store)) {
      SelfSigned.trusting(authority).store(file, SelfSigned.PASSWORD.toCharArray());
    }
    return "sslMode=VERIFY_CA&trustCertificateKeyStoreUrl=file:%s&trustCertificateKeyStorePassword=%s"
        .formatted(store, SelfSigned.PASSWORD);
  }

  private static Node startNode(String serverName, Map<String, String> targets) throws IOException {
    Login login = mysql.login();
    String text =
        """
        temporal:
          address: "%s"
          namespace: %s
          tls: {caFile: "%s", certFile: "%s", keyFile: "%s", serverName: %s}
        metadata: &login {url: "%salterflow?sslMode=REQUIRED", user: %s, password: %s}
        targets:
        """
                .formatted(
                    temporal.address(),
                    TemporalServer.shared().newNamespace(),
                    server.certificateFile(),
                    client.certificateFile(),
                    client.keyFile(),
                    serverName,
                    login.url(),
                    login.user(),
                    login.password())
            + targets.entrySet().stream()
                .map(
                    target ->
                        "  %s: {<<: *login, url: '%s?%s'}\n"
                            .formatted(target.getKey(), login.url(), target.getValue()))
                .collect(joining());
    NodeSettings settings =
        new ConfigurationFile(Validators.newValidator(), Map.of())
            .read(Files.writeString(folder.resolve("node.yml"), text))
            .nodeSettings();
    return Node.start(settings, Timings.NONE, FaultPoints.NONE, new NoopScope());
  }
}
