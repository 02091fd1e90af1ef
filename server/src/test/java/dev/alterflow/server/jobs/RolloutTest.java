package dev.alterflow.server.jobs;

import static dev.alterflow.api.MemberState.CANCELLED;
import static dev.alterflow.api.MemberState.DONE;
import static dev.alterflow.api.MemberState.FAILED;
import static dev.alterflow.api.MemberState.PAUSED;
import static dev.alterflow.api.MemberState.READY;
import static dev.alterflow.api.MemberState.REVERTED;
import static dev.alterflow.api.MemberState.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Retry;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.testing.Stack;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Rollouts over two servers. The target "early" comes first by name. */
class RolloutTest {
  private static final Set<String> BOTH = Set.of("early", Stack.TARGET);
  private static final Set<String> MAIN = Set.of(Stack.TARGET);
  private static final String TYPES =
      "SELECT GROUP_CONCAT(data_type ORDER BY ordinal_position) FROM information_schema.columns"
          + " WHERE table_schema = DATABASE() AND table_name = 'login'";
  private static final String SEEN = "SELECT MAX(seen) FROM login";

  private static MySqlServer early;
  private static Stack stack;
  private static Rollouts rollouts;

  @BeforeAll
  static void startStack() {
    early = MySqlServer.start();
    stack = Stack.builder().addTarget(TargetSettings.withDefaults("early", early.login())).build();
    rollouts = stack.node().rollouts();
  }

  @AfterAll
  static void stopStack() {
    stack.close();
    early.close();
  }

  @Test
  void planGroupsDatabasesThatAgreeAcrossTargets() {
    Tenants tenants = new Tenants("plan").on(early, 2).on(stack.mysql(), 5);
    Checks.run(stack, tenants.name(2), "ALTER TABLE login ADD legacy INT");
    Checks.run(
        stack,
        tenants.name(3),
        "INSERT INTO login SELECT n + 2, n, 0 FROM util.seq WHERE n <= 6000");
    Checks.run(stack, tenants.name(4), "DROP TABLE login");

    List<RolloutGroup> groups =
        rollouts.plan(tenants.request("ALTER TABLE login MODIFY seen BIGINT"), BOTH);

    assertThat(groups)
        .extracting(group -> group.members() + " " + group.plans().get(0).method())
        .containsExactly(
            "[early/plan_01, early/plan_02, main/plan_01, main/plan_05] blocking",
            "[main/plan_02] blocking",
            "[main/plan_03] copy",
            "[main/plan_04] null");
    assertThat(groups.get(1).definitions()).contains("`legacy`");
  }

  @Test
  void pausesAtAFailureAndRetriesOnlyWhatDidNotRun() {
    Tenants tenants = new Tenants("fail").on(early, 1).on(stack.mysql(), 3);
    Checks.run(stack, tenants.name(2), "UPDATE login SET email = 1");
    RolloutRequest request =
        tenants
            .request(Tenants.COUNT + "; ALTER TABLE login ADD UNIQUE (email)")
            .withLimits(1, 1, 0);
    long id = rollouts.start(request, BOTH, "v1", Stack.ACTOR).id();

    Rollout paused = reach(id, RolloutState.PAUSED);
    assertThat(states(paused)).containsExactly(DONE, DONE, FAILED, WAITING);
    assertThat(paused.error().code()).isEqualTo("TOO_MANY_FAILURES");
    assertThat(paused.members().get(2).error().code()).isEqualTo("DUPLICATE_ROWS");
    assertThat(stack.jobs().get(paused.members().get(2).jobId()).rolloutId()).isEqualTo(id);
    assertThat(rollouts.start(request, BOTH, "v1", Stack.ACTOR).id()).isEqualTo(id);
    Checks.assertRefused(
        () -> rollouts.start(tenants.request("DO 1"), BOTH, "v1", Stack.ACTOR),
        ErrorCode.KEY_REUSED,
        "rollout " + id);

    act(id, RolloutAction.RESUME);
    assertThat(states(reach(id, RolloutState.FAILED))).containsExactly(DONE, DONE, FAILED, DONE);
    Checks.run(stack, tenants.name(2), "UPDATE login SET email = id");
    act(id, RolloutAction.RETRY);
    reach(id, RolloutState.DONE);
    assertThat(tenants.values(stack.mysql(), 3, SEEN)).containsOnly("1");
  }

