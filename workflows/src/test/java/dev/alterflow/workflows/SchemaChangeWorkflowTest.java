package dev.alterflow.workflows;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.api.JobState;
import dev.alterflow.workflows.Decision.Kind;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The order of the steps, given what admission and each step answer. */
@Tag("unit")
class SchemaChangeWorkflowTest {
  private final TestWorkflowEnvironment temporal =
      TestWorkflowEnvironment.newInstance(
          TestEnvironmentOptions.newBuilder()
              .setWorkflowClientOptions(
                  WorkflowClientOptions.newBuilder().setDataConverter(Payloads.converter()).build())
              .build());
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final List<Long> admissionTimes = new CopyOnWriteArrayList<>();
  private final Map<Step, Deque<Kind>> decisions = new ConcurrentHashMap<>();
  private final Map<String, Deque<RuntimeException>> failures = new ConcurrentHashMap<>();
  private final Deque<Route> routes = new ConcurrentLinkedDeque<>();
  private final Deque<JobState> ends = new ConcurrentLinkedDeque<>();
  private final Semaphore waiting = new Semaphore(0);
  private volatile @Nullable Route planned;

  @AfterEach
  void stop() {
    temporal.close();
  }

  @Test
  void smallJobTakesThreeSteps() {
    assertThat(start(Route.STATEMENT).getResult(String.class)).isEqualTo("done");
    assertThat(ran).containsExactly("plan", "apply", "publish");
  }

  @Test
  void statementThatNeedsNoPlanningIsAdmittedOnce() {
    planned = Route.STATEMENT;
    decide(Step.PLAN, Kind.SKIP_AND_APPLY);
    assertThat(start().getResult(String.class)).isEqualTo("done");
    assertThat(ran).containsExactly("apply", "publish");
    assertThat(admissionTimes).hasSize(1);
  }

  @Test
  void stepRunsAgainAfterACrashOrAPostponement() {
    fail("apply", new IllegalStateException(), Postponement.failure("a lock", Duration.ofHours(1)));
    assertThat(start(Route.STATEMENT).getResult(String.class)).isEqualTo("done");
    assertThat(ran).containsExactly("plan", "apply", "apply", "apply", "publish");
    assertThat(admissionTimes.get(2) - admissionTimes.get(1))
        .isGreaterThanOrEqualTo(Duration.ofHours(1).toMillis());
  }

  @Test
  void bugInAdmissionIsTriedLessAndLessOften() {
    fail(
        "admit",
        Collections.nCopies(8, ApplicationFailure.newNonRetryableFailure("A bug", "Bug"))
            .toArray(RuntimeException[]::new));
    assertThat(start(Route.STATEMENT).getResult(String.class)).isEqualTo("done");
    assertThat(admissionTimes.get(8) - admissionTimes.get(7))
        .isGreaterThan(Duration.ofMinutes(4).toMillis());
  }

  @Test
  void buildThatFailsIsPlannedAgainAsACopy() {
    fail("rebuild", Postponement.failure("a new plan", Duration.ZERO));
    decide(Step.REBUILD, Kind.RUN, Kind.START_OVER);
    assertThat(start(Route.REBUILD, Route.COPY).getResult(String.class)).isEqualTo("done");
    assertThat(ran)
        .containsExactly(
            "plan",
            "rebuild",
            "plan",
            "prepare",
            "backfill",
            "buildIndexes",
            "verify",
            "cutOver",
            "publish");
  }

