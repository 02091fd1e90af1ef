package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What decides how text falls into tokens: the server's version and the SQL mode. */
record Dialect(int serverVersion, Set<String> modes) {
  static Dialect of(int serverVersion, String sqlMode) {
    Set<String> modes =
        new HashSet<>(Splitter.on(',').trimResults().splitToList(Ascii.toUpperCase(sqlMode)));
    if (modes.contains("ANSI")) {
      modes.addAll(List.of("ANSI_QUOTES", "PIPES_AS_CONCAT", "IGNORE_SPACE"));
    }
    return new Dialect(serverVersion, Set.copyOf(modes));
  }

  boolean ansiQuotes() {
    return modes.contains("ANSI_QUOTES");
  }

  boolean backslashEscapes() {
    return !modes.contains("NO_BACKSLASH_ESCAPES");
  }
}
