package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;

/**
 * What decides how MySQL splits text into tokens.
 *
 * @param serverVersion such as 80402; a version comment with a higher number is a plain comment
 * @param ansiQuotes whether double quotes enclose a name instead of a string
 * @param backslashEscapes false under NO_BACKSLASH_ESCAPES
 */
public record Dialect(int serverVersion, boolean ansiQuotes, boolean backslashEscapes) {
  /**
   * The version for text that comes from a server, where every version comment is in force. SHOW
   * CREATE prints only those that the server obeys, and in the binary log MySQL has turned the
   * others into plain comments.
   */
  public static final int ANY_VERSION = Integer.MAX_VALUE;

  /** The dialect of SHOW CREATE TABLE on Alterflow's own sessions. */
  public static final Dialect SHOW_CREATE = new Dialect(ANY_VERSION, false, true);

  public static Dialect of(int serverVersion, String sqlMode) {
    List<String> modes = Splitter.on(',').trimResults().splitToList(Ascii.toUpperCase(sqlMode));
    return new Dialect(
        serverVersion,
        modes.contains("ANSI_QUOTES") || modes.contains("ANSI"),
        !modes.contains("NO_BACKSLASH_ESCAPES"));
  }
}
