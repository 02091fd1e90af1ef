package dev.alterflow.activities.execute;

import dev.alterflow.activities.mysql.TargetSession;

/** Tunes a session of its own for building indexes. */
public final class IndexBuilds {
  /**
   * With MySQL's default of 1 MiB, a build merges many short runs. More than this gains nothing.
   */
  private static final long SORT_BUFFER_BYTES = 96L << 20;

  private IndexBuilds() {}

  public static void widenSortBuffer(TargetSession session) {
    // GREATEST of an unsigned and a signed number is a decimal, which the variable refuses.
    session.change(
        "SET @widened = 1 /*!80027 , innodb_ddl_buffer_size ="
            + " CAST(GREATEST(@@innodb_ddl_buffer_size, "
            + SORT_BUFFER_BYTES
            + ") AS UNSIGNED) */");
  }
}