  @Test
  void failedCanaryIsReplacedAndAJobsOwnRetryCounts() {
    Tenants tenants = new Tenants("canary").on(stack.mysql(), 4);
    Checks.run(stack, tenants.name(1), "RENAME TABLE login TO gone");
    Rollout failed =
        reach(start(tenants.request(Tenants.COUNT).withLimits(1, 4, 1), MAIN), RolloutState.FAILED);
    List<Job> jobs =
        failed.members().stream().map(member -> stack.jobs().get(member.jobId())).toList();
    assertThat(jobs.get(1).createdAt()).isAfterOrEqualTo(jobs.get(0).finishedAt());
    assertThat(jobs.subList(2, 4))
        .allMatch(job -> !job.createdAt().isBefore(jobs.get(1).finishedAt()));

    Checks.run(stack, tenants.name(1), "RENAME TABLE gone TO login");
    stack.jobs().retry(jobs.get(0).id(), Retry.UNCHANGED, Stack.ACTOR);
    Tenants.await(rollouts, failed.id(), seen -> seen.state() == RolloutState.DONE);
  }

  @Test
  void targetThatIsAwayHoldsUpOnlyItsOwnMembers() {
    Tenants tenants = new Tenants("away").on(early, 2).on(stack.mysql(), 2);
    RolloutRequest named =
        RolloutRequest.of(List.of("*"), List.of(tenants.name(1), tenants.name(2)), Tenants.COUNT)
            .withLimits(1, 1, 0);
    long id;
    long alone;
    early.kill();
    try {
      Checks.assertRefused(
          () -> start(tenants.request("DO 1"), BOTH), ErrorCode.UNAVAILABLE, "Target early");
      assertThat(rollouts.plan(tenants.request(Tenants.COUNT), BOTH))
          .extracting(
              group -> group.members() + (group.error() == null ? "" : group.error().code()))
          .containsExactly("[main/away_01, main/away_02]", "[early/away_*]UNAVAILABLE");
      alone =
          start(
              RolloutRequest.of(
                  List.of("early"), List.of(tenants.name(1)), "CREATE TABLE late (id INT)"),
              Set.of("early"));
      id = start(named, BOTH);
      Rollout held =
          Tenants.await(
              rollouts, id, seen -> states(seen).equals(List.of(WAITING, WAITING, DONE, DONE)));
      assertThat(held.state()).isEqualTo(RolloutState.RUNNING);
      assertThat(held.heldTargets()).containsOnlyKeys("early");
    } finally {
      early.restart();
    }
    reach(id, RolloutState.DONE);
    reach(alone, RolloutState.DONE);
    assertThat(tenants.values(early, 2, SEEN)).containsOnly("1");
  }

  @Test
  void keyStandsForTheTargetsThatTheCallerMayUse() {
    Tenants tenants = new Tenants("scope").on(early, 1).on(stack.mysql(), 1);
    RolloutRequest request = tenants.request(Tenants.COUNT).withLimits(0, 2, 1);
    long limited = rollouts.start(request, MAIN, "v1", Stack.ACTOR).id();
    reach(limited, RolloutState.DONE);

    long whole = rollouts.start(request, BOTH, "v1", Stack.ACTOR).id();

    Rollout second = reach(whole, RolloutState.FAILED);
    assertThat(states(second)).containsExactly(DONE, FAILED);
    assertThat(second.members().get(1).error().code()).isEqualTo("OUTCOME_UNKNOWN");
    assertThat(tenants.values(early, 1, SEEN)).containsOnly("1");
    assertThat(tenants.values(stack.mysql(), 1, SEEN)).containsOnly("1");
    assertThat(rollouts.start(request, MAIN, "v1", Stack.ACTOR).id()).isEqualTo(limited);
  }

