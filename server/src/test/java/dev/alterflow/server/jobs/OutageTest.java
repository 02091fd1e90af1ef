package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Submission;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import dev.alterflow.server.testing.TemporalServer;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each server goes away in the middle of a copy, and comes back. */
class OutageTest {
  @Test
  void withoutTemporalJobsAreAcceptedAndSayWhyTheyWait() {
    try (TemporalServer temporal = TemporalServer.start();
        Stack stack = Stack.builder().temporal(temporal).build();
        Ledger ledger = Ledger.create(stack.mysql(), 20_000).start()) {
      Job copy =
          stack.awaitCopied(stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 1);
      temporal.kill();
      Job create = stack.submit(ledger.database(), "CREATE TABLE t (id INT)");
      assertThat(Checks.awaitWaiting(stack, create, "TEMPORAL_UNAVAILABLE").state())
          .isEqualTo(JobState.QUEUED);
      stack.jobs().tune(copy.id(), Options.FULL_SPEED, Stack.ACTOR);
      temporal.restart();
      stack.finish(create);
      assertThat(stack.finish(copy).warnings()).isEmpty();
    }
  }

  @Test
  void withoutTheMetadataServerRequestsAreRefusedAndJobsGoOnAfterwards() {
    try (MySqlServer metadata = MySqlServer.start();
        Stack stack = Stack.builder().mysql(MySqlServer.shared()).metadata(metadata).build();
        Ledger ledger = Ledger.create(stack.mysql(), 20_000).start()) {
      Job copy =
          stack.awaitCopied(stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 1);
      stack.jobs().tune(copy.id(), new JobPatch(null, null, 5000L, null), Stack.ACTOR);
      metadata.kill();
      Checks.assertRefused(
          () -> stack.submit(ledger.database(), "CREATE TABLE t (id INT)"),
          ErrorCode.UNAVAILABLE,
          "metadata server");
      metadata.restart();
      assertThat(stack.finish(copy).warnings()).isEmpty();
      assertThat(stack.jobs().list(JobFilter.ALL, Set.of(Stack.TARGET))).hasSize(1);
    }
  }

  @Test
  void targetThatIsAwayHoldsUpOnlyItsOwnJobs() {
    MySqlServer shared = MySqlServer.shared();
    try (Stack stack =
        Stack.builder()
            .metadata(shared)
            .addTarget(TargetSettings.withDefaults("other", shared.login()))
            .build()) {
      String database = Ledger.create(stack.mysql(), 20_000).database();
      Job copy = stack.awaitCopied(stack.submit(database, Ledger.WIDEN, Options.slowly(100)), 1);
      stack.mysql().kill();
      Checks.awaitWaiting(stack, copy, "TARGET_UNAVAILABLE");
      Checks.assertRefused(
          () -> stack.submit(database, "CREATE TABLE t (id INT)"),
          ErrorCode.UNAVAILABLE,
          "Target main");
      stack.finish(
          stack
              .jobs()
              .submit(
                  new Submission("other", shared.newDatabase(), "CREATE TABLE t (id INT)", null),
                  null,
                  Stack.ACTOR)
              .jobs()
              .get(0));
      stack.jobs().tune(copy.id(), Options.FULL_SPEED, Stack.ACTOR);
      stack.mysql().restart();
      assertThat(stack.finish(copy).warnings()).isEmpty();
      assertThat(Checks.value(stack, database, "SELECT COUNT(*) FROM ledger")).isEqualTo("20000");
    }
  }
}
