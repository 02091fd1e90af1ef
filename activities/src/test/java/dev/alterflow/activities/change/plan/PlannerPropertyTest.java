package dev.alterflow.activities.change.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlannerPropertyTest {
  @Test
  void plansEndAsPlainMySqlDoes() {
    long seed = Long.getLong("seed", 2);
    System.out.println("Seed " + seed);
    try (Workbench live = new Workbench();
        Workbench twin = new Workbench()) {
      for (String sql :
          new RandomDdl(seed, List.of(live.schema())).next(Integer.getInteger("statements", 70))) {
        Optional<Integer> wanted =
            twin.errorOf(sql.replace(live.schema(), twin.schema())).map(MySqlException::errno);
        assertThat(errorOfPlanned(live, sql)).as(sql).isEqualTo(wanted);
      }
      assertThat(definitions(live)).isEqualTo(definitions(twin));
      assertThat(live.workingSchemas()).isEmpty();
    }
  }

  private static Optional<Integer> errorOfPlanned(Workbench bench, String sql) {
    Plan plan;
    try {
      plan = bench.plan(sql);
    } catch (AlterflowException e) {
      assertThat(e.problem().code()).as(e.getMessage()).isEqualTo("MYSQL_ERROR");
      return Optional.ofNullable(e.problem().mysqlErrno());
    }
    try {
      bench.carryOut(sql, plan);
      return Optional.empty();
    } catch (MySqlException e) {
      assertThat(plan.method()).as(sql).isEqualTo(Method.DIRECT);
      assertThat(plan).as(sql).isInstanceOf(Plan.Native.class);
      return Optional.of(e.errno());
    }
  }

  private static List<String> definitions(Workbench bench) {
    return bench.root().query("SHOW TABLES FROM " + bench.schema()).stream()
        .map(row -> bench.definition(row.text(0)))
        .toList();
  }
}
