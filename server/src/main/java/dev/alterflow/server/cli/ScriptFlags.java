package dev.alterflow.server.cli;

import dev.alterflow.api.Submission;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The script that is to be run or planned, and where and how. */
final class ScriptFlags {
  @Mixin SqlSource sql = new SqlSource();

  @Option(
      names = {"-t", "--target"},
      paramLabel = "TARGET",
      order = 2,
      description = "The MySQL server, if there is more than one.")
  @Nullable String target;

  @Option(
      names = {"-d", "--database"},
      paramLabel = "DATABASE",
      order = 3,
      description = "The schema of names that are not qualified.")
  @Nullable String database;

  @Mixin OptionFlags options = new OptionFlags();

  Submission submission(Shell shell) {
    return new Submission(target, database, sql.read(shell), options.build());
  }
}
