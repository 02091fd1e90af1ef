package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.ImmutableIntArray;
import java.util.Arrays;
import java.util.Set;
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

  private static final String PLAIN_NAME = "x1";

  private static final String STRING = "'x'";

  private static final CharMatcher OPERATORS = CharMatcher.anyOf("(){},.;:=<>!~+-*/%^&|?");
  private static final String INVALID = "[";

  private static final Set<String> HINT_VERBS = Set.of("USE", "IGNORE", "FORCE");

  private final StringBuilder text = new StringBuilder();
  private final ImmutableIntArray.Builder respelledStarts = ImmutableIntArray.builder();
  private final ImmutableIntArray.Builder sourceStarts = ImmutableIntArray.builder();
  private boolean ordering;

  private GrammarText() {}

  /** Returns null for a statement that is too long to check. */
  static @Nullable GrammarText of(Source source) {
    GrammarText result = new GrammarText();
    Cursor cursor = new Cursor(source);
    if (cursor.accept("ALTER", "DATABASE") || cursor.accept("ALTER", "SCHEMA")) {
      result.alterDatabase(cursor);
    }
    for (int count = 0; !cursor.atEnd(); count++) {
      if (count == MAX_TOKENS) {
        return null;
      }
      if (!result.skipUnknownSyntax(cursor)) {
        result.copy(cursor);
      }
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

  /** Leaves out what MySQL allows and the grammar does not. */
  private boolean skipUnknownSyntax(Cursor cursor) {
    ordering |= cursor.at("ORDER", "BY");
    if (ordering && cursor.at(".") && cursor.peek(1).isName()) {
      // ALTER TABLE may order by a qualified column.
      cursor.next();
      cursor.next();
      return true;
    }
    if (HINT_VERBS.contains(cursor.peek().key())
        && (cursor.peek(1).is("INDEX") || cursor.peek(1).is("KEY"))) {
      // A table may have several index hints.
      while (!cursor.atEnd() && !cursor.accept(")")) {
        cursor.next();
      }
      text.append(' ');
      return true;
    }
    if (cursor.previous().is("RENAME") && cursor.accept("=")) {
      text.append(' ');
      return true;
    }
    return false;
  }

  private void copy(Cursor cursor) {
    if (cursor.peek().start() > cursor.previous().end()) {
      text.append(' ');
    }
    String before = cursor.previous().key();
    Token token = cursor.next();
    boolean word = token.kind() == Token.Kind.WORD;
    append(token.start(), word ? word(before, token, cursor.peek()) : other(before, cursor, token));
  }

  private void append(int sourceStart, String respelled) {
    respelledStarts.add(text.length());
    sourceStarts.add(sourceStart);
    text.append(respelled);
  }

  private static String other(String before, Cursor cursor, Token token) {
    return switch (token.kind()) {
      // The spaces keep two stand-ins from reading as one with a doubled quote.
      case QUOTED_NAME -> NAME + (cursor.at(".") ? "" : " ");
      case STRING -> STRING + " ";
      // The grammar has neither 1.e3 nor a number in JSON_VALUE's DEFAULT 1 ON EMPTY.
      case NUMBER ->
          before.equals("DEFAULT") && cursor.at("ON") ? STRING : withFraction(token.text());
      case NAME_PART -> isExponent(token.text()) ? token.text() : PLAIN_NAME;
      case VARIABLE -> token.text().startsWith("@@") ? "@@x" : "@x";
      // The lexer would skip a character that it does not know.
      case SYMBOL -> OPERATORS.matchesAllOf(token.key()) ? token.key() : INVALID;
      default -> token.text();
    };
  }

  private static String withFraction(String number) {
    return number.endsWith(".") ? number + "0" : number;
  }

  /** As in .5e3, which the lexer takes for a name after a dot. */
  private static boolean isExponent(String part) {
    return Character.isDigit(part.charAt(0)) && part.matches("\\d+[eE]\\d*");
  }

  private static String word(String before, Token token, Token after) {
    String word = token.key();
    boolean adjacent = token.end() == after.start();
    if (word.startsWith("_") && CharacterSets.exists(Ascii.toLowerCase(word.substring(1)))) {
      return Grammar.INTRODUCER;
    }
    if (after.kind() == Token.Kind.STRING && adjacent && Set.of("B", "N", "X").contains(word)) {
      return "";
    }
    // The grammar reserves these words, and MySQL does not.
    return switch (word) {
      case "AUTO", "BULK", "GENERATE", "MANUAL", "OFFLINE", "ONLINE", "PARALLEL", "URL" ->
          PLAIN_NAME;
      // As syntax, these three need an engine that a plain MySQL lacks.
      case "CUBE", "QUALIFY", "TABLESAMPLE" -> PLAIN_NAME;
      case "LOG" -> before.equals("BINARY") && after.is("STATUS") ? word : PLAIN_NAME;
      case "GTIDS" -> before.equals("AND") && after.is(";") ? word : PLAIN_NAME;
      case "JSON_ARRAYAGG", "JSON_OBJECTAGG" -> after.is("(") ? word : PLAIN_NAME;
      case "ENGINE_ATTRIBUTE" ->
          after.is("=") || after.kind() == Token.Kind.STRING ? word : PLAIN_NAME;
      // Like VECTOR, it is both a type and a legal name.
      case "VECTOR" -> "TEXT";
      // The grammar retires this word long before MySQL does.
      case "MASTER" -> before.equals("SHOW") && after.is("STATUS") ? "GLOBAL" : word;
      default -> CharMatcher.ascii().matchesAllOf(word) ? Ascii.toLowerCase(word) : PLAIN_NAME;
    };
  }
}
