package dev.alterflow.server.gateway;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.api.Json;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that returns given rows. The gateway has the target produce its own results that way, so
 * they come in the client's character set and in the form of the protocol that it has chosen.
 */
final class ResultQuery {
  private final List<String> columns = new ArrayList<>();
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  /** The columns that are not among the numbers hold text. */
  ResultQuery(List<String> numbers, List<String> names) {
    for (String name : names) {
      String type = numbers.contains(name) ? "BIGINT" : "VARCHAR(1024) CHARACTER SET utf8mb4";
      columns.add("%s %s PATH '$[%d]'".formatted(Quote.identifier(name), type, columns.size()));
    }
  }

  void add(@Nullable Object... values) {
    rows.add(Arrays.asList(values));
  }

  /** The LIMIT overrides the session's sql_select_limit. */
  String sql() {
    return TargetConnection.SELECT
        + "* FROM JSON_TABLE(%s, '$[*]' COLUMNS (%s)) AS alterflow LIMIT %d"
            .formatted(Quote.text(Json.write(rows)), String.join(", ", columns), rows.size());
  }
}
