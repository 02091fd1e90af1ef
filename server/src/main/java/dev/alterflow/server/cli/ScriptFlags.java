package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.Submission;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The script that is to be run or planned, and where and how. */
final class ScriptFlags {
  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "The statements, or - to read them from standard input.")
  @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      order = 1,
      description = "Read the statements from a file in UTF-8 or UTF-16.")
  @Nullable Path file;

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

  Submission submission(Shell shell) {
    JobOptions options =
        run.options()
            .strategy(strategy)
            .inOrder(inOrder)
            .sqlMode(sqlMode)
            .timeZone(timeZone)
            .build();
    return new Submission(target, database, script(sql, file, shell), options);
  }

  /** Returns the SQL from the argument, the file or standard input. */
  static String script(@Nullable String sql, @Nullable Path file, Shell shell) {
    if (sql != null && file != null) {
      throw refusal("Give the SQL as an argument or with -f, not both");
    }
    String source = file != null ? file.toString() : sql;
    if (source == null) {
      throw refusal("Give the SQL: as an argument, with -f FILE, or with - on standard input");
    }
    if (source.equals("-")) {
      return ScriptFile.read("standard input", shell.in());
    }
    if (file != null) {
      return ScriptFile.read(file);
    }
    if (source.matches("(?i)\\S+\\.sql")) {
      throw refusal("'" + source + "' is not SQL. To read a file, put -f before its name");
    }
    return source;
  }

  private static AlterflowException refusal(String message) {
    return new AlterflowException(ErrorCode.INVALID_REQUEST, message);
  }
}
