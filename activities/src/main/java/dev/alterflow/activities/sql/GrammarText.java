package dev.alterflow.activities.sql;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.ImmutableIntArray;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A statement respelled for the grammar: no comments, and stand-ins for all that is quoted. The
 * grammar's own lexer disagrees with MySQL on backslashes and version comments, and is slow on long
 * strings.
 */
final class GrammarText {
  /** More than the widest table or the longest list of partitions has. */
  private static final int MAX_TOKENS = 250_000;

  private static final String NAME = "`x`";

  /** Also valid after x, b and N. */
  private static final String STRING = "'00'";

  private static final CharMatcher OPERATORS = CharMatcher.anyOf("(){},.;:=<>!~+-*/%^&|?");
  private static final String INVALID = "[";

  private final Source source;
  private final StringBuilder text = new StringBuilder();
  private final ImmutableIntArray.Builder respelledStarts = ImmutableIntArray.builder();
  private final ImmutableIntArray.Builder sourceStarts = ImmutableIntArray.builder();

  private GrammarText(Source source) {
    this.source = source;
  }

  /** Returns null for a statement that is too long to check. */
  static @Nullable GrammarText of(Source source) {
    GrammarText result = new GrammarText(source);
    Cursor cursor = new Cursor(source);
    if (cursor.accept("ALTER", "DATABASE") || cursor.accept("ALTER", "SCHEMA")) {
      result.alterDatabase(cursor);
    }
    for (int count = 0; !cursor.atEnd(); count++) {
      if (count == MAX_TOKENS) {
        return null;
      }
      result.copy(cursor);
    }
    result.append(source.text().length(), ";");
    return result;
  }

  String text() {
    return text.toString();
  }

  /** Returns where the token at that place of the respelled text starts in the statement. */
  int sourceOffset(int offset) {
    int found = Arrays.binarySearch(respelledStarts.build().toArray(), offset);
    return sourceStarts.build().get(Math.max(0, found >= 0 ? found : -found - 2));
  }

  /** The grammar knows neither READ ONLY nor that the name may be left out. */
  private void alterDatabase(Cursor cursor) {
    append(0, "ALTER DATABASE " + NAME);
    if (!StatementReader.omitsDatabase(cursor)) {
      cursor.next();
    }
    for (int count = 0; count < MAX_TOKENS && !cursor.atEnd(); count++) {
      if (cursor.accept("READ", "ONLY")) {
        cursor.accept("=");
        append(cursor.next().start(), " CHARSET " + NAME);
      } else {
        copy(cursor);
      }
    }
  }

  private void copy(Cursor cursor) {
    if (cursor.peek().start() > cursor.previous().end()) {
      text.append(' ');
    }
    Token token = cursor.next();
    append(token.start(), respelled(cursor, token));
  }

  private void append(int sourceStart, String respelled) {
    respelledStarts.add(text.length());
    sourceStarts.add(sourceStart);
    text.append(respelled);
  }

  private static String respelled(Cursor cursor, Token token) {
    return switch (token.kind()) {
      // The spaces keep two stand-ins from reading as one with a doubled quote.
      case QUOTED_NAME -> NAME + (cursor.at(".") ? "" : " ");
      case STRING -> STRING + " ";
      case NAME_PART -> isExponent(cursor.text(token)) ? cursor.text(token) : "x";
      case VARIABLE -> cursor.text(token).startsWith("@@") ? "@@x" : "@x";
      case WORD -> word(token.key());
      // The lexer would skip a character that it does not know.
      case SYMBOL -> OPERATORS.matchesAllOf(token.key()) ? token.key() : INVALID;
      default -> cursor.text(token);
    };
  }

  /** As in .5e3, which the scanner takes for a name after a dot. */
  private static boolean isExponent(String part) {
    return Character.isDigit(part.charAt(0)) && part.matches("\\d+[eE]\\d*");
  }

  private static String word(String word) {
    if (word.startsWith("_") && CharacterSets.exists(Ascii.toLowerCase(word.substring(1)))) {
      return Grammar.INTRODUCER;
    }
    return CharMatcher.ascii().matchesAllOf(word) ? word : "x1";
  }
}
