package dev.alterflow.server.testing;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Json;
import dev.alterflow.server.node.NodeSettings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A whole node, with its HTTP API, in a JVM of its own that can be killed and frozen. */
public final class NodeProcess implements AutoCloseable {
  public static final String ADMIN_TOKEN = "admin-" + "a1".repeat(16);
  public static final String OPERATOR_TOKEN = "operator-" + "b2".repeat(16);
  public static final String VIEWER_TOKEN = "viewer-" + "c3".repeat(16);

  private final int port = ServerProcess.freePort();
  private final int adminPort = ServerProcess.freePort();
  private final AlterflowClient client = new AlterflowClient(url(), ADMIN_TOKEN);
  private final ServerProcess process;

  private NodeProcess(NodeSettings settings, Map<String, Object> gateway) {
    Scratch folder = Scratch.create("node");
    Path configuration = folder.resolve("alterflow.yml");
    process = new ServerProcess(folder, command("server", configuration.toString()));
    try {
      // JSON is YAML too.
      Files.writeString(configuration, Json.write(configuration(settings, gateway)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    restart();
  }

  /** Returns once the API answers. Each of the three tokens is named after its role. */
  public static NodeProcess start(NodeSettings settings) {
    return new NodeProcess(settings, Map.of());
  }

  /** Starts a node whose target "main" has a gateway on that port, for that account. */
  static NodeProcess startWithGateway(NodeSettings settings, int port, String user) {
    return new NodeProcess(settings, Map.of("port", port, "users", List.of(user)));
  }

  /** The command that does what {@code java -jar alterflow.jar} does with those arguments. */
  public static List<String> command(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String jar = System.getProperty("alterflow.jar");
    if (jar != null) {
      // The benchmarks measure the node as it is deployed.
      return Stream.concat(
              Stream.of(java, "-Xmx512m", "-XX:+ExitOnOutOfMemoryError", "-jar", jar),
              Stream.of(arguments))
          .toList();
    }
    String classPath =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            // The browser's driver brings these, and Temporal's client would remark on them.
            .filter(entry -> !entry.contains("opentelemetry-sdk"))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(joining(File.pathSeparator));
    List<String> command = new ArrayList<>();
    command.add(java);
    command.addAll(List.of("-ea", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-Duser.timezone=" + System.getProperty("user.timezone", "Asia/Tokyo"));
    // This locale has digits of its own, which must reach no SQL.
    command.addAll(List.of("-Duser.language=ar", "-Duser.country=EG"));
    command.addAll(List.of("-cp", classPath, "dev.alterflow.server.Main"));
    command.addAll(List.of(arguments));
    return command;
  }

  private Map<String, Object> configuration(NodeSettings settings, Map<String, Object> gateway) {
    Map<String, Map<String, Object>> targets =
        settings.targets().stream().collect(toMap(TargetSettings::name, NodeProcess::target));
    if (!gateway.isEmpty()) {
      targets.get(Stack.TARGET).put("gateway", gateway);
    }
    return Map.of(
        "server",
        Map.of("applicationConnectors", connectors(port), "adminConnectors", connectors(adminPort)),
        "temporal",
        temporal(settings.temporal()),
        "metadata",
        login(settings.metadata(), Map.of()),
        "targets",
        targets,
        "workers",
        Map.of("general", settings.generalWorkers(), "reorg", settings.reorgWorkers()),
        "tokens",
        List.of(
            token("admin", ADMIN_TOKEN),
            token("operator", OPERATOR_TOKEN),
            token("viewer", VIEWER_TOKEN)));
  }

  private static Map<String, Object> temporal(NodeSettings.Temporal temporal) {
    Map<String, Object> keys =
        new HashMap<>(Map.of("address", temporal.address(), "namespace", temporal.namespace()));
    if (temporal.uiUrl() != null) {
      keys.put("uiUrl", temporal.uiUrl());
    }
    return keys;
  }

  private static List<Object> connectors(int port) {
    return List.of(Map.of("type", "http", "bindHost", ServerProcess.HOST, "port", port));
  }

  private static Map<String, Object> target(TargetSettings target) {
    TargetSettings.Limits limits = target.throttle();
    return login(
        target.login(),
        Map.of(
            "replicas",
            target.replicas().entrySet().stream()
                .map(replica -> login(replica.getValue(), Map.of("name", replica.getKey())))
                .toList(),
            "maxReorgJobs",
            target.maxReorgJobs(),
            "throttle",
            Map.of(
                "maxReplicaLag", limits.maxReplicaLag().toMillis() + "ms",
                "maxThreadsRunning", limits.maxThreadsRunning(),
                "maxHistoryLength", limits.maxHistoryLength()),
            "retention",
            target.retention().toMillis() + "ms",
            "hideKeptTables",
            target.hideKeptTables(),
            "defaults",
            target.defaults()));
  }

  private static Map<String, Object> login(Login login, Map<String, Object> more) {
    Map<String, Object> keys = new HashMap<>(more);
    keys.putAll(Map.of("url", login.url(), "user", login.user(), "password", login.password()));
    return keys;
  }

  private static Map<String, String> token(String role, String secret) {
    return Map.of("name", role, "role", role, "token", secret);
  }

  public URI url() {
    return URI.create("http://" + ServerProcess.HOST + ":" + port);
  }

  /** Where the health checks are. */
  public URI adminUrl() {
    return URI.create("http://" + ServerProcess.HOST + ":" + adminPort);
  }

  /** A client with the admin's token. */
  public AlterflowClient client() {
    return client;
  }

  /** All that the node has logged, over all of its starts. */
  public String log() {
    return process.log();
  }

  /** Ends the node with SIGKILL. */
  public void kill() {
    process.kill();
  }

  /** Sends SIGTERM, waits for the node to end and returns its exit status. */
  public int terminate() {
    return process.terminate();
  }

  /** Kills the node if it runs, and starts it again on the same ports. */
  public void restart() {
    process.start(() -> ServerProcess.listens(port) && answers());
  }

  private boolean answers() {
    try {
      return !client.targets().isEmpty();
    } catch (RuntimeException e) {
      return false;
    }
  }

  /** Stops the process with SIGSTOP: its connections stay open and keep their locks. */
  public void freeze() {
    process.freeze();
  }

  public void thaw() {
    process.thaw();
  }

  @Override
  public void close() {
    process.close();
  }
}