  @Test
  void waitingJobDoesNothingUntilItIsWoken() throws InterruptedException {
    decide(Step.PLAN, Kind.WAIT);
    WorkflowStub workflow = start(Route.STATEMENT);
    assertThat(waiting.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    temporal.sleep(Duration.ofDays(30));
    assertThat(admissionTimes).hasSize(1);
    workflow.signal("wake");
    assertThat(workflow.getResult(String.class)).isEqualTo("done");
  }

  @Test
  void failedJobIsRolledBackAndFailsItsWorkflow() {
    fail("backfill", Postponement.failure("DUPLICATE_ROWS", Duration.ZERO));
    decide(Step.BACKFILL, Kind.RUN, Kind.STOP);
    ends.add(JobState.FAILED);
    assertThatThrownBy(() -> start(Route.COPY).getResult(String.class))
        .isInstanceOf(WorkflowFailedException.class)
        .cause()
        .hasMessageContaining("Job 7 failed");
    assertThat(ran).endsWith("backfill", "rollBack", "publish");
  }

  @Test
  void cancelledWorkflowStillCleansUp() throws InterruptedException {
    decide(Step.PLAN, Kind.WAIT);
    ends.add(JobState.CANCELLED);
    WorkflowStub workflow = start(Route.STATEMENT);
    assertThat(waiting.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    workflow.cancel();
    assertThatThrownBy(() -> workflow.getResult(String.class))
        .hasCauseInstanceOf(CanceledFailure.class);
    assertThat(ran).containsExactly("rollBack", "publish");
  }

  @Test
  void jobWhoseLastCommitWasLostGoesThroughItsStepsAgain() {
    ends.add(JobState.RUNNING);
    assertThat(start(Route.STATEMENT).getResult(String.class)).isEqualTo("done");
    assertThat(ran).containsExactly("plan", "apply", "publish", "apply", "publish");
  }

  @Test
  void jobThatStaysReadyKeepsAShortHistory() {
    int follows = 120;
    decide(Step.FOLLOW, Collections.nCopies(follows, Kind.RUN).toArray(Kind[]::new));
    assertThat(start(Route.COPY).getResult(String.class)).isEqualTo("done");
    assertThat(ran).filteredOn("follow"::equals).hasSize(follows);
    assertThat(temporal.getWorkflowClient().fetchHistory("job").getEvents())
        .hasSizeLessThan(AdmittedSteps.MAX_HISTORY_EVENTS + 50);
  }

  private void decide(Step step, Kind... kinds) {
    decisions.put(step, new ArrayDeque<>(List.of(kinds)));
  }

  private void fail(String activity, RuntimeException... errors) {
    failures.put(activity, new ArrayDeque<>(List.of(errors)));
  }

  private @Nullable Object perform(String activity, Object[] arguments) {
    if (activity.equals("admit")) {
      admissionTimes.add(temporal.currentTimeMillis());
    } else {
      ran.add(activity);
    }
    RuntimeException failure = failures.getOrDefault(activity, new ArrayDeque<>()).poll();
    if (failure != null) {
      throw failure;
    }
    return switch (activity) {
      case "admit" ->
          new Decision(
              admit((Step) arguments[1], (Boolean) arguments[2]), JobState.RUNNING, planned, "");
      case "plan" -> {
        planned = routes.remove();
        yield planned;
      }
      case "publish" -> requireNonNullElse(ends.poll(), JobState.DONE);
      default -> null;
    };
  }

  private Kind admit(Step step, boolean cancel) {
    Kind scripted = decisions.getOrDefault(step, new ArrayDeque<>()).poll();
    if (scripted == Kind.WAIT) {
      waiting.release();
    } else if (scripted == Kind.START_OVER) {
      planned = null;
    }
    if (scripted != null) {
      return scripted;
    }
    if (cancel && step != Step.ROLL_BACK) {
      return Kind.STOP;
    }
    return switch (step) {
      case PLAN -> planned == null ? Kind.RUN : Kind.SKIP;
      case REMOVE_BRIDGE, FOLLOW -> Kind.SKIP;
      default -> Kind.RUN;
    };
  }

  private <T> T steps(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> perform(method.getName(), arguments)));
  }

  private WorkflowStub start(Route... plans) {
    routes.addAll(List.of(plans));
    Worker general = temporal.newWorker(TaskQueues.GENERAL);
    general.registerWorkflowImplementationTypes(SchemaChangeWorkflow.class);
    general.registerActivitiesImplementations(steps(GeneralSteps.class));
    temporal.newWorker(TaskQueues.REORG).registerActivitiesImplementations(steps(ReorgSteps.class));
    temporal.start();
    JobWorkflow workflow =
        temporal
            .getWorkflowClient()
            .newWorkflowStub(
                JobWorkflow.class,
                WorkflowOptions.newBuilder()
                    .setWorkflowId("job")
                    .setTaskQueue(TaskQueues.GENERAL)
                    .build());
    WorkflowClient.start(workflow::run, new JobRef(7, "token"), false);
    return WorkflowStub.fromTyped(workflow);
  }
}
