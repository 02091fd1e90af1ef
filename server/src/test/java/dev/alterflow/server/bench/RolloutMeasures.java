package dev.alterflow.server.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutClient;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What a member of a rollout costs, and whether that grows with the fleet. */
record RolloutMeasures(List<MySqlServer> servers, NodeProcess node) {
  private static final int MEMBERS =
      Integer.parseInt(System.getenv().getOrDefault("ALTERFLOW_BENCH_MEMBERS", "1000"));
  private static final int CONCURRENCY = 8;

  private record Result(double seconds, double heapMegabytes) {}

  /** It has servers of its own, as thousands of databases would slow the other parts down. */
  static void run() {
    try (MySqlServer first = MySqlServer.start(Rig.DURABLE);
        MySqlServer second = MySqlServer.start(Rig.DURABLE);
        Stack stack =
            Stack.builder()
                .mysql(first)
                .addTarget(TargetSettings.withDefaults("second", second.login()))
                .build()) {
      new RolloutMeasures(List.of(first, second), stack.startProcess()).measure();
    }
  }

  private void measure() {
    create("small", MEMBERS);
    rollOut("small", "warm");
    double plain =
        Rig.seconds(() -> onEach("small", MEMBERS, "ALTER TABLE %s.login ADD plain INT"));
    double plan =
        Rig.seconds(
            () -> assertThat(node.client().rollouts().plan(request("small", "note"))).hasSize(1));
    Result small = rollOut("small", "note");
    Rig.report(
        "A rollout over %,d databases: %.1f s against %.1f s, %.1fx the time. Its plan: %.1f s",
        MEMBERS, small.seconds(), plain, small.seconds() / plain, plan);

    create("large", 10 * MEMBERS);
    Result large = rollOut("large", "note");
    Rig.report(
        "Over %,d: %.1f s, %.2fx the time for each member. Live heap: %.0f MB against %.0f MB",
        10 * MEMBERS,
        large.seconds(),
        large.seconds() / small.seconds() / 10,
        large.heapMegabytes(),
        small.heapMegabytes());
  }

  /** The heap is read when most members are done, so that anything kept for each would show. */
  private Result rollOut(String fleet, String column) {
    RolloutClient client = node.client().rollouts();
    long started = System.nanoTime();
    Rollout rollout = client.start(request(fleet, column), null);
    double heap = Double.NaN;
    while (rollout.state() == RolloutState.RUNNING) {
      rollout = client.await(rollout.id(), Duration.ofSeconds(1), Set.of(MemberState.FAILED));
      if (Double.isNaN(heap) && rollout.count(MemberState.DONE) >= 0.8 * rollout.size()) {
        heap = liveHeapMegabytes();
      }
    }
    assertThat(rollout.state()).as("%s", rollout).isEqualTo(RolloutState.DONE);
    return new Result((System.nanoTime() - started) / 1e9, heap);
  }

  private double liveHeapMegabytes() {
    HttpRequest collect =
        HttpRequest.newBuilder(node.adminUrl().resolve("/tasks/gc"))
            .header("Authorization", "Bearer " + NodeProcess.ADMIN_TOKEN)
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();
    assertThat(
            HttpClient.newHttpClient()
                .sendAsync(collect, HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode())
        .isEqualTo(200);
    // The young generation fills again at once, and after a full collection holds nothing old.
    return node.client()
            .metrics()
            .lines()
            .filter(line -> line.matches("jvm_memory_pools_\\w*(Old|Tenured)_Gen_used .*"))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
            .findFirst()
            .orElseThrow()
        / 1e6;
  }

  private static RolloutRequest request(String fleet, String column) {
    return RolloutRequest.of(
            List.of("*"), List.of(fleet + "_*"), "ALTER TABLE login ADD " + column + " INT")
        .withLimits(1, CONCURRENCY, 0);
  }

  private void create(String fleet, int members) {
    onEach(fleet, members, "CREATE DATABASE %s");
    onEach(fleet, members, "CREATE TABLE %s.login (id INT PRIMARY KEY, email INT)");
  }

  private void onEach(String fleet, int members, String statement) {
    for (MySqlServer server : servers) {
      try (TargetSession root = server.root()) {
        for (int n = 0; n < members / servers.size(); n++) {
          root.execute(statement.formatted(fleet + "_" + n));
        }
      }
    }
  }
}
