package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.Receipt;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key stands for its jobs for as long as their database exists, and no longer. */
class IdempotencyKeyTest {
  private static final String V1 = "CREATE TABLE t (id INT PRIMARY KEY)";
  private static final String V2 = "ALTER TABLE t ADD n INT";

  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyKeyRunsAgainInADatabaseThatWasDroppedAndCreated(boolean throughAlterflow) {
    assertThat(List.of(repeated("V1", V1), repeated("V2", V2))).containsOnly(false);
    assertThat(List.of(repeated("V1", V1), repeated("V2", V2))).containsOnly(true);

    if (throughAlterflow) {
      stack.finish(stack.submit(null, "DROP DATABASE " + database));
      stack.finish(stack.submit(null, "CREATE DATABASE " + database));
    } else {
      recreateOutside();
    }
    stack.finish(stack.submit(database, "CREATE TABLE first_in_the_new_one (id INT)"));

    assertThat(List.of(repeated("V1", V1), repeated("V2", V2))).containsOnly(false);
    assertThat(Checks.value(stack, database, "SELECT COUNT(n) FROM t")).isEqualTo("0");
    assertThat(List.of(repeated("V1", V1), repeated("V2", V2))).containsOnly(true);
  }

  @Test
  void aMigrationThatDropsTheDatabaseDoesNotRunTheEarlierOnesAgain() {
    String first = "DROP TABLE IF EXISTS t; " + V1;
    String anew = "DROP DATABASE %1$s; CREATE DATABASE %1$s".formatted(database);
    repeated("V1", first);
    repeated("V2", anew + "; " + V1);
    Checks.run(stack, database, "INSERT INTO t VALUES (1)");

    assertThat(List.of(repeated("V1", first), repeated("V2", anew + "; " + V1))).containsOnly(true);
    assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM t")).isEqualTo("1");

    repeated("one-off:7", anew);
    assertThat(repeated("V1", first)).isFalse();
  }

  @Test
  void aDatabaseThatItsOwnJobsEmptiedIsStillTheSame() {
    String script = V1 + "; RENAME TABLE t TO u; DROP TABLE u";
    assertThat(repeated("V1", script)).isFalse();
    assertThat(repeated("V1", script)).isTrue();
  }

  @Test
  void aKeyIsRefusedWhereNeitherAnswerIsSafe() {
    String other = stack.mysql().newDatabase();
    String both = V1 + "; CREATE TABLE " + other + ".t (id INT)";
    repeated("both", both);
    recreateOutside();
    Checks.assertRefused(() -> repeated("both", both), ErrorCode.KEY_REUSED, "was dropped since");

    Checks.run(stack, database, V1);
    repeated("V2", V2);
    recreateOutside();
    Checks.run(stack, database, V1);
    Checks.assertRefused(() -> repeated("V2", V2), ErrorCode.KEY_REUSED, "may have been dropped");
  }

  @Test
  void lineEndsMakeNoDifference() {
    String file = V1 + ";\n" + V2 + ";\n";
    String windows = file.replace("\n", "\r\n");
    assertThat(repeated("V1", windows)).isFalse();
    assertThat(repeated("V1", file)).isTrue();

    // As version 0.1.0 stored it.
    try (TargetSession root = stack.mysql().root()) {
      long keys =
          root.execute(
              "UPDATE %1$s.ddl_request_key JOIN %1$s.ddl_statement USING (submission_id) SET body_digest = SHA2(?, 256) WHERE database_name = ?"
                  .formatted(stack.metadataSchema()),
              Json.write(List.of(windows, JobOptions.NONE)),
              database);
      assertThat(keys).isOne();
    }
    assertThat(List.of(repeated("V1", file), repeated("V1", windows))).containsOnly(true);
  }

  private boolean repeated(String key, String sql) {
    Receipt receipt =
        stack.jobs().submit(new Submission(Stack.TARGET, database, sql, null), key, Stack.ACTOR);
    receipt.jobs().forEach(stack::finish);
    return receipt.repeated();
  }

  private void recreateOutside() {
    Checks.run(stack, database, "DROP DATABASE " + database, "CREATE DATABASE " + database);
  }
}
