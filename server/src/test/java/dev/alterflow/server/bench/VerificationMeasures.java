package dev.alterflow.server.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What it costs to compare two tables by a join, and by checksums. All of it is bare SQL. */
record VerificationMeasures(Rig rig) {
  private static final int ROWS = 1_000_000;
  private static final int CHUNK = 20_000;

  private static final String RANGE = " WHERE id > %1$d AND id <= %2$d";

  void checksums() {
    race(
        "Three integers",
        "k INT NOT NULL, j INT NOT NULL",
        "CRC32(n) % 1000000, n",
        List.of("k", "j"),
        List.of());
    race(
        "sysbench's columns",
        "k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL",
        "CRC32(n) % 1000000, LEFT(SHA2(n, 512), 120), LEFT(SHA2(n, 256), 60)",
        List.of("k"),
        List.of("c", "pad"));
    race(
        "Eight mixed columns",
        "a INT, b BIGINT, d DATETIME, e DATETIME(6), m DECIMAL(12,2), s VARCHAR(40), u VARCHAR(99)",
        "n, n * 1000, NOW() + INTERVAL n SECOND, NOW(6), n / 100, LEFT(SHA2(n, 256), 20), LEFT(SHA2(n, 512), 40)",
        List.of("a", "b", "d", "e", "m"),
        List.of("s", "u"));
  }

  private void race(
      String title, String columns, String values, List<String> plain, List<String> texts) {
    String database = rig.mysql().newDatabase();
    for (String table : List.of("old", "new")) {
      rig.sql(
          database,
          "SET sql_log_bin = 0",
          "CREATE TABLE %s (id INT PRIMARY KEY, %s) CHARSET utf8mb4".formatted(table, columns),
          ("INSERT INTO %s SELECT n, %s FROM (SELECT (a.n - 1) * 100000 + b.n AS n"
                  + " FROM util.seq a STRAIGHT_JOIN util.seq b WHERE a.n <= %d) numbers")
              .formatted(table, values, ROWS / 100_000));
    }
    String same =
        each(plain, "old.%1$s <=> new.%1$s AND ")
            + each(texts, "old.%1$s COLLATE utf8mb4_0900_bin <=> new.%1$s AND ")
            + "new.id IS NOT NULL";
    String differing = " WHERE old.id > %1$d AND old.id <= %2$d AND NOT (" + same + ")";
    String count = "SELECT COUNT(*) FROM ";
    // Without the lengths and the marks for NULL, different rows could give the same text.
    String row =
        "CONCAT_WS(',', id"
            + each(plain, ", IFNULL(%s, 'null')")
            + each(texts, ", IFNULL(LENGTH(%1$s), 'null'), %1$s")
            + ")";
    String checksum = "SELECT COUNT(*), BIT_XOR(UNHEX(SHA2(" + row + ", 256))) FROM ";
    Rig.race(
        title,
        3,
        ImmutableMap.of(
            "the hash join, with both counts",
            () ->
                inChunks(
                    database,
                    "SELECT /*+ SET_VAR(join_buffer_size = 64M) */ old.id FROM old LEFT JOIN new"
                        + " ON new.id + 0 = old.id AND new.id > %1$d AND new.id <= %2$d"
                        + differing,
                    count + "old" + RANGE,
                    count + "new" + RANGE),
            "a look-up of each row, with both counts",
            () ->
                inChunks(
                    database,
                    "SELECT old.id FROM old LEFT JOIN new ON new.id = old.id" + differing,
                    count + "old" + RANGE,
                    count + "new" + RANGE),
            "SHA-256 of each row",
            () -> inChunks(database, checksum + "old" + RANGE, checksum + "new" + RANGE)));
    rig.sql(database, "DROP DATABASE " + database);
  }

  private double inChunks(String database, String... queries) {
    String[] statements =
        IntStream.iterate(0, after -> after < ROWS, after -> after + CHUNK)
            .boxed()
            .flatMap(
                after -> Stream.of(queries).map(query -> query.formatted(after, after + CHUNK)))
            .toArray(String[]::new);
    return Rig.seconds(() -> rig.sql(database, statements));
  }

  private static String each(List<String> columns, String form) {
    return columns.stream().map(form::formatted).collect(joining());
  }
}
