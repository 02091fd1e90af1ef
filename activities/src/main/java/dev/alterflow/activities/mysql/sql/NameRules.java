package dev.alterflow.activities.mysql.sql;

import com.google.common.base.CharMatcher;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Locale;
import java.util.Optional;

/** Finds the names that MySQL would refuse or misread, and says what is wrong with them. */
final class NameRules {
  static final int MAX_LENGTH = 64;

  /** What looks like a space, or like nothing, in text that was copied from a page or a chat. */
  private static final CharMatcher UNICODE_SPACES =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\u200B\u2060\uFEFF"));

  private NameRules() {}

  static Optional<String> fault(String name) {
    if (name.isEmpty()) {
      return Optional.of("a name cannot be empty");
    }
    if (name.chars().anyMatch(c -> c == 0 || Character.isSurrogate((char) c))) {
      return Optional.of(
          "MySQL allows neither NUL nor characters beyond U+FFFF, such as emoji, in a name");
    }
    if (name.length() > MAX_LENGTH) {
      return Optional.of(
          "the name '%s...' is longer than MySQL's %d characters. Shorten it"
              .formatted(name.substring(0, MAX_LENGTH), MAX_LENGTH));
    }
    return Optional.empty();
  }

  /** Checks the default database that a request names. */
  static void requireDatabase(String database) {
    Optional<String> fault = fault(database).or(() -> trailingSpace(database));
    if (fault.isPresent()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "Cannot use the database: " + fault.get());
    }
  }

  static void requireNoTrailingSpace(Statement statement) {
    for (ObjectName object : statement.named()) {
      Optional<String> fault =
          trailingSpace(object.schema()).or(() -> trailingSpace(object.name()));
      if (fault.isPresent()) {
        throw Source.refusal(ErrorCode.SYNTAX_ERROR, statement.line(), fault.get());
      }
    }
  }

  /**
   * MySQL reads a no-break space as a letter. At best that gives a syntax error near text that
   * looks right, and at worst a column whose name nobody can type.
   */
  static void requireNoUnicodeSpace(Source script, Token word) {
    for (int i = word.start(); i < word.end(); i++) {
      char c = script.text().charAt(i);
      if (c > 127 && UNICODE_SPACES.matches(c)) {
        throw script.refusalAt(
            i,
            ErrorCode.SYNTAX_ERROR,
            "it holds a %s (U+%04X), which MySQL reads as part of a name. Replace it with a plain space"
                .formatted(Character.getName(c).toLowerCase(Locale.ROOT), (int) c));
      }
    }
  }

  private static Optional<String> trailingSpace(String name) {
    return name.endsWith(" ")
        ? Optional.of("the name '" + name + "' ends with a space, which MySQL forbids. Remove it")
        : Optional.empty();
  }
}
