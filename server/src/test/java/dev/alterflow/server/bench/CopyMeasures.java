package dev.alterflow.server.bench;

import static dev.alterflow.server.bench.Rig.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Application;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How fast a table is copied. */
record CopyMeasures(Rig rig) {
  private static final int MILLION = 1_000_000;
  static final JobOptions COPY = JobOptions.builder().strategy(Strategy.COPY).build();
  static final JobOptions REPLICA_SAFE =
      JobOptions.builder().strategy(Strategy.COPY).replicaSafe(true).build();
  private static final int RUNS = 3;
  private static final String PERCONA = "pt-online-schema-change";
  private static final String BARE = "bare SQL, indexes last";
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
              "in place",
              table::byRebuildInPlace,
              "Alterflow",
              () -> table.byAlterflow(COPY),
              BARE,
              () -> table.byBareSql(false),
              "Alterflow, replicaSafe",
              () -> table.byAlterflow(REPLICA_SAFE),
              "bare SQL, indexes kept",
              () -> table.byBareSql(true)));
      report("Idle, %s: %.1f s", PERCONA, table.byPercona());
    }
  }

  /** Each rival has a table of its own, so that both make the same changes in the same order. */
  void load() {
    try (Orders theirs = new Orders(rig, Orders.Key.INTEGER, MILLION);
        Orders ours = new Orders(rig, Orders.Key.INTEGER, MILLION)) {
      Rig.race(
          "Under load",
          RUNS,
          ImmutableMap.of(
              "Alterflow",
              () -> byAlterflowUnderWrites(ours, 200),
              PERCONA,
              () -> underWrites(PERCONA, theirs, 200, theirs::byPercona),
              BARE,
              () -> underWrites(BARE, ours, 200, () -> ours.byBareSql(false))));
    }
  }

  void swap() {
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, MILLION / 5)) {
      for (int perSecond : List.of(1, 200)) {
        try (Sysbench application = new Sysbench(rig, table, perSecond)) {
          double[] seconds =
              DoubleStream.generate(() -> cutOver(table)).limit(5).sorted().toArray();
          report(
              "From cut-over to done at %.0f transactions/s: %.2f s (%.2f to %.2f)",
              application.transactionsPerSecond(), seconds[2], seconds[0], seconds[4]);
        }
      }
    }
  }

  private double cutOver(Orders table) {
    Job job = makeReady(table.database(), "ALTER TABLE sbtest1 " + table.nextChange());
    // The request comes at any moment between two catch-ups.
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofMillis(ThreadLocalRandom.current().nextLong(3000)));
    return Rig.seconds(() -> rig.finish(rig.client().act(job.id(), JobAction.CUT_OVER)));
  }

  private Job makeReady(String database, String sql) {
    Job job =
        rig.submit(database, sql, JobOptions.builder().cutOver(CutOverMode.MANUAL).build()).get(0);
    while (!job.state().isSettled()) {
      job = rig.client().await(job.id(), AlterflowClient.MAX_WAIT);
    }
    return job;
  }

  void flood() {
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, MILLION)) {
      byAlterflowUnderWrites(table, 0);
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
    Job job = makeReady(database, "ALTER TABLE t MODIFY n BIGINT NOT NULL");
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

  /** Small jobs follow one another for as long as any of the copies runs. */
  void eight() {
    List<Orders> tables =
        Stream.generate(() -> new Orders(rig, Orders.Key.INTEGER, MILLION / 4)).limit(8).toList();
    double inTurn = tables.stream().mapToDouble(table -> table.byAlterflow(COPY)).sum();
    String database = rig.mysql().newDatabase();
    IntConsumer smallJob =
        n -> rig.run(database, "CREATE TABLE t" + n + " (id INT)", JobOptions.NONE);
    IntStream.range(100, 300).forEach(smallJob);
    double alone = Rig.medianSeconds(41, smallJob);
    CompletableFuture<Double> atOnce =
        CompletableFuture.supplyAsync(() -> Rig.seconds(() -> copyAll(tables)));
    List<Double> beside = new ArrayList<>();
    while (!atOnce.isDone()) {
      beside.add(Rig.seconds(() -> smallJob.accept(300 + beside.size())));
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
    }
    double median = Quantiles.median().compute(beside);
    report("Eight copies: %.1f s at once, %.1f s one after another", atOnce.join(), inTurn);
    report(
        "%d small jobs beside them: %.0f ms (longest %.0f) against %.0f ms alone, %.1fx the time",
        beside.size(), median * 1000, Collections.max(beside) * 1000, alone * 1000, median / alone);
    tables.forEach(Orders::close);
  }

  private void copyAll(List<Orders> tables) {
    List<Job> copies = new ArrayList<>();
    for (Orders table : tables) {
      copies.addAll(
          rig.submit(table.database(), "ALTER TABLE sbtest1 " + table.nextChange(), COPY));
    }
    copies.forEach(rig::finish);
  }

  private double copy(Orders.Key key, int rows) {
    try (Orders table = new Orders(rig, key, rows)) {
      return table.byAlterflow(COPY);
    }
  }

  private double byAlterflowUnderWrites(Orders table, int perSecond) {
    double lockedBefore = rig.metric(LOCKED + "_sum");
    double triesBefore = rig.metric(LOCKED + "_count");
    double seconds = underWrites("Alterflow", table, perSecond, () -> table.byAlterflow(COPY));
    report(
        "  The table was locked for %.0f ms in %.0f tries",
        (rig.metric(LOCKED + "_sum") - lockedBefore) * 1000,
        rig.metric(LOCKED + "_count") - triesBefore);
    return seconds;
  }

  private double underWrites(String name, Orders table, int perSecond, DoubleSupplier change) {
    try (Sysbench application = new Sysbench(rig, table, perSecond)) {
      double seconds = change.getAsDouble();
      report(
          "%s at %.0f transactions/s: %.1f s; the application's 99th percentile was %.0f ms",
          name, application.transactionsPerSecond(), seconds, application.finish());
      return seconds;
    }
  }
}
