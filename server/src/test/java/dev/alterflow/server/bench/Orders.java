package dev.alterflow.server.bench;

import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.ServerProcess;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import java.util.ArrayList;
import java.util.List;

/** sysbench's table, in a database of its own: 200 bytes a row, and three secondary indexes. */
final class Orders implements AutoCloseable {
  /** The primary keys, each with its values for the row number n. */
  enum Key {
    INTEGER("id INT AUTO_INCREMENT PRIMARY KEY", "n"),
    COMPOSITE("shop INT, id INT, PRIMARY KEY (shop, id)", "n DIV 1000, n % 1000"),
    TEXT("id VARCHAR(32) PRIMARY KEY", "CONCAT('order-', LPAD(n, 12, '0'))");

    private final String columns;
    private final String values;

    Key(String columns, String values) {
      this.columns = columns;
      this.values = values;
    }
  }

  private static final int ROWS_AT_ONCE = 100_000;
  static final String INDEXES = "ADD KEY (k), ADD KEY (c(20)), ADD KEY (pad(12), k)";

  private final Rig rig;
  private final String database;
  private final int rows;
  private boolean wide;

  Orders(Rig rig, Key key, int rows) {
    this.rig = rig;
    this.rows = rows;
    database = rig.mysql().newDatabase();
    sql(
        "CREATE TABLE sbtest1 ("
            + key.columns
            + ", k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL)");
    for (int done = 0; done < rows; done += ROWS_AT_ONCE) {
      sql(
          "SET sql_log_bin = " + (rig.replica().isPresent() ? 1 : 0),
          """
    INSERT INTO sbtest1
    SELECT %s, CRC32(n) %% 1000000, LEFT(SHA2(n, 512), 120), LEFT(SHA2(n, 256), 60)
    FROM (SELECT n + %d AS n FROM util.seq WHERE n <= %d) numbers
    """
              .formatted(key.values, done, rows - done));
    }
    sql(
        "SET innodb_ddl_buffer_size = 100000000",
        "ALTER TABLE sbtest1 " + INDEXES,
        "ANALYZE TABLE sbtest1");
  }

  String database() {
    return database;
  }

  int rows() {
    return rows;
  }

  /** Changes k from INT to BIGINT, or back, so that one table serves every run. */
  String nextChange() {
    wide = !wide;
    return "MODIFY k " + (wide ? "BIGINT" : "INT") + " NOT NULL";
  }

  /** Each of these returns the seconds that one change took. */
  double byAlterflow(JobOptions options) {
    List<Job> jobs = new ArrayList<>();
    double seconds =
        Rig.seconds(
            () -> jobs.addAll(rig.run(database, "ALTER TABLE sbtest1 " + nextChange(), options)));
    rig.client().purge(jobs.get(0).id());
    return seconds;
  }

  /** MySQL cannot change a type in place. This rebuild is what that would cost. */
  double byRebuildInPlace() {
    return Rig.seconds(() -> sql("ALTER TABLE sbtest1 FORCE, ALGORITHM = INPLACE"));
  }

  double byBareSql(boolean indexesKept) {
    return new BareCopy(this).run(wide ? "INT" : "BIGINT", indexesKept);
  }

  double byPercona() {
    return Rig.seconds(
        () ->
            Programs.run(
                List.of(
                    Programs.find("pt-online-schema-change"),
                    "--execute",
                    "--alter=" + nextChange(),
                    "--no-version-check",
                    "--recursion-method=none",
                    "h=%s,P=%d,u=root,D=%s,t=sbtest1"
                        .formatted(ServerProcess.HOST, rig.mysql().port(), database))));
  }

  void sql(String... statements) {
    rig.sql(database, statements);
  }

  @Override
  public void close() {
    sql("DROP DATABASE " + database);
  }
}
