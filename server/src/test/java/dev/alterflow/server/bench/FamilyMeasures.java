package dev.alterflow.server.bench;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Application;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** What foreign keys add to a copy's time, and to the application's wait at the swap. */
record FamilyMeasures(Rig rig) {
  private static final String LOCKED = "alterflow_table_lock_duration_seconds";
  private static final JobOptions COPY = JobOptions.builder().strategy(Strategy.COPY).build();
  private static final int ROWS = 10_000;
  private static final int RUNS = 3;

  /** Both tables have the same columns and indexes. */
  void family() {
    try (Orders plain = withOwner();
        Orders linked = withOwner()) {
      linked.sql(
          "CREATE TABLE owner (id INT PRIMARY KEY)",
          "INSERT INTO owner SELECT n - 1 FROM util.seq WHERE n <= " + ROWS,
          "SET foreign_key_checks = 0",
          "ALTER TABLE sbtest1 ADD FOREIGN KEY (owner) REFERENCES owner (id) ON DELETE CASCADE");
      for (String child : List.of("line", "note")) {
        linked.sql(
            "CREATE TABLE %s (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES sbtest1 (id) ON DELETE CASCADE)"
                .formatted(child),
            "INSERT INTO %s SELECT n, n * 10 FROM util.seq".formatted(child));
      }
      Rig.race(
          "Foreign keys",
          RUNS,
          ImmutableMap.of(
              "none", () -> plain.byAlterflow(COPY),
              "a cascading parent and two children", () -> linked.byAlterflow(COPY)));
    }
  }

  private Orders withOwner() {
    Orders table = new Orders(rig, Orders.Key.INTEGER, 1_000_000);
    table.sql(
        "SET sql_log_bin = 0",
        "ALTER TABLE sbtest1 ADD owner INT NOT NULL DEFAULT 0, ALGORITHM = INPLACE",
        "UPDATE sbtest1 SET owner = k % " + ROWS,
        "ALTER TABLE sbtest1 ADD KEY (owner)");
    return table;
  }

  void children() {
    for (int children : List.of(1, 10, 50)) {
      String database = family(children);
      for (int run = 0; run < RUNS; run++) {
        swap(database, children, run % 2 == 0 ? "BIGINT" : "INT");
      }
      rig.sql(database, "DROP DATABASE " + database);
    }
  }

  private String family(int children) {
    String database = rig.mysql().newDatabase();
    rig.sql(
        database,
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL, FOREIGN KEY (id) REFERENCES p (id))",
        "CREATE TRIGGER counted BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 1",
        "INSERT INTO p SELECT n FROM util.seq WHERE n <= " + ROWS,
        "INSERT INTO t SELECT id, 0 FROM p");
    for (int child = 0; child < children; child++) {
      rig.sql(
          database,
          "CREATE TABLE c%d (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)"
              .formatted(child),
          "INSERT INTO c%d SELECT id, id FROM t".formatted(child));
    }
    return database;
  }

  private void swap(String database, int children, String type) {
    double lockedBefore = rig.metric(LOCKED + "_sum");
    double locksBefore = rig.metric(LOCKED + "_count");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Double> longest =
        CompletableFuture.supplyAsync(() -> longestWrite(database, done));
    double seconds;
    try {
      seconds =
          Rig.seconds(
              () -> rig.run(database, "ALTER TABLE t MODIFY n " + type + " NOT NULL", COPY));
    } finally {
      done.set(true);
    }
    double locks = rig.metric(LOCKED + "_count") - locksBefore;
    Rig.report(
        "%d children: %.1f s; %.0f locks of %.0f ms on average; the longest write took %.0f ms",
        children,
        seconds,
        locks,
        (rig.metric(LOCKED + "_sum") - lockedBefore) * 1000 / locks,
        longest.join() * 1000);
  }

  /** Every lock holds the parent, so a write to it that is always under way meets each of them. */
  private double longestWrite(String database, AtomicBoolean done) {
    double longest = 0;
    try (TargetSession session = Application.connect(rig.mysql(), database)) {
      for (int n = 0; !done.get(); n++) {
        String update = "UPDATE t SET n = n + 1 WHERE id = " + (1 + n % ROWS);
        longest = Math.max(longest, Rig.seconds(() -> session.execute(update)));
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
      }
    }
    return longest;
  }
}
