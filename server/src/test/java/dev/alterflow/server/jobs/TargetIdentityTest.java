package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Receipt;
import dev.alterflow.api.Submission;
import dev.alterflow.api.TargetStatus;
import dev.alterflow.api.Warning;
import dev.alterflow.server.testing.Stack;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/**
 * A target's address comes to lead to a replica that is behind, or to another server altogether.
 */
class TargetIdentityTest {
  private static final String WIDEN = "ALTER TABLE t MODIFY n BIGINT";

  @Test
  void aLostSwapIsShownAndAnUnrelatedServerHoldsJobsUntilItIsAccepted() throws IOException {
    try (MySqlServer primary = MySqlServer.start();
        MySqlServer replica = primary.replica();
        MySqlServer unrelated = MySqlServer.start();
        Forwarder address = new Forwarder(primary);
        Stack stack =
            Stack.builder()
                .mysql(primary)
                .metadata(MySqlServer.shared())
                .main(
                    target ->
                        TargetSettings.withDefaults(target.name(), address.through(target.login())))
                .build();
        TargetSession promoted = replica.root()) {
      String shop = primary.newDatabase();
      Checks.run(
          stack, shop, "CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 1)");
      Job replicated = stack.finish(stack.submit(shop, "CREATE TABLE u (id INT)"));
      stack.finish(stack.submit(shop, "INSERT INTO u VALUES (1)"));
      Job copy = Checks.awaitState(stack, widenUnderKey(stack, shop).jobs().get(0), JobState.READY);
      Checks.eventually(
          "the replica to have the shadow",
          () ->
              !Checks.leftovers(replica, copy).isEmpty()
                  && Checks.leftovers(replica, copy).equals(Checks.leftovers(primary, copy)));
      promoted.execute("STOP REPLICA");
      stack.finish(stack.act(copy, JobAction.CUT_OVER));
      Job insert = stack.finish(stack.submit(shop, "INSERT INTO u VALUES (2)"));
      address.pointAt(replica);
      primary.kill();

      Checks.eventually("the loss to be noticed", () -> status(stack).lostJobs().size() > 1);
      assertThat(status(stack).lostJobs()).containsExactly(copy.id(), insert.id());
      stack.jobs().purge(insert.id(), Stack.ACTOR);
      assertThat(status(stack).kept()).isEmpty();
      assertThat(stack.jobs().get(replicated.id()).warnings()).isEmpty();
      Job lost = stack.jobs().get(copy.id());
      assertThat(lost.warnings()).extracting(Warning::code).contains("CHANGE_LOST");
      assertThat(lost.revertibleUntil()).isNull();
      Checks.assertRefused(() -> widenUnderKey(stack, shop), ErrorCode.KEY_REUSED, "has lost");
      stack.jobs().purge(copy.id(), Stack.ACTOR);
      assertThat(widenUnderKey(stack, shop).repeated()).isTrue();
      assertThat(Checks.leftovers(replica, copy)).isEmpty();
      assertThat(status(stack).lostJobs()).isEmpty();

      Job keeper = stack.finish(stack.submit(shop, "DROP TABLE u"));
      stack.targets().setPaused(Stack.TARGET, true, Stack.ACTOR);
      Job drop = stack.submit(shop, "DROP TABLE t");
      address.pointAt(unrelated);
      replica.kill();
      holdsJobsOnAnUnrelatedServer(stack, unrelated, drop, keeper);
    }
  }

  private static void holdsJobsOnAnUnrelatedServer(
      Stack stack, MySqlServer server, Job drop, Job keeper) {
    TableName namesake = new TableName(drop.database(), "t");
    try (TargetSession unrelated = server.root()) {
      unrelated.execute("CREATE DATABASE " + namesake.schema());
      unrelated.execute("CREATE TABLE " + namesake.quoted() + " (id INT PRIMARY KEY)");
      stack.targets().setPaused(Stack.TARGET, false, Stack.ACTOR);

      Checks.awaitWaiting(stack, drop, "WRONG_SERVER");
      assertThat(status(stack).problem().code()).isEqualTo("WRONG_SERVER");
      assertThat(stack.targets().checks(Stack.TARGET))
          .anyMatch(check -> check.name().equals("identity") && !check.ok());
      Checks.assertRefused(
          () -> stack.submit(namesake.schema(), WIDEN), ErrorCode.WRONG_SERVER, "target accept");
      Checks.assertRefused(
          () -> stack.jobs().purge(keeper.id(), Stack.ACTOR),
          ErrorCode.WRONG_SERVER,
          "target accept");
      assertThat(Catalog.exists(unrelated, namesake)).isTrue();

      assertThat(stack.targets().accept(Stack.TARGET, Stack.ACTOR).problem()).isNull();
      stack.finish(drop);
      assertThat(Catalog.exists(unrelated, namesake)).isFalse();
    }
  }

  @Test
  void twoNamesForOneServerRunTheJobsOfADatabaseInOrder() {
    MySqlServer server = MySqlServer.shared();
    try (Stack stack =
        Stack.builder()
            .mysql(server)
            .addTarget(TargetSettings.withDefaults("alias", server.login()))
            .build()) {
      String shop = server.newDatabase();
      Checks.run(stack, shop, "CREATE TABLE t (id INT PRIMARY KEY, n INT)");
      Job first =
          Checks.awaitState(stack, stack.submit(shop, WIDEN, Options.MANUAL), JobState.READY);

      Job second = submitToAlias(stack, shop, "ALTER TABLE t ADD m INT");
      Checks.awaitWaiting(stack, second, "SHARED_SERVER");
      stack.finish(submitToAlias(stack, server.newDatabase(), "CREATE TABLE elsewhere (id INT)"));

      stack.finish(stack.act(first, JobAction.CUT_OVER));
      stack.finish(second);
      assertThat(stack.snapshot(shop).definitions().get("t")).contains("`n` bigint", "`m` int");
    }
  }

  private static Receipt widenUnderKey(Stack stack, String database) {
    return stack
        .jobs()
        .submit(new Submission(Stack.TARGET, database, WIDEN, Options.MANUAL), "V2", Stack.ACTOR);
  }

  private static Job submitToAlias(Stack stack, String database, String sql) {
    return stack
        .jobs()
        .submit(new Submission("alias", database, sql, null), null, Stack.ACTOR)
        .jobs()
        .get(0);
  }

  private static TargetStatus status(Stack stack) {
    return stack.targets().list().get(0);
  }
}
