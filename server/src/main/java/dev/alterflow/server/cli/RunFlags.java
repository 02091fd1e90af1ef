package dev.alterflow.server.cli;

import dev.alterflow.api.JobOptions;
import dev.alterflow.api.OnError;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that a revert shares with a submitted statement. */
final class RunFlags {
  @Mixin TuningFlags tuning = new TuningFlags();

  @Option(
      names = "--replica-safe",
      negatable = true,
      order = 40,
      description = "Never hold a replica up for long. It is on where there are replicas.")
  @Nullable Boolean replicaSafe;

  @Option(
      names = "--on-error",
      paramLabel = "WHAT",
      order = 41,
      completionCandidates = Choices.ErrorPolicies.class,
      description = "fail, or pause so that you can fix rows that don't fit.")
  @Nullable OnError onError;

  @Option(
      names = "--lock-timeout-seconds",
      paramLabel = "N",
      order = 42,
      description = "How long to keep trying for the table's lock.")
  @Nullable Integer lockTimeoutSeconds;

  JobOptions.Builder options() {
    return tuning.patch(List.of()).toOptions().toBuilder()
        .replicaSafe(replicaSafe)
        .onError(onError)
        .lockTimeoutSeconds(lockTimeoutSeconds);
  }
}
