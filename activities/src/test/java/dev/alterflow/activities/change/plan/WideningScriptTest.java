package dev.alterflow.activities.change.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.Problem;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The script in a refusal with error 3780 runs online, and changes only what it has to. */
class WideningScriptTest {
  private final Workbench bench = new Workbench();

  @AfterEach
  void close() {
    bench.close();
  }

  @Test
  void widensEveryEndAndKeepsTheRestOfEachColumn() {
    bench.run(
        "CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY, up INT, KEY (up), FOREIGN KEY (up) REFERENCES p (id))",
        "CREATE TABLE c (p INT DEFAULT 7 COMMENT 'it''s' PRIMARY KEY, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)",
        "CREATE TABLE g (id INT PRIMARY KEY, c INT, CONSTRAINT g_c FOREIGN KEY (c) REFERENCES c (p) ON UPDATE SET NULL)");
    List<String> expected =
        definitions("p", "c", "g").stream()
            .map(text -> text.replaceAll("(`(up|p|c)`) int", "$1 bigint"))
            .map(text -> text.replace("int NOT NULL AUTO", "bigint NOT NULL AUTO"))
            .toList();

    runAdvice("ALTER TABLE g MODIFY c BIGINT");

    assertThat(definitions("p", "c", "g")).isEqualTo(expected);
  }

  @Test
  void newCharacterSetShortensNoColumn() {
    bench.run(
        "CREATE TABLE p (code VARCHAR(40) PRIMARY KEY) CHARSET latin1",
        "CREATE TABLE c (id INT PRIMARY KEY, code VARCHAR(2), FOREIGN KEY (code) REFERENCES p (code)) CHARSET latin1",
        "INSERT INTO p VALUES ('longer than two')");

    runAdvice("ALTER TABLE c CONVERT TO CHARACTER SET utf8mb4");

    assertThat(bench.definition("p")).contains("`code` varchar(40) CHARACTER SET utf8mb4");
  }

  private void runAdvice(String sql) {
    Problem problem =
        catchThrowableOfType(AlterflowException.class, () -> bench.plan(sql)).problem();
    assertThat(problem.mysqlErrno()).isEqualTo(3780);
    for (String statement : problem.message().lines().skip(1).toList()) {
      bench.carryOut(statement, bench.plan(statement));
    }
  }

  private List<String> definitions(String... tables) {
    return Stream.of(tables).map(bench::definition).toList();
  }
}
