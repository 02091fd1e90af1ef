package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Semi-sync holds each commit after its events are in the log, so a hasty re-read is stale. */
class BarrierTest {
  @Test
  void changeIsReadAgainOnlyOnceItsCommitIsVisible() {
    try (MySqlServer primary = MySqlServer.start();
        MySqlServer replica = primary.replica();
        Stack stack = Stack.builder().mysql(primary).metadata(MySqlServer.shared()).build();
        TargetSession root = primary.root();
        TargetSession replicaRoot = replica.root()) {
      root.execute("INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'");
      root.execute("SET GLOBAL rpl_semi_sync_source_timeout = 1000");
      replicaRoot.execute("STOP REPLICA");
      String database = Ledger.create(primary, 100).database();
      Job job =
          Checks.awaitState(
              stack, stack.submit(database, Ledger.WIDEN, Options.MANUAL), JobState.READY);

      // Just before a round takes its keys, a write is logged and then held for a second.
      AtomicInteger writes = new AtomicInteger();
      List<CompletableFuture<Void>> held = new CopyOnWriteArrayList<>();
      stack.setFaultPoints(
          (id, point) -> {
            if (point.equals("follow:before-round")
                && writes.get() < 3
                && held.stream().allMatch(Future::isDone)) {
              held.add(holdWrite(stack, root, database, writes.incrementAndGet()));
            }
          });
      Checks.eventually(
          "three held writes", () -> held.size() == 3 && held.stream().allMatch(Future::isDone));
      held.forEach(CompletableFuture::join);

      // Verification is over, so nothing but the barrier keeps these writes.
      stack.act(job, JobAction.CUT_OVER);
      stack.finish(job);
      assertThat(
              Checks.value(
                  stack,
                  database,
                  "SELECT GROUP_CONCAT(amount ORDER BY id) FROM ledger WHERE id <= 3"))
          .isEqualTo("7,7,7");
    }
  }

  private static CompletableFuture<Void> holdWrite(
      Stack stack, TargetSession root, String database, int id) {
    // After each timeout the server stops waiting, until the plugin is switched on again.
    root.execute("SET GLOBAL rpl_semi_sync_source_enabled = OFF");
    root.execute("SET GLOBAL rpl_semi_sync_source_enabled = ON");
    CompletableFuture<Void> write =
        CompletableFuture.runAsync(
            () -> Checks.run(stack, database, "UPDATE ledger SET amount = 7 WHERE id = " + id));
    Checks.eventually(
        "the commit to be held",
        () ->
            write.isDone()
                || root.first(
                        "SELECT 1 FROM performance_schema.threads WHERE processlist_state LIKE 'Waiting for semi-sync%'")
                    .isPresent());
    return write;
  }
}
