package dev.alterflow.activities.mysql.binlog;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that MySQL has accepted, split into keywords, names and signs. Unlike a grammar, this
 * cannot fail on the syntax of a newer server.
 */
final class Words {
  private enum Kind {
    BARE,
    QUOTED,
    OTHER
  }

  private record Word(Kind kind, String text) {}

  /** A name where a table could stand, with the name before its dot or else null. */
  record Name(@Nullable String qualifier, String name) {
    String schemaOr(String fallback) {
      return requireNonNullElse(qualifier, fallback);
    }
  }

  private static final Word NOTHING = new Word(Kind.OTHER, "");
  private static final Word DOT = new Word(Kind.OTHER, ".");
  private static final Pattern VERSION = Pattern.compile("/\\*!(\\d{6}(?=\\s)|\\d{5})?");

  private final List<Word> words = new ArrayList<>();
  private final String text;
  private final boolean ansiQuotes;
  private final boolean escapes;
  private boolean inVersionComment;

  private Words(String text, boolean ansiQuotes, boolean escapes) {
    this.text = text;
    this.ansiQuotes = ansiQuotes;
    this.escapes = escapes;
  }

  static Words of(String text, boolean ansiQuotes, boolean escapes) {
    Words words = new Words(text, ansiQuotes, escapes);
    int at = 0;
    while (at < text.length()) {
      at = words.scan(at);
    }
    return words;
  }

  int size() {
    return words.size();
  }

  /** Returns the word in capitals if it is not quoted, and else nothing. */
  String keyword(int index) {
    Word word = word(index);
    return word.kind() == Kind.BARE && !word(index - 1).equals(DOT)
        ? word.text().toUpperCase(Locale.ROOT)
        : "";
  }

  /** Returns the places that follow a keyword. */
  IntStream after(String keyword) {
    return IntStream.range(0, size()).filter(i -> keyword(i).equals(keyword)).map(i -> i + 1);
  }

  /** Returns the name that starts at a place, if one does. */
  Optional<Name> name(int index) {
    if (word(index).kind() == Kind.OTHER || word(index - 1).equals(DOT)) {
      return Optional.empty();
    }
    return Optional.of(
        word(index + 1).equals(DOT) && word(index + 2).kind() != Kind.OTHER
            ? new Name(word(index).text(), word(index + 2).text())
            : new Name(null, word(index).text()));
  }

  /** Returns all that may be a name, from a place on. */
  Stream<Name> names(int from) {
    return IntStream.range(from, size()).mapToObj(this::name).flatMap(Optional::stream);
  }

  private Word word(int index) {
    return index >= 0 && index < words.size() ? words.get(index) : NOTHING;
  }

  /** Takes one word, comment or space, and returns where the next starts. */
  private int scan(int at) {
    char first = text.charAt(at);
    if (text.startsWith("/*!", at)) {
      // The server has already made a plain comment of one that it did not run.
      Matcher version = VERSION.matcher(text).region(at, text.length());
      inVersionComment = version.lookingAt();
      return version.end();
    } else if (inVersionComment && text.startsWith("*/", at)) {
      inVersionComment = false;
      return at + 2;
    } else if (text.startsWith("/*", at)) {
      return past("*/", at + 2);
    } else if (first == '#' || startsDashComment(at)) {
      return past("\n", at);
    } else if (first == '`' || first == '"' || first == '\'') {
      return scanQuoted(at, first);
    } else if (isLetter(first)) {
      int end = at;
      while (end < text.length() && isLetter(text.charAt(end))) {
        end++;
      }
      words.add(new Word(Kind.BARE, text.substring(at, end)));
      return end;
    } else if (first > ' ' && first < 127) {
      words.add(first == '.' ? DOT : NOTHING);
    }
    return at + 1;
  }

  private int scanQuoted(int start, char quote) {
    boolean isName = quote == '`' || (quote == '"' && ansiQuotes);
    int at = start + 1;
    while (at < text.length()) {
      char current = text.charAt(at);
      boolean doubled = current == quote && at + 1 < text.length() && text.charAt(at + 1) == quote;
      if (current == quote && !doubled) {
        break;
      }
      at += doubled || (current == '\\' && escapes && !isName) ? 2 : 1;
    }
    String mark = String.valueOf(quote);
    words.add(
        isName
            ? new Word(Kind.QUOTED, text.substring(start + 1, at).replace(mark + mark, mark))
            : NOTHING);
    return at + 1;
  }

  private boolean startsDashComment(int at) {
    return text.startsWith("--", at) && (at + 2 == text.length() || text.charAt(at + 2) <= ' ');
  }

  private int past(String end, int from) {
    int found = text.indexOf(end, from);
    return found < 0 ? text.length() : found + end.length();
  }

  /** In single-byte character sets MySQL takes the no-break space for a space. */
  private static boolean isLetter(char c) {
    return c > 127 ? c != 0xA0 : Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }
}
