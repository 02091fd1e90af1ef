package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.Warning;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job will run. It is stored with the job as JSON.
 *
 * @param sql what a native method runs: the statement, with the algorithm and lock that were tried
 * @param timeZone the zone to run {@code sql} in
 * @param bounded whether a blocking statement is given up once it outlasts promise 4
 * @param before the altered table, for an ALTER; null otherwise
 * @param after what it becomes, under its final name
 * @param sideSchemas whether the working tables need schemas of their own, to keep CHECK names
 * @param setAside the tables of a DROP or TRUNCATE that are kept for a revert; empty if none is
 */
public record JobPlan(
    Method method,
    String reason,
    String sql,
    String timeZone,
    boolean bounded,
    boolean replicaSafe,
    long rowsEstimated,
    long extraBytes,
    @Nullable TableDefinition before,
    @Nullable TableDefinition after,
    boolean sideSchemas,
    List<TableName> setAside,
    boolean revertible,
    List<Warning> warnings) {
  /** The plan of a statement that just runs as written. */
  public static JobPlan direct(Statement statement, String reason) {
    return new JobPlan(
        Method.DIRECT,
        reason,
        statement.sql(),
        statement.session().timeZone(),
        false,
        false,
        0,
        0,
        null,
        null,
        false,
        List.of(),
        false,
        List.of());
  }

  JobPlan with(Warning warning) {
    List<Warning> all = Stream.concat(warnings.stream(), Stream.of(warning)).toList();
    return new JobPlan(
        method,
        reason,
        sql,
        timeZone,
        bounded,
        replicaSafe,
        rowsEstimated,
        extraBytes,
        before,
        after,
        sideSchemas,
        setAside,
        revertible,
        all);
  }

  static Warning destroys(String what) {
    return new Warning("DESTROYS_DATA", "This destroys " + what + " for good");
  }

  static Warning blocksWrites(TableName table) {
    return new Warning("BLOCKS_WRITES", "Writes to " + table + " wait until the statement ends");
  }
}
