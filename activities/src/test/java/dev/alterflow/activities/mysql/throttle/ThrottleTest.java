package dev.alterflow.activities.mysql.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.mysql.TargetSettings.Limits;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.WaitCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private static final Limits LAG = new Limits(Duration.ofSeconds(5), 0, 0);
  private static MySqlServer primary;
  private static MySqlServer replica;

  @BeforeAll
  static void start() {
    primary = MySqlServer.start();
    replica = primary.replica();
  }

  @AfterAll
  static void stop() {
    replica.close();
    primary.close();
  }

  @Test
  void holdsWhileAReplicaIsBehind() {
    try (Target target = target(LAG, replica.login());
        Throttle throttle = new Throttle(target);
        TargetSession writer = primary.root();
        TargetSession blocker = replica.root()) {
      awaitFree(throttle);
      blocker.execute("LOCK TABLES util.seq READ");
      // The lag counts from the time that the statement carries, which saves waiting for it.
      writer.execute("SET timestamp = UNIX_TIMESTAMP() - 100");
      writer.execute("UPDATE util.seq SET n = 0 WHERE n = 1");
      awaitHold(
          throttle, WaitCode.REPLICA_LAG, "Replica east is 1\\d\\d s behind; maxReplicaLag is 5 s");
      blocker.execute("UNLOCK TABLES");
      awaitFree(throttle);
    }
  }

  @Test
  void aStoppedChannelCountsAsLagging() {
    try (Target target = target(LAG, replica.login());
        Throttle throttle = new Throttle(target);
        TargetSession root = replica.root()) {
      for (String thread : List.of("IO_THREAD", "SQL_THREAD")) {
        root.execute("STOP REPLICA " + thread);
        awaitHold(throttle, WaitCode.REPLICA_LAG, "Replica east is not replicating");
        assertThat(replicaCheck(target).ok()).isFalse();
        root.execute("START REPLICA");
        awaitFree(throttle);
      }
      root.execute(
          "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %d FOR CHANNEL 'idle'"
              .formatted(primary.port()));
      awaitHold(throttle, WaitCode.REPLICA_LAG, "Replica east is not replicating on channel idle");
      root.execute("RESET REPLICA ALL FOR CHANNEL 'idle'");
      awaitFree(throttle);
      assertThat(replicaCheck(target).ok()).isTrue();
    }
  }

  @Test
  void aFrozenReplicaCountsAsLaggingAndDoesNotBlock() {
    try (Target target = target(LAG, replica.login());
        Throttle throttle = new Throttle(target)) {
      awaitFree(throttle);
      replica.freeze();
      try {
        // A check that waited for the socket's timeout would report that error instead.
        assertThat(throttle.check())
            .contains(new Throttle.Hold(WaitCode.REPLICA_LAG, "Replica east does not answer"));
      } finally {
        replica.thaw();
      }
      awaitFree(throttle);
    }
  }

  @Test
  void anUnreadableReplicaCountsAsLaggingUnlessTheLimitIsOff() {
    Login wrong = new Login(replica.login().url(), "alterflow", "wrong-secret");
    try (Target target = target(LAG, wrong);
        Throttle throttle = new Throttle(target)) {
      awaitHold(throttle, WaitCode.REPLICA_LAG, "Replica east cannot be read: Access denied.*");
      assertThat(replicaCheck(target).message()).contains("denied").doesNotContain("wrong-secret");
    }
    try (Target target = target(new Limits(Duration.ZERO, 0, 0), wrong);
        Throttle throttle = new Throttle(target)) {
      assertThat(throttle.check()).isEmpty();
    }
  }

  @Test
  void aPromotedReplicaIsNotWaitedFor() {
    try (Target target = target(LAG, primary.login());
        Throttle throttle = new Throttle(target)) {
      awaitFree(throttle);
      assertThat(replicaCheck(target).ok()).isTrue();
    }
  }

  @Test
  void countsRunningQueriesButNotLogReadersOrIdleThreads() {
    try (Target target = target(new Limits(Duration.ZERO, 1, 0), replica.login());
        Throttle throttle = new Throttle(target);
        TargetSession gate = primary.root();
        TargetSession one = primary.root();
        TargetSession two = primary.root();
        TargetSession gatewayClient = primary.root()) {
      ExecutorService threads = Executors.newCachedThreadPool();
      gate.query("SELECT GET_LOCK('gate', 0)");
      Future<?> uncounted =
          threads.submit(
              () ->
                  gatewayClient.query(
                      "SELECT GET_LOCK('gate', 60) AS waiting_for_alterflow , RELEASE_LOCK('gate')"));
      String pass = "SELECT GET_LOCK('gate', 60), RELEASE_LOCK('gate')";
      Future<?> first = threads.submit(() -> one.query(pass));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  gate.query(
                              "SELECT 1 FROM information_schema.processlist WHERE state = 'User lock'")
                          .size()
                      == 2);
      awaitFree(throttle);
      Future<?> second = threads.submit(() -> two.query(pass));
      awaitHold(throttle, WaitCode.THREADS_RUNNING, "Target main has 2 threads running.*");
      gate.query("SELECT RELEASE_LOCK('gate')");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> first.isDone() && second.isDone() && uncounted.isDone());
      threads.shutdown();
      awaitFree(throttle);
    }
  }

  @Test
  void holdsWhileInnoDbCannotPurge() {
    String table = primary.newDatabase() + ".t";
    try (Target target = target(new Limits(Duration.ZERO, 0, 50), replica.login());
        Throttle throttle = new Throttle(target);
        TargetSession writer = primary.root();
        TargetSession reader = primary.root()) {
      writer.execute("CREATE TABLE " + table + " (v INT) SELECT 0 v");
      reader.execute("SET transaction_isolation = 'REPEATABLE-READ'");
      reader.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
      for (int i = 0; i < 100; i++) {
        writer.execute("UPDATE " + table + " SET v = v + 1");
      }
      awaitHold(
          throttle, WaitCode.HISTORY_LENGTH, ".* history length of \\d+; maxHistoryLength is 50");
    }
  }

  @Test
  void findsReplicasThatAreConnectedOrConfigured() {
    try (Target plain = primary.target();
        Target configured = target(LAG, replica.login());
        TargetSession withReplica = primary.session();
        TargetSession without = replica.session()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> Replicas.anyConnected(plain, withReplica));
      assertThat(Replicas.anyConnected(plain, without)).isFalse();
      assertThat(Replicas.anyConnected(configured, without)).isTrue();
    }
  }

  private static TargetCheck replicaCheck(Target target) {
    return Iterables.getLast(ServerChecks.all(target));
  }

  private static Target target(Limits limits, Login east) {
    return new Target(
        new TargetSettings(
            "main",
            primary.login(),
            Map.of("east", east),
            2,
            limits,
            Duration.ZERO,
            false,
            JobOptions.NONE));
  }

  private static void awaitFree(Throttle throttle) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(throttle.check()).isEmpty());
  }

  private static void awaitHold(Throttle throttle, WaitCode code, String message) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(throttle.check())
                    .hasValueSatisfying(
                        hold -> {
                          assertThat(hold.code()).isEqualTo(code);
                          assertThat(hold.message()).matches(message);
                        }));
  }
}
