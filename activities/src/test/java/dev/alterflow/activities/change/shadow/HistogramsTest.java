package dev.alterflow.activities.change.shadow;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.alterflow.activities.change.plan.Workbench;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Histogram;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.api.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistogramsTest {
  private final Workbench bench = new Workbench();

  @AfterEach
  void close() {
    bench.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MODIFY a INT, RENAME COLUMN b TO c, RENAME COLUMN c TO b, ALTER d SET DEFAULT 3",
        "DROP a, ADD a INT, CHANGE B b BIGINT, ADD UNIQUE (c)",
        "CONVERT TO CHARACTER SET utf8mb4"
      })
  void aCopyAndItsRevertKeepWhatMySqlKeeps(String clauses) {
    for (String table : List.of("reference", "t", "shadow")) {
      bench.run(
          "CREATE TABLE "
              + table
              + " (id INT PRIMARY KEY, a INT, b INT, c INT, d DECIMAL(8, 2),"
              + " `it's` VARCHAR(99), e ENUM('x', 'y'), at DATETIME) CHARSET latin1");
    }
    for (String table : List.of("reference", "t")) {
      bench.run(
          "INSERT INTO "
              + table
              + " SELECT n, n, n, n, n / 4, CONCAT(n, REPEAT('é', 90)), 1 + n % 2,"
              + " '2024-01-01' + INTERVAL n DAY FROM util.seq WHERE n <= 20",
          "ANALYZE TABLE "
              + table
              + " UPDATE HISTOGRAM ON a, b, c, d, `it's`, e, at WITH 7 BUCKETS");
    }
    bench.run("ALTER TABLE reference " + clauses, "ALTER TABLE shadow " + clauses);
    Alteration alteration =
        requireNonNull(bench.statement("ALTER TABLE t " + clauses).alteration());
    Map<String, JsonNode> original = histograms("t");

    Histograms.carryOver(bench.session(), definition("t"), definition("shadow"), alteration);

    assertThat(histograms("shadow")).isNotEmpty().isEqualTo(histograms("reference"));

    bench.run("ANALYZE TABLE shadow DROP HISTOGRAM ON at");
    Histograms.carryOver(bench.session(), definition("shadow"), definition("t"), alteration);

    original.remove("at");
    assertThat(histograms("t")).isEqualTo(original);
  }

  private TableDefinition definition(String table) {
    return Catalog.table(bench.root(), bench.table(table)).orElseThrow();
  }

  private Map<String, JsonNode> histograms(String table) {
    Map<String, JsonNode> byColumn = new HashMap<>();
    for (Histogram histogram : Histogram.of(bench.root(), bench.table(table))) {
      // MySQL prints a decimal that it was given as JSON without trailing zeros.
      byColumn.put(
          histogram.column(),
          Json.read(histogram.json().replaceAll("\\.0+,", ","), ObjectNode.class)
              .without("last-updated"));
    }
    return byColumn;
  }
}
