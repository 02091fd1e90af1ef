package dev.alterflow.server.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.FormatMethod;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the benchmarks run on: a durable MySQL, Temporal, and a node with a 512 MB heap. */
final class Rig implements AutoCloseable {
  static final String[] DURABLE = {
    "--innodb-buffer-pool-size=2G", "--loose-innodb-redo-log-capacity=1G",
        "--innodb-log-buffer-size=64M",
    "--innodb-flush-method=O_DIRECT", "--innodb-flush-log-at-trx-commit=1",
        "--innodb-doublewrite=ON",
    "--innodb-use-native-aio=ON", "--loose-innodb-log-writer-threads=ON", "--sync-binlog=1"
  };

  private final int gatewayPort = ServerProcess.freePort();
  private final MySqlServer mysql;
  private final @Nullable MySqlServer replica;
  private final Stack stack;
  private final AlterflowClient client;

  Rig() {
    this(false);
  }

  /** The options override those of the durable server. A replica is listed in the target. */
  Rig(boolean replicated, String... mysqldOptions) {
    String[] options = ObjectArrays.concat(DURABLE, mysqldOptions, String.class);
    mysql = MySqlServer.start(options);
    replica = replicated ? mysql.replica(options) : null;
    Map<String, Login> replicas = replica == null ? Map.of() : Map.of("replica", replica.login());
    stack =
        Stack.builder()
            .mysql(mysql)
            .main(
                target ->
                    new TargetSettings(
                        target.name(),
                        target.login(),
                        replicas,
                        target.maxReorgJobs(),
                        target.throttle(),
                        target.retention(),
                        target.hideKeptTables(),
                        target.defaults()))
            .maxReorgJobs(8)
            .build();
    client = stack.startProcess(gatewayPort, "root").client();
  }

  Optional<MySqlServer> replica() {
    return Optional.ofNullable(replica);
  }

  int gatewayPort() {
    return gatewayPort;
  }

  MySqlServer mysql() {
    return mysql;
  }

  AlterflowClient client() {
    return client;
  }

  String metadataSchema() {
    return stack.metadataSchema();
  }

  @FormatMethod
  static void report(String format, Object... values) {
    System.out.println(format.formatted(values));
  }

  static double seconds(Runnable work) {
    long started = System.nanoTime();
    work.run();
    return (System.nanoTime() - started) / 1e9;
  }

  static double medianSeconds(int runs, IntConsumer work) {
    return Quantiles.median()
        .compute(
            IntStream.range(0, runs).mapToDouble(n -> seconds(() -> work.accept(n))).toArray());
  }

  /** Runs the rivals in turn, so that a slow minute of the machine hits them all alike. */
  static void race(String title, int runs, Map<String, DoubleSupplier> rivals) {
    ListMultimap<String, Double> seconds = LinkedListMultimap.create();
    for (int run = 0; run < runs; run++) {
      rivals.forEach((name, rival) -> seconds.put(name, rival.getAsDouble()));
    }
    double first = Quantiles.median().compute(seconds.get(seconds.keySet().iterator().next()));
    seconds
        .asMap()
        .forEach(
            (name, times) -> {
              double median = Quantiles.median().compute(times);
              report(
                  "%s, %s: %.1f s (%.1f to %.1f), %.2fx the time",
                  title,
                  name,
                  median,
                  Collections.min(times),
                  Collections.max(times),
                  median / first);
            });
  }

  void resizeBufferPool(int gibibytes) {
    try (TargetSession root = mysql.root()) {
      root.execute("SET GLOBAL innodb_buffer_pool_size = " + ((long) gibibytes << 30));
    }
  }

  void sql(String database, String... statements) {
    try (TargetSession session = Application.connect(mysql, database)) {
      session.setTimeout(Duration.ZERO);
      Stream.of(statements).forEach(session::execute);
    }
  }

  List<Job> submit(String database, String script, JobOptions options) {
    return client.submit(new Submission(Stack.TARGET, database, script, options));
  }

  /** Returns the jobs once all are done, none with a warning. */
  List<Job> run(String database, String script, JobOptions options) {
    return Lists.reverse(submit(database, script, options)).stream().map(this::finish).toList();
  }

  Job finish(Job job) {
    Job seen = job;
    while (!seen.state().isFinal()) {
      seen = client.await(job.id(), AlterflowClient.MAX_WAIT);
    }
    assertThat(seen.state()).as("%s", seen).isEqualTo(JobState.DONE);
    Stack.assertNoRepair(seen);
    return seen;
  }

  /** Adds up the node's series of that name that have all of those labels. */
  double metric(String name, String... labels) {
    return client
        .metrics()
        .lines()
        .filter(line -> line.startsWith(name + "{") && Stream.of(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  @Override
  public void close() {
    try (mysql;
        replica) {
      stack.close();
    }
  }
}
