package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where a command's statements come from: an argument, a file or standard input. */
final class SqlSource {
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

  boolean isGiven() {
    return sql != null || file != null;
  }

  String read(Shell shell) {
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
