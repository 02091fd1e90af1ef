package dev.alterflow.activities.steps;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.workflows.Outcome;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WorkerSharesTest {
  private static final Outcome DONE = Outcome.of(Outcome.Kind.DONE);
  private final WorkerShares shares = new WorkerShares(2, 2, Duration.ZERO);

  @Test
  void turnIsOverOnlyWhileEveryReorgWorkerIsBusy() {
    shares.reorg(
        first -> {
          assertThat(first.getAsBoolean()).isFalse();
          shares.reorg(
              second -> {
                assertThat(first.getAsBoolean()).isTrue();
                return DONE;
              });
          assertThat(first.getAsBoolean()).isFalse();
          return DONE;
        });
  }

  @Test
  void stalledTargetGetsOnlyHalfOfTheGeneralWorkers() {
    assertThat(besideAStepOfMain("main")).isEqualTo(DONE);

    shares.general(
        "main",
        () -> {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1100));
          return Outcome.again(Duration.ZERO, "a lock");
        });

    assertThat(besideAStepOfMain("main").note()).isEqualTo("a free worker");
    assertThat(besideAStepOfMain("other")).isEqualTo(DONE);
  }

  private Outcome besideAStepOfMain(String target) {
    return shares.general("main", () -> shares.general(target, () -> DONE));
  }
}
