package dev.alterflow.server.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.sql.ClientText;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a query's bytes, without lexing it, that no statement in it concerns the gateway. It
 * looks at the word after every semicolon, even one in a string. So it needs neither the sql_mode
 * nor the character set, and errs only towards a closer look.
 */
final class QueryScan {
  private static final int LONGEST_VERB = "TRUNCATE".length();

  private final byte[] bytes;
  private final int start;
  private final int end;
  private @Nullable Boolean hasHint;

  /** The query starts at that offset. Like MySQL, we ignore blanks and semicolons at its end. */
  QueryScan(byte[] bytes, int start) {
    int last = bytes.length;
    while (last > start && (bytes[last - 1] == ';' || Character.isWhitespace(bytes[last - 1]))) {
      last--;
    }
    this.bytes = bytes;
    this.start = start;
    this.end = last;
  }

  /** Whether its first statement is surely one for the target alone. */
  boolean startsPlainly() {
    return isPlain(start);
  }

  /** Whether more than one statement could be in it. */
  boolean hasSemicolon() {
    return nextSemicolon(start) < end;
  }

  /** Whether any statement after the first is surely one for the target alone. */
  boolean goesOnPlainly() {
    for (int at = nextSemicolon(start); at < end; at = nextSemicolon(at + 1)) {
      if (!isPlain(at + 1)) {
        return false;
      }
    }
    return true;
  }

  byte[] text() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  private int nextSemicolon(int from) {
    int at = from;
    while (at < end && bytes[at] != ';') {
      at++;
    }
    return at;
  }

  private boolean isPlain(int from) {
    int first = skipBlanks(from);
    if (isAt(first, "/*") || isAt(first, "--") || isAt(first, "#")) {
      return false;
    }
    String verb = verbAt(first);
    return !ClientText.WATCHED_VERBS.contains(verb)
        && !(ClientText.BATCHABLE_VERBS.contains(verb) && hasHint());
  }

  /** Bytes beyond ASCII are negative, and count: in latin1, MySQL takes 0xA0 for a space. */
  private int skipBlanks(int from) {
    int at = from;
    while (at < end && bytes[at] <= ' ') {
      at++;
    }
    return at;
  }

  private String verbAt(int first) {
    int last = first;
    while (last < end && last - first <= LONGEST_VERB && Character.isLetter(bytes[last])) {
      last++;
    }
    return Ascii.toUpperCase(new String(bytes, first, last - first, ISO_8859_1));
  }

  private boolean hasHint() {
    if (hasHint == null) {
      int at = start;
      while (at < end && !isAt(at, "/*+")) {
        at++;
      }
      hasHint = at < end;
    }
    return hasHint;
  }

  private boolean isAt(int at, String expected) {
    for (int i = 0; i < expected.length(); i++) {
      if (at + i >= end || bytes[at + i] != expected.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
