package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutClient;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No member runs twice, whatever is lost. */
class RolloutRecoveryTest {
  private static final int MEMBERS = 12;

  @Test
  void survivesAKilledNodeTheLossOfTemporalsDataAndRestoredMetadata(@TempDir Path folder)
      throws Exception {
    try (Stack stack = Stack.builder().build()) {
      Tenants tenants = new Tenants("tenant").on(stack.mysql(), MEMBERS);
      Path dump = folder.resolve("dump.sql");
      long id;
      try (TargetSession holder = stack.connect(tenants.name(6));
          NodeProcess doomed = stack.startProcess()) {
        // These three use up the concurrency, so that some members still wait at the crash.
        holder.execute(
            "LOCK TABLES %s.login READ, %s.login READ, %s.login READ"
                .formatted(tenants.name(7), tenants.name(8), tenants.name(9)));
        RolloutClient client = doomed.client().rollouts();
        id = client.start(tenants.request(Tenants.COUNT).withLimits(0, 3, 0), null).id();
        Checks.eventually(
            "some members to be done", () -> client.get(id).count(MemberState.DONE) >= 2);
        doomed.kill();
      }
      RestoredMetadataTest.run(
          RestoredMetadataTest.client(
                  stack, "mysqldump", "--set-gtid-purged=OFF", stack.metadataSchema())
              .redirectOutput(dump.toFile()));

      try (Node node = stack.startNode(RestoredMetadataTest.inNewNamespace(stack))) {
        Tenants.reach(node.rollouts(), id, RolloutState.DONE);
      }
      assertThat(tenants.values(stack.mysql(), MEMBERS, "SELECT MAX(seen) FROM login"))
          .containsOnly("1");

      RestoredMetadataTest.run(
          RestoredMetadataTest.client(stack, "mysql", stack.metadataSchema())
              .redirectInput(dump.toFile()));
      Rollouts restored = stack.startNode(RestoredMetadataTest.inNewNamespace(stack)).rollouts();
      Rollout seen =
          Tenants.await(restored, id, rollout -> rollout.state() != RolloutState.RUNNING);
      assertThat(seen.error().code()).isEqualTo("METADATA_RESTORED");
      restored.act(id, RolloutAction.RESUME, Stack.ACTOR);
      assertThat(Tenants.reach(restored, id, RolloutState.DONE).count(MemberState.DONE))
          .isEqualTo(MEMBERS);
      assertThat(tenants.values(stack.mysql(), MEMBERS, "SELECT MAX(seen) FROM login"))
          .containsOnly("1");
    }
  }
}
