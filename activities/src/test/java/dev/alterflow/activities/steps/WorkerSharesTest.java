package dev.alterflow.activities.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.change.Stopped;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class WorkerSharesTest {
  private final WorkerShares shares = new WorkerShares(2, 2, Duration.ZERO);

  @Test
  void workerIsWantedOnlyWhileEveryReorgWorkerIsBusy() {
    List<Boolean> wanted =
        shares.reorg(
            first ->
                List.of(
                    first.getAsBoolean(),
                    shares.reorg(second -> first.getAsBoolean()),
                    first.getAsBoolean()));
    assertThat(wanted).containsExactly(false, true, false);
  }

  @Test
  void stalledTargetGetsOnlyHalfOfTheGeneralWorkers() {
    assertThat(besideAStepOfMain("main")).isEqualTo("ran");
    assertThatThrownBy(
            () ->
                shares.general(
                    "main",
                    () -> {
                      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1100));
                      throw new Stopped("a lock");
                    }))
        .hasMessage("a lock");
    assertThatThrownBy(() -> besideAStepOfMain("main")).hasMessage("a free worker");
    assertThat(besideAStepOfMain("other")).isEqualTo("ran");
  }

  private String besideAStepOfMain(String target) {
    return shares.general("main", () -> shares.general(target, () -> "ran"));
  }
}
