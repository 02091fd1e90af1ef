package dev.alterflow.server.bench;

import static dev.alterflow.server.bench.Rig.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.api.JobOptions;
import dev.alterflow.server.testing.Application;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;

/** Copies on servers of their own: one that is short of memory, and one that has a replica. */
final class ProductionMeasures {
  private static final Duration HEARTBEAT = Duration.ofMillis(100);

  private ProductionMeasures() {}

  static void memory() {
    try (Rig rig = new Rig(false, "--innodb-buffer-pool-size=128M")) {
      new CopyMeasures(rig).warmUp();
      try (Orders table = new Orders(rig, Orders.Key.INTEGER, 2_000_000);
          TargetSession session = Application.connect(rig.mysql(), table.database())) {
        report(
            "The table is %s times the size of the buffer pool",
            session
                .one(
                    "SELECT ROUND((data_length + index_length) / @@innodb_buffer_pool_size, 1)"
                        + " FROM information_schema.tables WHERE table_schema = DATABASE()")
                .text(0));
        Rig.race(
            "Short of memory",
            1,
            ImmutableMap.of(
                "in place", table::byRebuildInPlace,
                "Alterflow", () -> table.byAlterflow(CopyMeasures.COPY),
                "Alterflow, replicaSafe", () -> table.byAlterflow(CopyMeasures.REPLICA_SAFE)));
      }
    }
  }

  static void replica() {
    try (Rig rig = new Rig(true)) {
      new CopyMeasures(rig).warmUp();
      try (Orders table = new Orders(rig, Orders.Key.INTEGER, 1_000_000)) {
        table.sql(
            "CREATE TABLE heartbeat (at DATETIME(6) PRIMARY KEY)",
            "INSERT INTO heartbeat VALUES (UTC_TIMESTAMP(6))");
        JobOptions indexesLast = JobOptions.builder().replicaSafe(false).build();
        withLag(rig, table, "in place", table::byRebuildInPlace);
        withLag(rig, table, "Alterflow", () -> table.byAlterflow(JobOptions.NONE));
        withLag(rig, table, "Alterflow, replicaSafe off", () -> table.byAlterflow(indexesLast));
      }
    }
  }

  /** The lag is the age of the replica's heartbeat row, until it has applied the whole change. */
  private static void withLag(Rig rig, Orders table, String name, DoubleSupplier change) {
    try (TargetSession primary = Application.connect(rig.mysql(), table.database());
        TargetSession replica = rig.replica().orElseThrow().root()) {
      awaitReplica(primary, replica);
      CompletableFuture<Double> seconds = CompletableFuture.supplyAsync(change::getAsDouble);
      String age =
          "SELECT TIMESTAMPDIFF(MICROSECOND, at, UTC_TIMESTAMP(6)) FROM %s.heartbeat"
              .formatted(table.database());
      long longest = 0;
      long lag;
      Stopwatch sinceEnd = Stopwatch.createUnstarted();
      do {
        if (seconds.isDone() && !sinceEnd.isRunning()) {
          sinceEnd.start();
        }
        primary.execute("UPDATE heartbeat SET at = UTC_TIMESTAMP(6)");
        Uninterruptibles.sleepUninterruptibly(HEARTBEAT);
        lag = replica.one(age).number(0);
        longest = Math.max(longest, lag);
      } while (lag > sinceEnd.elapsed().toNanos() / 1000);
      report(
          "With a replica, %s: %.1f s; it lagged by up to %.1f s",
          name, seconds.join(), longest / 1e6);
    }
  }

  private static void awaitReplica(TargetSession primary, TargetSession replica) {
    primary.execute("UPDATE heartbeat SET at = UTC_TIMESTAMP(6)");
    LogPosition end = BinaryLog.end(primary);
    replica.setTimeout(Duration.ZERO);
    assertThat(replica.one("SELECT SOURCE_POS_WAIT(?, ?, 600)", end.file(), end.offset()).number(0))
        .isNotNegative();
  }
}
