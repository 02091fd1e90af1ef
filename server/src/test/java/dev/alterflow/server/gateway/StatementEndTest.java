package dev.alterflow.server.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("unit")
class StatementEndTest {
  private static final List<String> PIECES =
      List.of("'", "\"", "`", "\\", ";", "-", "--", " ", "\n", "#", "/*", "*/", "*", "/", "a");

  @ParameterizedTest
  @ValueSource(strings = {"", "ANSI_QUOTES", "NO_BACKSLASH_ESCAPES"})
  void agreesWithTheLexerWhereverTheTextIsCut(String sqlMode) {
    Dialect dialect = Dialect.of(80402, sqlMode);
    for (int seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed);
      String text = random.ints(12, 0, PIECES.size()).mapToObj(PIECES::get).collect(joining());
      Cursor cursor = new Cursor(text, dialect);
      int expected = cursor.skipPast(";") ? cursor.previous().start() : -1;

      byte[] bytes = text.getBytes(US_ASCII);
      int cut = random.nextInt(bytes.length);
      StatementEnd finder = new StatementEnd(dialect);
      int found = finder.find(bytes, 0, cut);
      assertThat(found >= 0 ? found : finder.find(bytes, cut, bytes.length))
          .as("seed %d: %s", seed, text)
          .isEqualTo(expected);
    }
  }
}