  @Test
  void memberThatWaitsForAWindowKeepsItsPlaceInAManualRollout() {
    Tenants tenants = new Tenants("night").on(stack.mysql(), 2);
    LocalTime opening = LocalTime.now(ZoneOffset.UTC).plusHours(5).truncatedTo(ChronoUnit.MINUTES);
    JobOptions options =
        Options.MANUAL.toBuilder().window(opening + "-" + opening.plusHours(1) + " UTC").build();

    // A manual cut-over does not hold this statement, so only the window does.
    long id = start(tenants.request("CREATE TABLE late (id INT)").withOptions(options), MAIN);

    Rollout ready = reach(id, RolloutState.READY);
    assertThat(states(ready)).containsExactly(READY, WAITING);
    assertThat(ready.awaitsCutOver()).isFalse();
    assertThat(ready.waitingFor().code()).isEqualTo("WINDOW");
    act(id, RolloutAction.CUT_OVER);
    reach(id, RolloutState.DONE);
  }

  @Test
  void oneCutOverSwapsAllStatementsAndOneRevertUndoesThem() {
    Tenants tenants = new Tenants("swap").on(stack.mysql(), 3);
    String script = "ALTER TABLE login MODIFY seen BIGINT; ALTER TABLE login MODIFY email BIGINT";
    long id = start(tenants.request(script).withOptions(Options.MANUAL).withLimits(1, 1, 0), MAIN);
    assertThat(states(reach(id, RolloutState.READY))).containsOnly(READY);
    assertThat(tenants.values(stack.mysql(), 3, TYPES)).containsOnly("int,int,int");
    Checks.assertRefused(
        () -> rollouts.revert(id, JobOptions.NONE, Stack.ACTOR),
        ErrorCode.ILLEGAL_STATE,
        "cancel it first");

    act(id, RolloutAction.CUT_OVER);
    Rollout done = reach(id, RolloutState.DONE);
    assertThat(tenants.values(stack.mysql(), 3, TYPES)).containsOnly("int,bigint,bigint");

    // Without the table that its first statement kept, this member could be undone only in part.
    stack.jobs().purge(done.members().get(1).jobId() - 1, Stack.ACTOR);
    rollouts.revert(id, JobOptions.NONE, Stack.ACTOR);
    Rollout reverted = reach(id, RolloutState.FAILED);
    assertThat(states(reverted)).containsExactly(REVERTED, FAILED, REVERTED);
    assertThat(reverted.members().get(1).error().code()).isEqualTo("NOT_REVERTIBLE");
    assertThat(tenants.values(stack.mysql(), 3, TYPES))
        .containsExactly("int,int,int", "int,bigint,bigint", "int,int,int");
  }

  @Test
  void copyThatGivesUpOnItsLockWaitsForAnotherCutOver() {
    Tenants tenants = new Tenants("busy").on(stack.mysql(), 1);
    JobOptions impatient = Options.MANUAL.toBuilder().lockTimeoutSeconds(1).build();
    long id = start(tenants.request("ALTER TABLE login FORCE").withOptions(impatient), MAIN);
    long job = reach(id, RolloutState.READY).members().get(0).jobId();
    try (TargetSession holder = stack.connect(tenants.name(1))) {
      holder.execute("BEGIN");
      holder.query("SELECT * FROM login");
      act(id, RolloutAction.CUT_OVER);
      reach(id, RolloutState.READY);
      assertThat(stack.jobs().events(job))
          .filteredOn(event -> event.type().equals("cut-over"))
          .hasSize(1);
    }

    act(id, RolloutAction.CANCEL);
    reach(id, RolloutState.CANCELLED);
  }

