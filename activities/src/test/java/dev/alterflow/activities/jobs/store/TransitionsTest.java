package dev.alterflow.activities.jobs.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobState;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("unit")
class TransitionsTest {
  @ParameterizedTest
  @EnumSource(names = {"DONE", "FAILED", "CANCELLED"})
  void finalStatesStayFinal(JobState state) {
    assertThat(JobState.values()).noneMatch(to -> Transitions.allows(state, to));
    assertThat(JobAction.values()).noneMatch(action -> Transitions.allows(action, state, true));
  }

  @Test
  void jobFailsOrIsCancelledOnlyAfterItsRollback() {
    for (JobState end : List.of(JobState.FAILED, JobState.CANCELLED)) {
      assertThat(JobState.values())
          .filteredOn(from -> Transitions.allows(from, end))
          .containsExactly(JobState.ROLLING_BACK);
    }
  }

  @Test
  void onlyAReadyJobCanBeCutOver() {
    assertThat(JobState.values())
        .filteredOn(state -> Transitions.allows(JobAction.CUT_OVER, state, false))
        .containsExactly(JobState.READY);
    assertThat(Transitions.allows(JobAction.CUT_OVER, JobState.READY, true)).isFalse();
  }
}
