package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Warning;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real replica is promoted, or the log is purged, in the middle of a copy. */
class FailoverTest {
  private static final String[] GTID = {"--gtid-mode=ON", "--enforce-gtid-consistency=ON"};

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void copyGoesOnWithGtidsAndStartsAgainWithout(boolean gtids) throws IOException {
    try (MySqlServer primary = gtids ? MySqlServer.start(GTID) : MySqlServer.start();
        MySqlServer replica = primary.replica();
        Forwarder address = new Forwarder(primary);
        Stack stack =
            Stack.builder()
                .mysql(primary)
                .metadata(MySqlServer.shared())
                .main(
                    target ->
                        TargetSettings.withDefaults(target.name(), address.through(target.login())))
                .build();
        TargetSession old = primary.root();
        TargetSession promoted = replica.root()) {
      Ledger ledger = Ledger.create(primary, 20_000).start();
      String database = ledger.database();
      Job job = stack.awaitCopied(stack.submit(database, Ledger.WIDEN, Options.slowly(500)), 1000);

      ledger.stop();
      // Changes to copied rows that the job first meets on the promoted replica.
      old.execute("SET GLOBAL read_only = ON");
      Checks.awaitWaiting(stack, job, "TARGET_READ_ONLY");
      old.execute("UPDATE " + database + ".ledger SET ref = CONCAT('late', id) WHERE id <= 100");
      Checks.eventually(
          "the replica to catch up",
          () ->
              Snapshot.of(replica, database).difference(Snapshot.of(primary, database)).isEmpty());
      promoted.execute("STOP REPLICA");
      promoted.execute(
          "UPDATE " + database + ".ledger SET ref = CONCAT('later', id) WHERE id <= 50");
      Map<String, List<String>> rows = Snapshot.of(replica, database).rows();
      address.pointAt(replica);
      primary.kill();

      stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
      assertThat(stack.finish(job).warnings())
          .extracting(Warning::code)
          .filteredOn(code -> !code.equals("UNLISTED_REPLICA"))
          .isEqualTo(gtids ? List.of() : List.of("COPY_RESTARTED"));
      ledger.verify(replica);
      Snapshot after = Snapshot.of(replica, database);
      assertThat(after.rows()).isEqualTo(rows);
      assertThat(after.definitions().get("ledger")).contains("`amount` bigint");
    }
  }

  @Test
  void purgedLogRestartsACopyAndRulesOutARevert() {
    try (Stack stack = Stack.builder().build();
        Ledger ledger = Ledger.create(stack.mysql(), 5000).start()) {
      Job job =
          stack.awaitCopied(
              stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(100)), 100);
      stack.act(job, JobAction.PAUSE);
      Checks.awaitState(stack, job, JobState.PAUSED);
      purgeLogs(stack);
      stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
      stack.act(job, JobAction.RESUME);
      assertThat(stack.finish(job).warnings())
          .extracting(Warning::code)
          .containsExactly("COPY_RESTARTED");

      purgeLogs(stack);
      Checks.assertRefused(
          () -> stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR),
          ErrorCode.NOT_REVERTIBLE,
          "purged");
    }
  }

  /** A file that a reader still has open is not purged, so this may take a few tries. */
  private static void purgeLogs(Stack stack) {
    try (TargetSession root = stack.mysql().root()) {
      root.execute("FLUSH BINARY LOGS");
      String newest = BinaryLog.end(root).file();
      Checks.eventually(
          "the old logs to be purged",
          () -> {
            root.execute("PURGE BINARY LOGS TO '" + newest + "'");
            return root.one("SHOW BINARY LOGS").text(0).equals(newest);
          });
    }
  }
}
