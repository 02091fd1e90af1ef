package dev.alterflow.workflows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.workflows.RolloutSteps.Next;
import io.temporal.activity.Activity;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** When the workflow runs its activity again, given what that answers. */
@Tag("unit")
class FleetWorkflowTest {
  private final TestWorkflowEnvironment temporal =
      TestWorkflowEnvironment.newInstance(
          TestEnvironmentOptions.newBuilder()
              .setWorkflowClientOptions(
                  WorkflowClientOptions.newBuilder().setDataConverter(Payloads.converter()).build())
              .build());
  private final List<Long> times = new CopyOnWriteArrayList<>();
  private final Set<String> runs = ConcurrentHashMap.newKeySet();

  @AfterEach
  void stop() {
    temporal.close();
  }

  @Test
  void looksAgainByItselfOnlyWhileTheRolloutRuns() {
    WorkflowStub workflow = start(call -> List.of(Next.LOOK_LATER, Next.WAIT, Next.END).get(call));
    temporal.sleep(Duration.ofDays(1));
    assertThat(times).hasSize(2);
    assertThat(times.get(1) - times.get(0)).isGreaterThanOrEqualTo(5000);

    workflow.signal("wake");
    workflow.getResult(Void.class);
    assertThat(times).hasSize(3);
  }

  @Test
  void outlastsFailuresAndKeepsItsHistoryShort() {
    start(
            call -> {
              if (call < 3) {
                throw new IllegalStateException("The metadata is away");
              }
              return call < 100 ? Next.GO_ON : Next.END;
            })
        .getResult(Void.class);
    assertThat(times).hasSize(101);
    assertThat(runs).hasSize(2);
  }

  private WorkflowStub start(IntFunction<Next> answers) {
    Worker worker = temporal.newWorker(TaskQueues.ROLLOUT);
    worker.registerWorkflowImplementationTypes(FleetWorkflow.class);
    worker.registerActivitiesImplementations(
        new RolloutSteps() {
          @Override
          public Next advance(RolloutRef rollout) {
            runs.add(Activity.getExecutionContext().getInfo().getWorkflowRunId());
            times.add(temporal.currentTimeMillis());
            return answers.apply(times.size() - 1);
          }
        });
    temporal.start();
    WorkflowStub workflow =
        temporal
            .getWorkflowClient()
            .newUntypedWorkflowStub(
                "Rollout", WorkflowOptions.newBuilder().setTaskQueue(TaskQueues.ROLLOUT).build());
    workflow.start(new RolloutRef(1, "0a1b2c3d"));
    return workflow;
  }
}
