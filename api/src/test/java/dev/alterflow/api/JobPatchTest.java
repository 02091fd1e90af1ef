package dev.alterflow.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class JobPatchTest {
  @Test
  void setsSomeOptionsResetsOthersAndKeepsTheRest() {
    JobOptions before = JobOptions.builder().threads(2).batchSize(10).sqlMode("ANSI").build();
    JobPatch patch =
        Json.read("{\"maxLockWaitMillis\": 2500, \"reset\": [\"threads\"]}", JobPatch.class);

    assertThat(patch.applyTo(before))
        .isEqualTo(
            JobOptions.builder().batchSize(10).sqlMode("ANSI").maxLockWaitMillis(2500).build());
  }

  @Test
  void sendsOnlyWhatItChanges() {
    assertThat(Json.write(new JobPatch(null, null, 0L, null)))
        .isEqualTo("{\"maxRowsPerSecond\":0}");
  }

  @Test
  void refusesALockWaitOutOfRangeAndAResetOfAFixedOption() {
    assertInvalid(() -> JobOptions.builder().maxLockWaitMillis(49).build(), "from 50 to 60000");
    assertInvalid(() -> JobOptions.builder().maxLockWaitMillis(60_001).build(), "from 50 to 60000");
    assertInvalid(
        () -> new JobPatch(null, null, null, null, null, null, List.of("sqlMode")).toOptions(),
        "threads, batchSize");
  }

  private static void assertInvalid(Runnable call, String text) {
    assertThatExceptionOfType(AlterflowException.class)
        .isThrownBy(call::run)
        .withMessageContaining(text)
        .matches(refusal -> refusal.problem().code().equals("INVALID_REQUEST"));
  }
}
