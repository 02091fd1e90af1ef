package dev.alterflow.server.cli;

import dev.alterflow.api.RolloutRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The script of a rollout, the databases that get it, and how many at once. */
final class FleetFlags {
  @Mixin SqlSource sql = new SqlSource();

  @Option(
      names = {"-t", "--target"},
      paramLabel = "TARGET",
      order = 2,
      description = "A MySQL server, or a pattern such as 'eu-*'. Repeat it for several.")
  @Nullable List<String> targets;

  @Option(
      names = {"-d", "--database"},
      paramLabel = "DATABASE",
      order = 3,
      required = true,
      description = "A database, or a pattern such as 'tenant_*'. Repeat it for several.")
  List<String> databases = new ArrayList<>();

  @Option(
      names = "--canaries",
      paramLabel = "N",
      order = 4,
      description = "How many members must succeed before the others start; 1 by default.")
  @Nullable Integer canaries;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      order = 5,
      description = "How many members run at once; 4 by default.")
  @Nullable Integer concurrency;

  @Option(
      names = "--max-failures",
      paramLabel = "N",
      order = 6,
      description = "How many members may fail before the rollout pauses; 0 by default.")
  @Nullable Integer maxFailures;

  @Mixin OptionFlags options = new OptionFlags();

  RolloutRequest request(Shell shell) {
    return new RolloutRequest(
        targets, databases, sql.read(shell), options.build(), canaries, concurrency, maxFailures);
  }
}
