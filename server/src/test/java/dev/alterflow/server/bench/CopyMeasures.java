package dev.alterflow.server.bench;

import static dev.alterflow.server.bench.Rig.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Application;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** How fast a table is copied. */
record CopyMeasures(Rig rig) {
  private static final int MILLION = 1_000_000;
  private static final JobOptions COPY = JobOptions.builder().strategy(Strategy.COPY).build();
  private static final JobOptions REPLICA_SAFE =
      JobOptions.builder().strategy(Strategy.COPY).replicaSafe(true).build();
  private static final int RUNS = 3;
  private static final String PERCONA = "pt-online-schema-change";
  private static final String LOCKED = "alterflow_table_lock_duration_seconds";

  /** A node that is deployed has compiled its code long ago. */
  void warmUp() {
    copy(Orders.Key.INTEGER, MILLION / 5);
  }

  void idle() {
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, MILLION)) {
      Rig.race(
          "Idle",
          RUNS,
          ImmutableMap.of(
              PERCONA,
              table::byPercona,
              "Alterflow",
              () -> table.byAlterflow(COPY),
              "bare SQL, indexes last",
              () -> table.byBareSql(false),
              "Alterflow, replicaSafe",
              () -> table.byAlterflow(REPLICA_SAFE),
              "bare SQL, indexes kept",
              () -> table.byBareSql(true)));
      report("Idle, MySQL's blocking ALTER: %.1f s", table.byMySql());
    }
  }

  /** Each rival has a table of its own, so that both make the same changes in the same order. */
  void load() {
    try (Orders theirs = new Orders(rig, Orders.Key.INTEGER, MILLION);
        Orders ours = new Orders(rig, Orders.Key.INTEGER, MILLION)) {
      DoubleSupplier percona =
          () -> {
            try (Sysbench application = new Sysbench(rig, theirs, 200)) {
              double seconds = theirs.byPercona();
              report(
                  "%s at %.0f transactions/s: %.1f s",
                  PERCONA, application.transactionsPerSecond(), seconds);
              return seconds;
            }
          };
      Rig.race(
          "Under load",
          RUNS,
          ImmutableMap.of(PERCONA, percona, "Alterflow", () -> underWrites(ours, 200)));
    }
  }

  void flood() {
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, MILLION)) {
      underWrites(table, 0);
      report("Longest lock: %.0f ms", rig.metric(LOCKED, "quantile=\"0.99\"") * 1000);
    }
  }

  void keys() {
    double integer = copy(Orders.Key.INTEGER, MILLION);
    for (Orders.Key key : List.of(Orders.Key.COMPOSITE, Orders.Key.TEXT)) {
      double other = copy(key, MILLION);
      report("%s key: %.1f s against %.1f s, %.2fx the time", key, other, integer, other / integer);
    }
  }

  void scale() {
    rig.resizeBufferPool(7);
    double one = copy(Orders.Key.INTEGER, MILLION);
    double ten = copy(Orders.Key.INTEGER, 10 * MILLION);
    report("10 million rows: %.0f s against %.1f s, %.1fx the time", ten, one, ten / one);
    rig.resizeBufferPool(2);
  }

  void transaction() {
    String database = rig.mysql().newDatabase();
    rig.sql(
        database,
        "CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL)",
        "SET sql_log_bin = 0",
        "INSERT INTO t SELECT (a.n - 1) * 100000 + b.n, 0 FROM util.seq a STRAIGHT_JOIN util.seq b WHERE a.n <= 50");
    Job job =
        rig.submit(
                database,
                "ALTER TABLE t MODIFY n BIGINT NOT NULL",
                JobOptions.builder().cutOver(CutOverMode.MANUAL).build())
            .get(0);
    while (!job.state().isSettled()) {
      job = rig.client().await(job.id(), AlterflowClient.MAX_WAIT);
    }

    double update = Rig.seconds(() -> rig.sql(database, "UPDATE t SET n = id"));
    Job swapping = rig.client().act(job.id(), JobAction.CUT_OVER);
    double sync = Rig.seconds(() -> rig.finish(swapping));

    try (TargetSession session = Application.connect(rig.mysql(), database)) {
      assertThat(session.one("SELECT COUNT(*) FROM t WHERE n = id").number(0))
          .isEqualTo(5 * MILLION);
    }
    report(
        "One UPDATE of 5 million rows took %.0f s, and was synced and swapped in %.0f s",
        update, sync);
    rig.sql(database, "DROP DATABASE " + database);
  }

  void eight() {
    double inTurn =
        DoubleStream.generate(() -> copy(Orders.Key.INTEGER, MILLION / 8)).limit(8).sum();
    List<Orders> tables =
        Stream.generate(() -> new Orders(rig, Orders.Key.INTEGER, MILLION / 8)).limit(8).toList();
    String database = rig.mysql().newDatabase();
    double alone = smallJobs(database, "alone");

    long started = System.nanoTime();
    List<Job> copies =
        tables.stream()
            .map(
                table ->
                    rig.submit(table.database(), "ALTER TABLE sbtest1 " + table.nextChange(), COPY)
                        .get(0))
            .toList();
    double beside = smallJobs(database, "beside");
    copies.forEach(rig::finish);

    report(
        "Eight copies: %.1f s at once, %.1f s one after another. A small job: %.0f ms beside them, %.0f ms alone",
        (System.nanoTime() - started) / 1e9, inTurn, beside * 1000, alone * 1000);
    tables.forEach(Orders::close);
  }

  private double smallJobs(String database, String prefix) {
    return Rig.medianSeconds(
        15, n -> rig.run(database, "CREATE TABLE " + prefix + n + " (id INT)", JobOptions.NONE));
  }

  private double copy(Orders.Key key, int rows) {
    try (Orders table = new Orders(rig, key, rows)) {
      return table.byAlterflow(COPY);
    }
  }

  private double underWrites(Orders table, int perSecond) {
    try (Sysbench application = new Sysbench(rig, table, perSecond)) {
      double lockedBefore = rig.metric(LOCKED + "_sum");
      double triesBefore = rig.metric(LOCKED + "_count");
      double seconds = table.byAlterflow(COPY);
      report(
          "Alterflow at %.0f transactions/s: %.1f s; table locked for %.0f ms in %.0f tries",
          application.transactionsPerSecond(),
          seconds,
          (rig.metric(LOCKED + "_sum") - lockedBefore) * 1000,
          rig.metric(LOCKED + "_count") - triesBefore);
      return seconds;
    }
  }
}
