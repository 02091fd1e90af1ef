package dev.alterflow.activities.mysql.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.alterflow.api.AlterflowException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class ScriptFuzzTest {
  private static final List<String> HOSTILE =
      List.of(
          ";",
          "$$",
          "//",
          "'",
          "\"",
          "`",
          "\\",
          "-- ",
          "#",
          "/*",
          "/*!",
          "*/",
          "\n",
          " ",
          "é",
          "\nDELIMITER ;\n",
          "USE x;",
          "(");
  private static final List<String> WORDS =
      List.of(
          "CREATE ",
          "ALTER ",
          "DROP ",
          "TABLE ",
          "VIEW ",
          "INDEX ",
          "PROCEDURE ",
          "SET ",
          "USE ",
          "DATABASE ",
          "RENAME ",
          "TO ",
          "ON ",
          "AS ",
          "SELECT ",
          "FROM ",
          "WITH ",
          "BEGIN ",
          "END ",
          "CHANGE ",
          "CONSTRAINT ",
          "REFERENCES ",
          "NAMES ",
          "LOCK ",
          "sql_mode",
          "t ",
          "1",
          ".",
          ",",
          ")",
          "=",
          "@",
          "@@",
          "{",
          "\r",
          "/*!80000 ");
  private static final List<String> OPENINGS =
      List.of(
          "",
          "SET ",
          "ALTER TABLE t ",
          "CREATE TABLE t ",
          "CREATE VIEW v AS ",
          "CREATE INDEX i ON t ",
          "CREATE PROCEDURE p() ",
          "ALTER DATABASE ",
          "DELIMITER ");

  @Test
  void findsTheStatementsThatAScriptWasMadeOf() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      StringBuilder script = new StringBuilder();
      List<Tuple> expected = new ArrayList<>();
      String delimiter = ";";
      for (int left = random.nextInt(6); left >= 0; left--) {
        if (random.nextInt(3) == 0) {
          delimiter = pick(random, List.of(";", "$$", "//", ";;", "|"));
          script.append("\nDELIMITER ").append(delimiter).append('\n');
        }
        script.append(filler(random));
        String statement = statement(random, !delimiter.equals(";"));
        expected.add(tuple(statement, 1 + Source.lineEnds(script.toString(), 0, script.length())));
        script.append(statement).append(filler(random));
        script.append(left > 0 || random.nextBoolean() ? delimiter + " " : "");
      }
      String text = script.toString();
      assertThat(Scripts.read(random.nextBoolean() ? text : "\uFEFF" + text.replace("\n", "\r\n")))
          .as("seed %d: %s", seed, text)
          .extracting(Statement::sql, Statement::line)
          .isEqualTo(expected);
    }
  }

  @Test
  void readsOrRefusesAnyText() {
    int accepted = 0;
    for (int seed = 0; seed < 10_000; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder(pick(random, OPENINGS));
      for (int left = random.nextInt(10); left > 0; left--) {
        text.append(pick(random, random.nextInt(4) == 0 ? HOSTILE : WORDS));
      }
      try {
        for (Statement read : Scripts.read(text.toString())) {
          assertThat(Script.reread(read.sql(), read.database(), read.session(), Scripts.VERSION))
              .extracting(Statement::changes, Statement::alteration)
              .containsExactly(read.changes(), read.alteration());
          accepted++;
        }
      } catch (AlterflowException refusal) {
        assertThat(refusal).as("seed %d", seed).hasMessageStartingWith("Cannot accept");
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + text, e);
      }
    }
    assertThat(accepted).isPositive();
  }

  private static String statement(Random random, boolean mayBeProgram) {
    String name = "`n" + noise(random).replace("`", "``") + "n`";
    String quote = pick(random, List.of("'", "\""));
    String escaped = random.nextBoolean() ? "\\" + quote : quote + quote;
    String string = quote + noise(random).replace("\\", "\\\\").replace(quote, escaped) + quote;
    return switch (random.nextInt(mayBeProgram ? 4 : 3)) {
      case 0 -> "DROP TABLE " + filler(random) + name;
      case 1 -> "ALTER TABLE " + name + filler(random) + " COMMENT " + string;
      case 2 -> "/*!50000 ALTER TABLE t */" + filler(random) + "/*! COMMENT " + string + " */";
      default -> "CREATE PROCEDURE p() BEGIN SELECT " + string + ";" + filler(random) + " END";
    };
  }

  private static String filler(Random random) {
    String noise = noise(random);
    return switch (random.nextInt(6)) {
      case 0 -> " -- " + noise.replace("\n", "") + "\n";
      case 1 -> " #" + noise.replace("\n", "") + "\n";
      case 2 -> " /* " + noise.replace("*/", "* /") + " */ ";
      case 3 -> " /*!99999 " + noise.replace("*", "") + " */ ";
      case 4 -> "\n\t";
      default -> "";
    };
  }

  private static String noise(Random random) {
    return Stream.generate(() -> pick(random, HOSTILE)).limit(random.nextInt(5)).collect(joining());
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
