package dev.alterflow.server.bench;

import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The limit of a verified online copy: only its inserts, its index build and its comparison, as
 * plain SQL. It reads no log, stores no checkpoint, and knows where the chunks end.
 */
record BareCopy(Orders table) {
  private static final int CONNECTIONS = 2;
  private static final int CHUNK = 25_000;

  private static final String INSERT =
      "INSERT INTO bare SELECT * FROM sbtest1 o FORCE INDEX (PRIMARY) WHERE o.%1$s AND o.%2$s";

  private static final List<String> COMPARE =
      List.of(
          """
          SELECT /*+ SET_VAR(join_buffer_size = 64M) */ o.id FROM sbtest1 o FORCE INDEX (PRIMARY)
          LEFT JOIN bare n FORCE INDEX (PRIMARY) ON n.id + 0 = o.id AND n.%1$s AND n.%2$s
          WHERE o.%1$s AND o.%2$s AND NOT (o.k <=> n.k
            AND o.c COLLATE utf8mb4_0900_bin <=> n.c AND o.pad COLLATE utf8mb4_0900_bin <=> n.pad)
          """,
          "SELECT COUNT(*) FROM sbtest1 WHERE %1$s AND %2$s",
          "SELECT COUNT(*) FROM bare WHERE %1$s AND %2$s");

  /** Returns the seconds that it took to copy k as that type. */
  double run(String type, boolean indexesKept) {
    table.sql("CREATE TABLE bare LIKE sbtest1", "ALTER TABLE bare MODIFY k " + type + " NOT NULL");
    if (!indexesKept) {
      table.sql("ALTER TABLE bare DROP KEY k, DROP KEY c, DROP KEY pad");
    }
    double seconds =
        Rig.seconds(
            () -> {
              inStripes(CONNECTIONS, List.of(INSERT));
              if (indexesKept) {
                inStripes(CONNECTIONS, COMPARE);
              } else {
                atOnce(Stream.of(this::build, () -> inStripes(1, COMPARE)));
              }
            });
    table.sql("DROP TABLE bare");
    return seconds;
  }

  private void build() {
    table.sql(
        "SET innodb_ddl_buffer_size = " + 48 * table.rows(),
        "SET innodb_parallel_read_threads = 2, innodb_ddl_threads = 2",
        "ALTER TABLE bare " + Orders.INDEXES);
  }

  private void inStripes(int connections, List<String> statements) {
    int rows = table.rows() / connections;
    atOnce(
        IntStream.range(0, connections).mapToObj(n -> () -> inChunks(n * rows, rows, statements)));
  }

  private void inChunks(int start, int rows, List<String> statements) {
    List<String> all = new ArrayList<>(List.of("SET transaction_isolation = 'READ-COMMITTED'"));
    for (int after = start; after < start + rows; after += CHUNK) {
      for (String statement : statements) {
        all.add(statement.formatted("id > " + after, "id <= " + (after + CHUNK)));
      }
    }
    table.sql(all.toArray(String[]::new));
  }

  private static void atOnce(Stream<Runnable> work) {
    work.map(each -> Background.run("bare", each))
        .toList()
        .forEach(thread -> Background.join(thread, Stack.TIMEOUT));
  }
}
