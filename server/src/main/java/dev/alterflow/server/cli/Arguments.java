package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Readies the raw arguments for parsing. */
final class Arguments {
  /** What the JVM puts for bytes that the locale's character set does not have. */
  private static final char UNDECODABLE = 0xFFFD;

  /** No flag has white space in its name, so this can only be SQL that opens with a comment. */
  private static final Pattern SQL_COMMENT = Pattern.compile("--+\\s");

  private Arguments() {}

  /** Refuses garbled text, and moves SQL that looks like a flag to behind the end of the flags. */
  static List<String> prepare(List<String> args) {
    List<String> flags = new ArrayList<>();
    List<String> plain = new ArrayList<>();
    boolean flagsEnded = false;
    for (int i = 0; i < args.size(); i++) {
      String argument = args.get(i);
      if (argument.indexOf(UNDECODABLE) >= 0) {
        throw new AlterflowException(
            ErrorCode.INVALID_REQUEST,
            "Cannot read argument "
                + (i + 1)
                + ": it is not text in this locale's character set. Use a UTF-8 locale, such as"
                + " LC_ALL=C.UTF-8, or give the SQL on standard input");
      }
      if (flagsEnded || SQL_COMMENT.matcher(argument).lookingAt()) {
        plain.add(argument);
      } else if (argument.equals("--")) {
        flagsEnded = true;
      } else {
        flags.add(argument);
      }
    }
    if (!plain.isEmpty()) {
      flags.add("--");
      flags.addAll(plain);
    }
    return flags;
  }
}
