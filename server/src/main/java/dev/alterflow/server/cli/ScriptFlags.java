package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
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

  @Mixin OptionFlags options = new OptionFlags();

  Submission submission(Shell shell) {
    return new Submission(target, database, script(sql, file, shell), options.build());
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
