package dev.alterflow.server.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.sql.ClientText;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class QueryScanTest {
  private static final int VERSION = 80402;
  private static final List<String> BLANKS =
      List.of(
          " ",
          "\n",
          "\t",
          "\u00A0",
          "/* ; */",
          "-- '\n",
          "#\n",
          "/*!99999 DO 1 */",
          "/*!*/",
          "/*" + "x".repeat(1015) + "*/");
  private static final List<String> CHANGES =
      List.of(
          "alter table t force",
          "/*!50000DROP*/ VIEW v",
          "Truncate`t`",
          "CREATE SPATIAL INDEX i ON t (p)",
          "DELETE /*+ BATCHED */ FROM t");
  private static final List<String> OTHERS =
      List.of("SELECT 'a; b'", "DO '\\''", "UPDATE t SET dropped = 1", "(SELECT 1)");

  @Test
  void noChangeHidesBehindBlanksOrOtherStatements() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      String change =
          some(random, BLANKS, "")
              + CHANGES.get(random.nextInt(CHANGES.size()))
              + some(random, BLANKS, "");
      assertThat(ClientText.kindOf(change.getBytes(ISO_8859_1), VERSION))
          .as("seed %d", seed)
          .isEqualTo(ClientText.Kind.CHANGE);
      assertThat(isPlain(some(random, OTHERS, ";") + change + ";" + some(random, OTHERS, ";")))
          .as("seed %d", seed)
          .isFalse();
      assertThat(isPlain(some(random, OTHERS, "; "))).as("seed %d", seed).isTrue();
    }
  }

  private static boolean isPlain(String query) {
    QueryScan scan = new QueryScan(query.getBytes(ISO_8859_1), 0);
    return scan.startsPlainly() && scan.goesOnPlainly();
  }

  private static String some(Random random, List<String> choices, String suffix) {
    return random
        .ints(random.nextInt(4), 0, choices.size())
        .mapToObj(i -> choices.get(i) + suffix)
        .collect(joining());
  }
}
