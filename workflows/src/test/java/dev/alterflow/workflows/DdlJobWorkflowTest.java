package dev.alterflow.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.workflows.Outcome.Kind;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The order of the steps, given what each one answers. */
class DdlJobWorkflowTest {
  private final TestWorkflowEnvironment temporal =
      TestWorkflowEnvironment.newInstance(
          TestEnvironmentOptions.newBuilder()
              .setWorkflowClientOptions(
                  WorkflowClientOptions.newBuilder().setDataConverter(Payloads.converter()).build())
              .build());
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Map<String, Deque<Outcome>> answers = new ConcurrentHashMap<>();
  private final Set<String> crashing = ConcurrentHashMap.newKeySet();
  private final Semaphore parked = new Semaphore(0);

  @AfterEach
  void stop() {
    temporal.close();
  }

  @Test
  void smallJobTakesFourSteps() {
    answer("plan", Kind.NATIVE);
    assertThat(start().getResult(String.class)).isEqualTo("done");
    assertThat(calls).containsExactly("admit", "plan", "apply", "publish");
  }

  @Test
  void localStepThatCrashesRunsAgain() {
    answer("plan", Kind.NATIVE);
    crashing.add("apply");
    assertThat(start().getResult(String.class)).isEqualTo("done");
    assertThat(calls).containsExactly("admit", "plan", "apply", "apply", "publish");
  }

  @Test
  void buildThatGivesWayIsPlannedAgainAsACopy() {
    answer("plan", Kind.NATIVE_REORG, Kind.COPY);
    answer("rebuild", Kind.PLAN_AGAIN);
    assertThat(start().getResult(String.class)).isEqualTo("done");
    assertThat(calls)
        .containsExactly(
            "admit",
            "plan",
            "admit",
            "rebuild",
            "admit",
            "plan",
            "admit",
            "prepare",
            "backfill",
            "buildIndexes",
            "verify",
            "admit",
            "cutOver",
            "publish");
  }

  @Test
  void waitingJobDoesNothingUntilItIsWoken() throws InterruptedException {
    answer("admit", Kind.PARKED);
    answer("plan", Kind.NATIVE);
    WorkflowStub workflow = start();
    assertThat(parked.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    temporal.sleep(Duration.ofDays(30));
    assertThat(calls).containsExactly("admit");
    workflow.signal("wake");
    assertThat(workflow.getResult(String.class)).isEqualTo("done");
  }

  @Test
  void failedJobIsRolledBackAndFailsItsWorkflow() {
    answer("plan", Kind.COPY);
    answer("backfill", Kind.ABANDONED);
    answers.put("publish", new ArrayDeque<>(List.of(Outcome.of(Kind.FINISHED, "failed"))));
    assertThatThrownBy(() -> start().getResult(String.class))
        .isInstanceOf(WorkflowFailedException.class)
        .cause()
        .hasMessageContaining("Job 7 failed");
    assertThat(calls).endsWith("backfill", "rollBack", "publish");
  }

  @Test
  void cancelledWorkflowStillCleansUp() throws InterruptedException {
    answer("admit", Kind.PARKED, Kind.ABANDONED);
    answers.put("publish", new ArrayDeque<>(List.of(Outcome.of(Kind.FINISHED, "cancelled"))));
    WorkflowStub workflow = start();
    assertThat(parked.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    workflow.cancel();
    assertThatThrownBy(() -> workflow.getResult(String.class))
        .hasCauseInstanceOf(CanceledFailure.class);
    assertThat(calls).containsExactly("admit", "admit", "rollBack", "publish");
  }

  @Test
  void jobThatStaysReadyKeepsAShortHistory() {
    int follows = 120;
    answer("plan", Kind.COPY);
    answer("admit", Kind.ADMITTED, Kind.ADMITTED);
    answer("admit", Collections.nCopies(follows, Kind.READY).toArray(Kind[]::new));
    assertThat(start().getResult(String.class)).isEqualTo("done");
    assertThat(calls).filteredOn("follow"::equals).hasSize(follows);
    assertThat(calls).filteredOn("backfill"::equals).hasSize(1);
    assertThat(temporal.getWorkflowClient().fetchHistory("job").getEvents())
        .hasSizeLessThan(DdlJobWorkflow.MAX_HISTORY_EVENTS + 50);
  }

  private void answer(String step, Kind... kinds) {
    Stream.of(kinds)
        .map(Outcome::of)
        .forEach(answers.computeIfAbsent(step, name -> new ArrayDeque<>())::add);
  }

  private Outcome perform(String step) {
    calls.add(step);
    if (crashing.remove(step)) {
      throw new IllegalStateException("Crashed in " + step);
    }
    Outcome scripted = answers.getOrDefault(step, new ArrayDeque<>()).poll();
    if (scripted != null) {
      if (scripted.kind() == Kind.PARKED) {
        parked.release();
      }
      return scripted;
    }
    return switch (step) {
      case "admit" -> Outcome.of(Kind.ADMITTED);
      case "apply", "rebuild", "cutOver" -> Outcome.of(Kind.APPLIED);
      case "rollBack" -> Outcome.of(Kind.UNDONE);
      case "publish" -> Outcome.of(Kind.FINISHED, "done");
      default -> Outcome.of(Kind.DONE);
    };
  }

  private <T> T steps(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> perform(method.getName())));
  }

  private WorkflowStub start() {
    Worker general = temporal.newWorker(TaskQueues.GENERAL);
    general.registerWorkflowImplementationTypes(DdlJobWorkflow.class);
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
    WorkflowClient.start(workflow::run, JobRun.first(7));
    return WorkflowStub.fromTyped(workflow);
  }
}
