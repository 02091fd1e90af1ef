package dev.alterflow.server.jobs;

import static dev.alterflow.server.jobs.Checks.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The table note has no key, so it cannot be copied, and is too large for MySQL's own copy. */
class ForesightTest {
  private static final String WIDEN = "ALTER TABLE note MODIFY n BIGINT NOT NULL";

  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @BeforeEach
  void createTables() {
    Checks.run(
        stack,
        database,
        "CREATE TABLE tag (id INT PRIMARY KEY, a INT)",
        "CREATE TABLE note (n INT NOT NULL)",
        "INSERT INTO note SELECT n FROM util.seq WHERE n <= 5100");
  }

  @Test
  void aScriptThatWouldBeRefusedHalfwayMakesNoJob() {
    assertRefused(
        () ->
            submit(
                "ALTER TABLE tag DROP a; RENAME TABLE note TO memo; "
                    + WIDEN.replace("note", "memo")),
        ErrorCode.UNSUPPORTED_TABLE,
        "statement 3 of 3");
    assertThat(
            stack
                .jobs()
                .list(
                    new JobFilter(null, database, null, null, null, null, 1), Set.of(Stack.TARGET)))
        .isEmpty();
  }

  @Test
  void aBackfillIsForeseenToo() {
    String add = "ALTER TABLE note ADD m INT; UPDATE %s note SET m = n; ";
    assertRefused(
        () -> submit(add.formatted("/*+ BATCHED */")), ErrorCode.UNSUPPORTED_TABLE, "in chunks");
    assertRefused(() -> submit(add.formatted("") + WIDEN), ErrorCode.UNSUPPORTED_TABLE, "3 of 3");
    assertRefused(
        () -> submit("CREATE TABLE old (n INT) ENGINE=MyISAM; INSERT INTO old VALUES (1)"),
        ErrorCode.UNSUPPORTED_TABLE,
        "2 of 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE note; ", "DELETE FROM note; "})
  void anEarlierStatementCanLiftTheRefusal(String earlier) {
    submit(earlier + WIDEN).forEach(stack::finish);
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM note")).isEqualTo("0");
  }

  @Test
  void aJobAheadCanLiftTheRefusal() {
    Job ahead =
        stack.submit(
            database, "TRUNCATE note", JobOptions.builder().cutOver(CutOverMode.MANUAL).build());
    Checks.awaitState(stack, ahead, JobState.READY);
    List<Job> jobs = submit("ALTER TABLE tag DROP a; " + WIDEN);
    stack.act(ahead, JobAction.CUT_OVER);
    assertThat(jobs).hasSize(2).allSatisfy(stack::finish);
  }

  private List<Job> submit(String script) {
    return stack.submitScript(database, script, JobOptions.NONE);
  }
}
