package dev.alterflow.server.http;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.TemporalServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** A node started as a user starts one: from a YAML file, with secrets in the environment. */
final class ApiNode implements AutoCloseable {
  static final String PASSWORD = "p\"a'ss: #w\\ord ${X}";
  static final String API_KEY = "temporal-key-0123456789";
  static final String ADMIN = token(Role.ADMIN);

  private static final Supplier<ApiNode> SHARED =
      Suppliers.memoize(() -> new ApiNode(MySqlServer.start(), true));

  final MySqlServer mysql;
  final String namespace = TemporalServer.shared().newNamespace();
  final ServerProcess process;
  private final int port = ServerProcess.freePort();
  private final int adminPort = ServerProcess.freePort();

  private ApiNode(MySqlServer mysql, boolean tokens) {
    this.mysql = mysql;
    try (TargetSession root = mysql.root()) {
      root.execute("CREATE DATABASE alterflow");
      root.execute("RENAME USER " + mysql.login().user() + " TO node");
      root.execute("ALTER USER node IDENTIFIED BY ?", PASSWORD);
    }
    Scratch folder = Scratch.create("node");
    Path file = folder.resolve("node.yml");
    try {
      Files.writeString(file, configuration() + (tokens ? otherTargetAndTokens() : ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> command = new ArrayList<>(List.of("env", "PW=" + PASSWORD));
    command.addAll(NodeProcess.command("server", file.toString()));
    process = new ServerProcess(folder, command);
    process.start(() -> process.log().contains("Listening on"));
  }

  /** Has the targets main and other, and for each role a token and one limited to other. */
  static ApiNode shared() {
    return SHARED.get();
  }

  /** Has the one target main, on a MySQL server of its own. */
  static ApiNode startWithoutTokens() {
    return new ApiNode(MySqlServer.start(), false);
  }

  static String token(Role role) {
    return role.wireName() + "-0123456789abcdef";
  }

  static String tokenForOther(Role role) {
    return "other-" + token(role);
  }

  Calls anonymous() {
    return Calls.to(port);
  }

  Calls admin() {
    return anonymous().as(ADMIN);
  }

  Calls adminPort() {
    return Calls.to(adminPort);
  }

  private String configuration() {
    return """
    server:
      maxThreads: 32
      applicationConnectors: [{type: http, bindHost: 127.0.0.1, port: %d}]
      adminConnectors: [{type: http, bindHost: 127.0.0.1, port: %d}]
    temporal: {address: "%s", namespace: %s, apiKey: %s, tls: false}
    metadata: {url: "%salterflow", user: node, password: "${PW}"}
    targets:
      main: &main {url: "%6$s", user: node, password: "${PW}"}
    """
        .formatted(
            port,
            adminPort,
            TemporalServer.shared().address(),
            namespace,
            API_KEY,
            mysql.login().url());
  }

  private static String otherTargetAndTokens() {
    return Arrays.stream(Role.values())
        .map(
            role ->
                """
                  - {name: %1$s, role: %1$s, token: %2$s}
                  - {name: other-%1$s, role: %1$s, token: %3$s, targets: [other]}
                """
                    .formatted(role.wireName(), token(role), tokenForOther(role)))
        .collect(joining("", "  other: *main\ntokens:\n", ""));
  }

  @Override
  public void close() {
    process.close();
    mysql.close();
  }
}
