package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;

/** Tunes a session of its own for building indexes. */
public final class IndexBuilds {
  /**
   * MySQL's default of 1 MiB makes a build merge many short runs, and long ones miss the caches.
   */
  private static final long BYTES_PER_ROW = 48;

  private static final long MOST_BYTES = 96L << 20;

  private IndexBuilds() {}

  /** More threads than the server has room for only make more runs to merge. */
  public static void limitThreads(TargetSession session, int threads) {
    for (String setting : List.of("innodb_parallel_read_threads", "innodb_ddl_threads")) {
      session.change(
          "SET @limited = 1 /*!80027 , %1$s = CAST(LEAST(@@%1$s, %2$d) AS UNSIGNED) */"
              .formatted(setting, threads));
    }
  }

  public static void widenSortBuffer(TargetSession session, long rows) {
    // GREATEST of an unsigned and a signed number is a decimal, which the variable refuses.
    session.change(
        "SET @widened = 1 /*!80027 , innodb_ddl_buffer_size ="
            + " CAST(GREATEST(@@innodb_ddl_buffer_size, "
            + Math.min(MOST_BYTES, BYTES_PER_ROW * rows)
            + ") AS UNSIGNED) */");
  }
}
