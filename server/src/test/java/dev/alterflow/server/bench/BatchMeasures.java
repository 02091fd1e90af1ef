package dev.alterflow.server.bench;

import com.google.common.collect.ImmutableMap;
import dev.alterflow.api.JobOptions;

/** What it costs to run an UPDATE or a DELETE in chunks. */
record BatchMeasures(Rig rig) {
  private static final int MILLION = 1_000_000;
  private static final int RUNS = 3;

  /**
   * The ratio that is printed is the single statement's time over the job's, so 1.5x shows as 0.67.
   */
  void batched() {
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, MILLION)) {
      rig.sql(table.database(), "ALTER TABLE sbtest1 ADD total INT NOT NULL DEFAULT 0, FORCE");
      race(
          "UPDATE of a plain column", table, "UPDATE /*+ BATCHED */ sbtest1 SET total = total + 1");
      race("UPDATE of an indexed column", table, "UPDATE /*+ BATCHED */ sbtest1 SET k = k + 1");
    }
    rig.resizeBufferPool(7);
    try (Orders table = new Orders(rig, Orders.Key.INTEGER, 10 * MILLION)) {
      String delete = "DELETE /*+ BATCHED */ FROM sbtest1 WHERE id % 10 = 0";
      Rig.report(
          "Batched DELETE of a tenth of 10 million rows, in a heap of 512 MB: %.0f s",
          Rig.seconds(() -> rig.run(table.database(), delete, JobOptions.NONE)));
    }
    rig.resizeBufferPool(2);
  }

  /** MySQL ignores the hint, so both rivals get the same text. */
  private void race(String title, Orders table, String sql) {
    Rig.race(
        title,
        RUNS,
        ImmutableMap.of(
            "one statement",
            () -> Rig.seconds(() -> rig.sql(table.database(), sql)),
            "batched",
            () -> Rig.seconds(() -> rig.run(table.database(), sql, JobOptions.NONE))));
  }
}
