package dev.alterflow.server.bench;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;

/**
 * What it costs to reach MySQL through the gateway. Both ways use TLS, as clients do by default.
 */
record GatewayMeasures(Rig rig) {
  private static final int RUNS = 5;

  /** The property makes a quick trial possible; the manual's figures use the default. */
  private static final int ROWS = Integer.getInteger("bench.rows", 1_000_000);

  private static final int QUERIES = ROWS / 20;

  void gateway() {
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, ROWS);
        Scratch scratch = Scratch.create("dump")) {
      compare(QUERIES + " point queries on one connection", port -> pointQueries(port, table));

      Path dump = scratch.resolve("dump.sql");
      client(
          "mysqldump",
          rig.mysql().port(),
          "--set-gtid-purged=OFF",
          "--result-file=" + dump,
          table.database());
      compare("Loading a dump of " + ROWS + " rows", port -> load(port, dump));
    }
  }

  /** Takes turns, so that a slow minute of the machine hits both ways alike. */
  private void compare(String title, IntToDoubleFunction seconds) {
    // The node's JVM compiles the relay during this run.
    double unused = seconds.applyAsDouble(rig.gatewayPort());
    double[] direct = new double[RUNS];
    double[] relayed = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      direct[run] = seconds.applyAsDouble(rig.mysql().port());
      relayed[run] = seconds.applyAsDouble(rig.gatewayPort());
    }
    double directMedian = Quantiles.median().compute(direct);
    double relayedMedian = Quantiles.median().compute(relayed);
    Rig.report(
        "%s: %.2f s directly, %.2f s through the gateway, %.2fx the time",
        title, directMedian, relayedMedian, relayedMedian / directMedian);
  }

  private static double pointQueries(int port, Orders table) {
    String url = "jdbc:mysql://" + ServerProcess.HOST + ":" + port + "/" + table.database();
    try (Connection connection = DriverManager.getConnection(url, "root", "");
        PreparedStatement query =
            connection.prepareStatement("SELECT c FROM sbtest1 WHERE id = ?")) {
      Random ids = new Random(1);
      long started = System.nanoTime();
      for (int n = 0; n < QUERIES; n++) {
        query.setInt(1, 1 + ids.nextInt(ROWS));
        try (ResultSet row = query.executeQuery()) {
          checkState(row.next(), "A row is missing");
        }
      }
      return (System.nanoTime() - started) / 1e9;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private double load(int port, Path dump) {
    String database = rig.mysql().newDatabase();
    double seconds = Rig.seconds(() -> client("mysql", port, "--execute=source " + dump, database));
    try (TargetSession root = rig.mysql().root()) {
      assertThat(root.one("SELECT COUNT(*) FROM " + database + ".sbtest1").number(0))
          .isEqualTo(ROWS);
      root.execute("DROP DATABASE " + database);
    }
    return seconds;
  }

  private static void client(String program, int port, String... arguments) {
    List<String> command =
        Lists.newArrayList(
            Programs.find(program),
            "--no-defaults",
            "--host=" + ServerProcess.HOST,
            "--port=" + port,
            "--user=root");
    command.addAll(List.of(arguments));
    Programs.run(command);
  }
}