  @Test
  void pauseResumeAndCancelReachTheMembersJobs() {
    Tenants tenants = new Tenants("stop").on(stack.mysql(), 3);
    try (TargetSession holder = stack.connect(tenants.name(2))) {
      holder.execute("BEGIN");
      holder.query("SELECT * FROM login");
      long id = start(tenants.request("ALTER TABLE login ADD note TEXT").withLimits(0, 1, 0), MAIN);
      Tenants.await(rollouts, id, seen -> seen.members().get(1).submissionId() != null);

      assertThat(act(id, RolloutAction.PAUSE).state()).isEqualTo(RolloutState.PAUSED);
      Rollout paused =
          Tenants.await(rollouts, id, seen -> states(seen).equals(List.of(DONE, PAUSED, WAITING)));
      Job job = stack.jobs().get(paused.members().get(1).jobId());
      assertThat(job.state()).isEqualTo(JobState.PAUSED);

      assertThat(act(id, RolloutAction.RESUME).state()).isEqualTo(RolloutState.RUNNING);
      Checks.awaitWaiting(stack, job, "METADATA_LOCK");
      act(id, RolloutAction.CANCEL);
      assertThat(states(reach(id, RolloutState.CANCELLED)))
          .containsExactly(DONE, CANCELLED, CANCELLED);
      Checks.assertRefused(
          () -> act(id, RolloutAction.RETRY), ErrorCode.ILLEGAL_STATE, "it is cancelled");
    }
  }

  @Test
  void terminatingItsWorkflowCancelsIt() {
    Tenants tenants = new Tenants("term").on(stack.mysql(), 1);
    Rollout ready =
        reach(
            start(tenants.request("DROP TABLE login").withOptions(Options.MANUAL), MAIN),
            RolloutState.READY);
    stack
        .temporal()
        .command(stack.namespace(), "workflow", "terminate", "--workflow-id", ready.workflowId());
    Tenants.await(rollouts, ready.id(), seen -> seen.state() == RolloutState.CANCELLED);
    assertThat(tenants.values(stack.mysql(), 1, SEEN)).containsExactly("0");
  }

  @Test
  void refusesWhatMatchesNothingOrLeavesTheMembersDatabase() {
    Tenants tenants = new Tenants("bad").on(stack.mysql(), 2);
    for (String script :
        List.of("USE util; DROP TABLE seq", "DROP TABLE util.seq", "DELETE FROM bad_01.login")) {
      Checks.assertRefused(
          () -> start(tenants.request(script), MAIN),
          ErrorCode.INVALID_REQUEST,
          "only the database that it runs in");
    }
    Checks.assertRefused(
        () -> start(tenants.request("-- nothing"), MAIN),
        ErrorCode.INVALID_REQUEST,
        "no statement");
    Checks.assertRefused(
        () -> start(in("bad_01", "bad_1"), MAIN), ErrorCode.INVALID_REQUEST, "no database 'bad_1'");
    Checks.assertRefused(() -> start(in("mysql"), MAIN), ErrorCode.PROTECTED_OBJECT, "mysql");
    Checks.assertRefused(
        () ->
            start(
                in("bad%*", "mysq*", "*_schema", "_alter*", "sy*", stack.metadataSchema() + "*"),
                MAIN),
        ErrorCode.INVALID_REQUEST,
        "No database on main matches");
    assertThat(rollouts.plan(in("b*d*2"), MAIN).get(0).members())
        .containsExactly(new RolloutGroup.Member("main", "bad_02"));
  }

  private static RolloutRequest in(String... databases) {
    return RolloutRequest.of(List.of("*"), List.of(databases), "CREATE TABLE copy LIKE util.seq");
  }

  private static long start(RolloutRequest request, Set<String> targets) {
    return rollouts.start(request, targets, null, Stack.ACTOR).id();
  }

  private static Rollout act(long id, RolloutAction action) {
    return rollouts.act(id, action, Stack.ACTOR);
  }

  private static Rollout reach(long id, RolloutState state) {
    return Tenants.reach(rollouts, id, state);
  }

  private static List<MemberState> states(Rollout rollout) {
    return rollout.members().stream().map(Rollout.Member::state).toList();
  }
}
