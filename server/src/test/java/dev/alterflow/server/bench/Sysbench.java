package dev.alterflow.server.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.Scratch;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.server.testing.Stack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** The application: transactions of two updates, a delete and an insert, on random rows. */
final class Sysbench implements AutoCloseable {
  private static final Pattern RATE = Pattern.compile("tps: ([0-9.]+)");
  private static final Pattern PERCENTILE = Pattern.compile("99th percentile: +([0-9.]+)");

  /** sysbench prints its totals only if it ends by itself, which a file tells it to. */
  private static final String SCRIPT =
      """
      require("oltp_write_only")
      local write = event
      function event()
        write()
        return io.open("stop") ~= nil
      end
      """;

  private final Scratch folder = Scratch.create("sysbench");
  private final ServerProcess process;

  /** With a rate of 0 it writes as fast as it can. */
  Sysbench(Rig rig, Orders table, int perSecond) {
    write("writes.lua", SCRIPT);
    process =
        new ServerProcess(
            folder,
            List.of(
                Programs.find("sysbench"),
                "./writes.lua",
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
                "--percentile=99",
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

  /** Ends the run, and returns its 99th percentile in milliseconds, with the time in the queue. */
  double finish() {
    write("stop", "");
    Awaitility.await("sysbench's totals")
        .atMost(Stack.TIMEOUT)
        .until(() -> PERCENTILE.matcher(process.log()).find());
    MatchResult found = PERCENTILE.matcher(process.log()).results().findFirst().orElseThrow();
    return Double.parseDouble(found.group(1));
  }

  @Override
  public void close() {
    process.close();
  }

  private void write(String name, String text) {
    try {
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
