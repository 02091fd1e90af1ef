package dev.alterflow.server.cli;

import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobPatch;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that can also change while a job runs. */
final class TuningFlags {
  @Option(
      names = "--cut-over",
      paramLabel = "WHEN",
      order = 30,
      completionCandidates = Choices.CutOverModes.class,
      description = "auto, or manual to hold the change back until 'alterflow cut-over'.")
  @Nullable CutOverMode cutOver;

  @Option(names = "--threads", paramLabel = "N", order = 31, description = "Copy connections.")
  @Nullable Integer threads;

  @Option(names = "--batch-size", paramLabel = "N", order = 32, description = "Rows in a chunk.")
  @Nullable Integer batchSize;

  @Option(
      names = "--max-rows-per-second",
      paramLabel = "N",
      order = 33,
      description = "Limit a backfill or a batched statement; 0 means no limit.")
  @Nullable Long maxRowsPerSecond;

  @Option(
      names = "--max-lock-wait-millis",
      paramLabel = "N",
      order = 34,
      description =
          "How long one request for the table's lock may stall the table; 250 by default.")
  @Nullable Integer maxLockWaitMillis;

  @Option(
      names = "--window",
      paramLabel = "WHEN",
      order = 35,
      description = "Take effect only then, as in 'Mon-Fri 22:00-05:00 Europe/Berlin'.")
  @Nullable String window;

  JobPatch patch(List<String> reset) {
    return new JobPatch(
        threads, batchSize, maxRowsPerSecond, cutOver, maxLockWaitMillis, window, reset);
  }
}
