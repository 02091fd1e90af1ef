package dev.alterflow.server.cli;

import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a script's jobs. */
final class OptionFlags {
  @Option(
      names = "--strategy",
      paramLabel = "HOW",
      order = 20,
      completionCandidates = Choices.Strategies.class,
      description =
          "auto; copy, to force a shadow copy; or native, to run it as written even if that"
              + " blocks writes.")
  @Nullable Strategy strategy;

  @Option(
      names = "--in-order",
      negatable = true,
      order = 21,
      description =
          "Run the statements one by one and stop at a failure (the default), or run those"
              + " together that don't conflict.")
  @Nullable Boolean inOrder;

  @Option(
      names = "--sql-mode",
      paramLabel = "MODES",
      order = 22,
      description = "The sql_mode in which the statements are read.")
  @Nullable String sqlMode;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      order = 23,
      description = "The time zone in which values are converted.")
  @Nullable String timeZone;

  @Mixin RunFlags run = new RunFlags();

  JobOptions build() {
    return run.options()
        .strategy(strategy)
        .inOrder(inOrder)
        .sqlMode(sqlMode)
        .timeZone(timeZone)
        .build();
  }
}
