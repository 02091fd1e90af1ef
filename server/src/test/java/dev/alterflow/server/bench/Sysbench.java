package dev.alterflow.server.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import java.util.List;
import java.util.regex.Pattern;

/** The application: transactions of two updates, a delete and an insert, on random rows. */
final class Sysbench implements AutoCloseable {
  private static final Pattern RATE = Pattern.compile("tps: ([0-9.]+)");

  private final ServerProcess process;

  /** With a rate of 0 it writes as fast as it can. */
  Sysbench(Rig rig, Orders table, int perSecond) {
    process =
        new ServerProcess(
            Scratch.create("sysbench"),
            List.of(
                Programs.find("sysbench"),
                "oltp_write_only",
                "--mysql-host=" + ServerProcess.HOST,
                "--mysql-port=" + rig.mysql().port(),
                "--mysql-user=root",
                "--mysql-db=" + table.database(),
                "--table-size=" + table.rows(),
                "--rand-type=uniform",
                "--threads=8",
                "--rate=" + perSecond,
                "--time=0",
                "--report-interval=1",
                "run"));
    process.start(() -> RATE.matcher(process.log()).find());
  }

  /** The mean rate so far. It fails if an error has stopped the application. */
  double transactionsPerSecond() {
    assertThat(process.log()).doesNotContain("FATAL");
    return RATE.matcher(process.log())
        .results()
        .mapToDouble(rate -> Double.parseDouble(rate.group(1)))
        .average()
        .orElseThrow();
  }

  @Override
  public void close() {
    process.close();
  }
}
