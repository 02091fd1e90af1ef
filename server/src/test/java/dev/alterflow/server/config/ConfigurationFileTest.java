package dev.alterflow.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.node.NodeSettings;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.jersey.validation.Validators;
import io.dropwizard.logging.common.BootstrapLogging;
import jakarta.validation.Validator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("unit")
class ConfigurationFileTest {
  static {
    BootstrapLogging.bootstrap();
  }

  private static final Validator VALIDATOR = Validators.newValidator();
  private static final String METADATA = "metadata: {url: 'jdbc:mysql://meta/jobs', user: m}\n";
  private static final String TARGETS = "targets: {main: {url: 'jdbc:mysql://db/', user: t}}\n";
  private static final String LEAST = METADATA + TARGETS;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"'', true", "'hideKeptTables: false,', false"})
  void targetWithAGatewayHidesKeptTablesUnlessToldNotTo(String setting, boolean hides) {
    String target =
        "targets: {main: {url: 'jdbc:mysql://db/', user: t, %s gateway: {port: 3307, users: [m]}}}";

    assertThat(read(METADATA + target.formatted(setting)).nodeSettings().targets())
        .extracting(TargetSettings::hideKeptTables)
        .containsExactly(hides);
  }

  @Test
  void everySettingHasItsDefault() {
    AlterflowConfiguration configuration = read(LEAST);

    assertThat(configuration.nodeSettings())
        .isEqualTo(
            new NodeSettings(
                new NodeSettings.Temporal("127.0.0.1:7233", "default", null, null, null, null),
                new Login("jdbc:mysql://meta/jobs", "m", ""),
                List.of(
                    new TargetSettings(
                        "main",
                        new Login("jdbc:mysql://db/", "t", ""),
                        Map.of(),
                        2,
                        new TargetSettings.Limits(Duration.ofSeconds(5), 50, 1_000_000),
                        Duration.ofHours(24),
                        false,
                        JobOptions.NONE)),
                16,
                4,
                List.of()));
    assertThat(configuration.accessTokens().authenticate(null))
        .isEqualTo(new Caller("local", Role.ADMIN, null, Set.of("main")));
    assertThat(configuration.listeners())
        .isEqualTo(new Listeners(List.of(loopback(8080)), List.of(loopback(8081))));
    assertThat(
            ((DefaultServerFactory) configuration.getServerFactory())
                .getRequestLogFactory()
                .isEnabled())
        .isFalse();
  }

  @Test
  void everySettingIsRead() {
    AlterflowConfiguration configuration =
        read(
            """
            temporal: {address: "temporal:7000", namespace: ddl, uiUrl: "https://ui/", apiKey: k,
                       tls: false}
            metadata: {url: "jdbc:mysql://meta/jobs", user: m, password: mp}
            targets:
              main:
                url: "jdbc:mysql://db/"
                user: t
                password: tp
                replicas:
                  - {name: one, url: "jdbc:mysql://one/"}
                  - {name: two, url: "jdbc:mysql://two/", user: r, password: rp}
                maxReorgJobs: 3
                throttle: {maxReplicaLag: 500ms, maxThreadsRunning: 0, maxHistoryLength: 7}
                retention: 2d
                defaults: {threads: 2, cutOver: manual}
            workers: {general: 0, reorg: 9}
            tokens:
              - {name: deploy, role: operator, token: abc, targets: [main]}
              - {name: watch, role: viewer, token: def}
            """);

    assertThat(configuration.nodeSettings())
        .isEqualTo(
            new NodeSettings(
                new NodeSettings.Temporal("temporal:7000", "ddl", "https://ui", null, null, "k"),
                new Login("jdbc:mysql://meta/jobs", "m", "mp"),
                List.of(
                    new TargetSettings(
                        "main",
                        new Login("jdbc:mysql://db/", "t", "tp"),
                        Map.of(
                            "one", new Login("jdbc:mysql://one/", "t", "tp"),
                            "two", new Login("jdbc:mysql://two/", "r", "rp")),
                        3,
                        new TargetSettings.Limits(Duration.ofMillis(500), 0, 7),
                        Duration.ofDays(2),
                        false,
                        JobOptions.builder().threads(2).cutOver(CutOverMode.MANUAL).build())),
                0,
                9,
                List.of()));
    assertThat(configuration.accessTokens().authenticate("bearer abc"))
        .isEqualTo(new Caller("deploy", Role.OPERATOR, Set.of("main"), Set.of("main")));
    assertThat(configuration.accessTokens().authenticate("Bearer def"))
        .isEqualTo(new Caller("watch", Role.VIEWER, null, Set.of("main")));
  }

  @Test
  void readsFilesAsEditorsAndProgramsSaveThem() {
    NodeSettings expected = read(LEAST).nodeSettings();
    String json =
        """
        {
        \t"metadata": {"url": "jdbc:mysql://meta/jobs", "user": "m"},
        \t"targets": {"main": {"url": "jdbc:mysql://db/", "user": "t"}}
        }
        """;

    for (String text : List.of(LEAST, json)) {
      assertThat(read(text).nodeSettings()).isEqualTo(expected);
      assertThat(read("\ufeff" + text.replace("\n", "\r\n")).nodeSettings()).isEqualTo(expected);
    }
  }

  @Test
  void followsAnchorsAndKeepsValuesAsWritten() {
    String text =
        """
        metadata: {url: "jdbc:mysql://meta/jobs", user: m, password: &pw 007}
        targets:
          one: &usual {url: "jdbc:mysql://one/", user: t, password: *pw}
          two: {<<: *usual, url: "jdbc:mysql://two/"}
        """;

    assertThat(read(text).nodeSettings().targets())
        .extracting(target -> target.login().password())
        .containsExactly("007", "007");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\"b'c\\d", "x: y # z\n- {", "${OTHER} $1 $${", "007", " é😀 ", ""})
  void passwordFromTheEnvironmentMayHoldAnything(String password) {
    String text =
        """
        # ${UNSET} in a comment is no reference.
        metadata:
          url: jdbc:mysql://meta/jobs
          user: m
          password: ${PW}
        """;

    assertThat(read(text + TARGETS, Map.of("PW", password)).nodeSettings().metadata().password())
        .isEqualTo(password);
  }

  @Test
  void variablesFillNumbersAndMayHaveDefaults() {
    String text =
        """
        temporal: {namespace: "${UNSET:-ddl}-$${literal}", tls: "${TLS}"}
        workers: {reorg: "${REORG}"}
        """;

    NodeSettings settings = read(LEAST + text, Map.of("REORG", "7", "TLS", "true")).nodeSettings();

    assertThat(settings.temporal().namespace()).isEqualTo("ddl-${literal}");
    assertThat(settings.temporal().tls()).isNotNull();
    assertThat(settings.reorgWorkers()).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tls: true", "tls: {}", "tls: {serverName: temporal}", "apiKey: key"})
  void turnsTlsOn(String setting) {
    assertThat(read(LEAST + "temporal: {" + setting + "}").nodeSettings().temporal().tls())
        .isNotNull();
  }

  @Test
  void readsWebhooksAndHidesTheirSecrets() {
    String text = "webhooks: [{url: '${URL}', secret: s3cret}, {url: 'http://b/', events: [done]}]";

    NodeSettings settings = read(LEAST + text, Map.of("URL", "https://a/s3cret")).nodeSettings();

    assertThat(settings.webhooks())
        .containsExactly(
            new Webhook(
                "webhooks[0]",
                URI.create("https://a/s3cret"),
                "s3cret",
                Set.of("ready", "paused", "failed", "done")),
            new Webhook("webhooks[1]", URI.create("http://b/"), null, Set.of("done")));
    assertThat(settings.toString()).doesNotContain("s3cret");
  }

  @Test
  void adminPortStaysOnLoopbackWhenOnlyTheApiIsOpened() {
    String text =
        """
        server: {applicationConnectors: [{type: http, port: 80}]}
        tokens: [{name: a, role: admin, token: abc}]
        """;

    assertThat(read(LEAST + text).listeners().admin()).containsExactly(loopback(8081));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tokenz: []                                  | 'tokenz' is unknown. Known here are:
          server: {prot: 1}                           | 'server.prot' is unknown
          server: {maxThreads: 0}                     | 'server.maxThreads' must be
          server: 5                                   | 'server' must be an object
          server: {adminConnectors: [{port: 1}]}      | 'server.adminConnectors[0]' lacks a known 'type'
          server: {adminConnectors: [{type: http}]}   | without tokens a node serves loopback only
          server: {applicationConnectors: [{type: http, bindHost: 0.0.0.0}]} | would listen on 0.0.0.0:8080
          server: {type: simple, connector: {type: http}} | loopback only
          workers: {reorg: -1}                        | 'workers.reorg' must be from 0 to 1000, not -1
          workers: {reorg: 1.5}                       | 'workers.reorg' must be a whole number
          workers: {reorg: 1, reorg: 2}               | Duplicate field 'reorg' at line 3
          temporal: {address: "http://s3cret@x:1"}    | 'temporal.address' must be HOST:PORT
          temporal: {uiUrl: "javascript:1"}           | 'temporal.uiUrl' must be a URL
          temporal: {tls: maybe}                      | It must be true, false or an object
          temporal: {tls: {caFile: /no/such}}         | 'temporal.tls.caFile' names no readable file
          temporal: {tls: {keyFile: pom.xml}}         | 'temporal.tls.certFile' is missing
          temporal: {tls: {caFile: pom.xml}}          | 'temporal.tls.caFile' holds no PEM certificate
          temporal: {apiKey: "${UNSET}"}              | 'temporal.apiKey' needs the environment variable UNSET
          temporal: {apiKey: "s3cret}                 | The syntax is broken at line 3
          temporal: s3cret                            | 'temporal' must be an object
                    webhooks: [{secret: s3cret}]                | 'webhooks[0].url' is missing
          webhooks: [{url: "ftp://h/s3cret"}]         | 'webhooks[0].url' must be an http or https URL
          webhooks: [{url: "http://h/s3cret x"}]      | 'webhooks[0].url' must be an http or https URL
          webhooks: [{url: "http://h:99999/s3cret"}]  | 'webhooks[0].url' must be an http or https URL
          webhooks: [{url: "http://u:s3cret@h/"}]     | must not hold a user or a password
          webhooks: [{url: "http://h/", secret: ""}]  | 'webhooks[0].secret' is empty
          webhooks: [{url: "http://h/", events: [run]}] | 'webhooks[0].events' must list some of ready, paused
          webhooks: [{url: "http://h/s3cret"}, {url: "http://h/s3cret"}] | 'webhooks[1].url' is the same as an earlier
          tokens: [s3cret]                               | 'tokens[0]' must be an object
          tokens: [{name: a, token: s3cret}]          | 'tokens[0].role' is missing
          tokens: [{name: a, role: root, token: s3cret}]   | 'tokens[0].role' must be one of viewer, operator, admin
          tokens: [{name: a, role: admin, token: !s3cret }] | starts with '!' needs quotes
          tokens: [{name: a, role: admin, token: ""}]      | 'tokens[0].token' must be 1 to 1024
          tokens: [{name: a, role: admin, token: "s3cret\\n"}] | without white space
          tokens: [{name: a, role: admin, token: s3cret, targets: [mian]}] | must list some of main
          tokens: [{name: a, role: admin, token: s3cret, targets: []}]     | must list some of main
          tokens: [{name: a, role: admin, token: s3cret}, {name: b, role: viewer, token: s3cret}] | the same as an earlier token
          """)
  void refusesBadSettings(String setting, String message) {
    assertRefused(LEAST + setting, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pasword: s3cret                | 'targets.main.pasword' is unknown
          maxReorgJobs: 0                | 'targets.main.maxReorgJobs' must be from 1
          gateway: {users: [a]}          | 'targets.main.gateway.port' is missing
          gateway: {port: 1, users: []}  | 'targets.main.gateway.users' must name at least one
          gateway: {port: 1, users: [a], bindHost: 0.0.0.0} | beyond loopback a gateway requires TLS
          gateway: {port: 1, users: [a], tls: {certFile: pom.xml, keyFile: pom.xml}} | needs a PEM certificate
          gateway: {port: 1, users: [a], signInTimeout: 0s} | must be from 1 second
          retention: 24                  | 'targets.main.retention' must be a duration
          retention: soon                | 'targets.main.retention' must be a duration
          retention: 9999999d            | at most 3650 days
          defaults: {threads: 99}        | In 'targets.main.defaults': Option threads must be from 1
          defaults: {stratgy: copy}      | 'targets.main.defaults.stratgy' is unknown
          replicas: [{name: r}]          | 'targets.main.replicas[0].url' is missing
          replicas: [{name: r, url: "mysql://u:s3cret@h/"}] | must be a JDBC URL
          """)
  void refusesBadTargets(String setting, String message) {
    assertRefused(METADATA + TARGETS.replace("user: t", "user: t, " + setting), message);
  }

  @Test
  void refusesFilesThatLackTheEssentials() {
    assertRefused("", "It must hold settings");
    assertRefused(TARGETS, "'metadata' is missing");
    assertRefused(METADATA, "'targets' must name at least one");
    assertRefused(LEAST.replace("/jobs", "/?password=s3cret"), "'metadata.url' must name a schema");
    assertRefused(LEAST.replace("main", "a/b"), "'targets.a/b' must be a name");
    assertRefused(LEAST + "---\ntokens: []", "The syntax is broken at line 3");
    assertThatThrownBy(() -> new ConfigurationFile(VALIDATOR, Map.of()).read(folder.resolve("x")))
        .hasMessageEndingWith("x: There is no such file");
  }

  private void assertRefused(String text, String message) {
    assertThat(catchThrowableOfType(AlterflowException.class, () -> read(text)))
        .message()
        .startsWith("Cannot use " + folder)
        .contains(message)
        .doesNotContain("s3cret", "\n");
  }

  private AlterflowConfiguration read(String text) {
    return read(text, Map.of());
  }

  private AlterflowConfiguration read(String text, Map<String, String> environment) {
    try {
      Path file = Files.writeString(folder.resolve("node.yml"), text);
      return new ConfigurationFile(VALIDATOR, environment).read(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
