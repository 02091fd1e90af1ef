package dev.alterflow.activities.mysql.sql;

import static dev.alterflow.activities.mysql.sql.Scripts.assertRefused;
import static dev.alterflow.activities.mysql.sql.Scripts.read;
import static dev.alterflow.api.ErrorCode.TOO_LARGE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class ScriptLimitsTest {
  @Test
  void countsBytes() {
    String opening = "ALTER TABLE t COMMENT '";
    int room = ScriptText.MAX_BYTES - opening.length() - 1;
    assertThat(read(opening + "x".repeat(room) + "'")).hasSize(1);
    assertRefused(opening + "x".repeat(room - 1) + "é'", TOO_LARGE, "16 MiB");
  }

  @Test
  void countsTheStatementsThatMakeJobs() {
    String full = "BEGIN; DROP TABLE t;\n".repeat(Script.MAX_STATEMENTS);
    assertThat(read(full)).hasSize(Script.MAX_STATEMENTS);
    assertRefused(full + "DROP TABLE t", TOO_LARGE, "line 20001", "20,000");
  }

  @Test
  void countsNames() {
    assertRefused("DROP TABLE " + "t,".repeat(Names.LIMIT) + "t", TOO_LARGE, "200,000 objects");
  }

  @Test
  void countsEveryKindOfNesting() {
    List<List<String>> forms =
        List.of(
            List.of("CREATE VIEW v AS SELECT ", "(", "1", ")"),
            List.of("CREATE VIEW v AS SELECT ", "f(", "1", ")"),
            List.of("CREATE VIEW v AS SELECT ", "(SELECT ", "1", ")"),
            List.of("CREATE VIEW v AS SELECT ", "CASE WHEN 1 THEN ", "1", " END"),
            List.of("CREATE VIEW v AS SELECT ", "NOT ", "1", ""),
            List.of("CREATE VIEW v AS SELECT ", "~", "1", ""),
            List.of("CREATE PROCEDURE p() ", "BEGIN ", "DO 1", "; END"),
            List.of("CREATE PROCEDURE p() ", "IF (a) THEN ", "DO 1", "; END IF"),
            List.of("CREATE PROCEDURE p() ", "WHILE a DO ", "DO 1", "; END WHILE"));
    for (List<String> form : forms) {
      assertThat(read(nested(form, Nesting.LIMIT))).hasSize(1);
      assertRefused(nested(form, Nesting.LIMIT + 1), TOO_LARGE, "line 1", "100 levels");
      assertRefused(nested(form, 50_000), TOO_LARGE, "100 levels");
    }
  }

  @Test
  void letsNothingButAParenthesisCloseOne() {
    assertRefused("CREATE VIEW v AS SELECT " + "( } END ".repeat(50_000), TOO_LARGE, "100 levels");
  }

  @Test
  void takesNoSequenceForNesting() {
    String statements =
        """
        IF (a) THEN DROP TABLE IF EXISTS t; END IF;
        CREATE TABLE IF NOT EXISTS t (a INT);
        SELECT begin, CASE WHEN a THEN IF(a, REPEAT('a', 2), 0) END FROM t;
        """;
    assertThat(read("CREATE PROCEDURE p() BEGIN " + statements.repeat(150) + " END")).hasSize(1);
  }

  @Test
  void readsAMillionTokens() {
    assertThat(
            Scripts.one("CREATE VIEW v AS SELECT 1 IN (" + "1,".repeat(500_000) + "1) FROM t")
                .reads())
        .map(ObjectName::name)
        .containsExactly("t");
  }

  private static String nested(List<String> form, int depth) {
    return form.get(0) + form.get(1).repeat(depth) + form.get(2) + form.get(3).repeat(depth);
  }
}
