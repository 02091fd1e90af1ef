package dev.alterflow.activities.mysql.sql;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.ErrorCode;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds where statements start and end, as the mysql client does, and obeys DELIMITER. */
final class ScriptSplitter {
  private static final Pattern DELIMITER_ARGUMENT =
      Pattern.compile(
          "[ \\t]+(?:(['\"`])([^\\s\\\\]{1,15}?)\\1|([^\\s\\\\]{1,15}))(?=\\s|\\z)[^\\n]*");

  private final String text;
  private final Predicate<Source> complete;
  private Iterator<Source> rebuilds = Collections.emptyIterator();
  private String delimiter = ";";
  private int position;
  private int line = 1;
  private int lineCountedTo;

  /**
   * Starts at the beginning of a script.
   *
   * @param complete says whether a stored program that seems cut short is a whole statement
   */
  ScriptSplitter(String text, Predicate<Source> complete) {
    this.text = text;
    this.complete = complete;
  }

  /** Returns the next statement, less the comments around it, or null after the last. */
  @Nullable Source next(Dialect dialect) {
    if (rebuilds.hasNext()) {
      return rebuilds.next();
    }
    Source script = new Source(text, 1, dialect);
    while (position < text.length()) {
      Lexer lexer = new Lexer(text, script.dialect(), position, delimiter);
      Token first = lexer.next();
      if (first.isEnd() || first.kind() == Kind.DELIMITER || first.is(";")) {
        requireClosed(script, lexer.openComment());
        position = first.end();
      } else if (first.is("DELIMITER")) {
        changeDelimiter(script, first);
      } else if (text.startsWith("--", first.start()) && lexer.openComment() < 0) {
        // Between statements the client needs no space after the dashes.
        int end = text.indexOf('\n', first.start());
        position = end < 0 ? text.length() : end;
      } else if (first.is("OPTIMIZE")) {
        rebuilds = Optimize.asRebuilds(statement(script, lexer, first)).iterator();
        return rebuilds.next();
      } else {
        return statement(script, lexer, first);
      }
    }
    return null;
  }

  private Source statement(Source script, Lexer lexer, Token first) {
    int start = lexer.openComment() >= 0 ? lexer.openComment() : first.start();
    line += Source.lineEnds(text, lineCountedTo, start);
    lineCountedTo = start;
    Extent extent = measure(script, lexer, first);
    Source statement = new Source(text.substring(start, extent.end()), line, script.dialect());
    if (extent.inBlock() && delimiter.equals(";") && !complete.test(statement)) {
      Lexer rest = new Lexer(text, script.dialect(), start, null);
      extent = measure(script, rest, rest.next());
      statement = new Source(text.substring(start, extent.end()), line, script.dialect());
    }
    requireClosed(script, extent.openComment());
    requireNoHintAround(statement, start, extent);
    position = extent.next();
    return statement;
  }

  /** The comments around a statement are dropped here, so its reader would never see such a one. */
  private void requireNoHintAround(Source statement, int start, Extent extent) {
    if (RowStatementReader.accepts(statement)
        && (RowChange.isHintBetween(text, position, start)
            || RowChange.isHintBetween(text, extent.end(), extent.next()))) {
      throw RowStatementReader.misplacedHint(statement);
    }
  }

  /** Returns the one statement of a text that has no delimiters, less the comments around it. */
  static Source only(Source whole) {
    String text = whole.text();
    Lexer lexer = new Lexer(text, whole.dialect(), 0, null);
    Token first = lexer.next();
    int start = lexer.openComment() >= 0 ? lexer.openComment() : first.start();
    ScriptSplitter splitter = new ScriptSplitter(text, program -> true);
    Extent extent = splitter.measure(whole, lexer, first);
    requireClosed(whole, extent.openComment());
    Token after = lexer.next();
    if (!after.isEnd()) {
      throw whole.syntaxErrorAt(after.start(), "Expected the end of the statement");
    }
    Source statement = new Source(text.substring(start, extent.end()), 1, whole.dialect());
    splitter.requireNoHintAround(statement, start, extent);
    return statement;
  }

  private Extent measure(Source script, Lexer lexer, Token first) {
    Nesting nesting = new Nesting(first);
    Token token = first;
    int end = first.end();
    boolean inComment = false;
    // Under another delimiter the client sends all at once, and the server splits at semicolons.
    while (!token.isEnd()
        && token.kind() != Kind.DELIMITER
        && (nesting.isProgram() || !token.is(";"))) {
      requireLegal(script, token);
      if (nesting.add(token) > Nesting.LIMIT) {
        throw script.refusalAt(
            token.start(),
            ErrorCode.TOO_LARGE,
            "the statement nests more than " + Nesting.LIMIT + " levels deep. Flatten it");
      }
      if (!token.is(";")) {
        end = token.end();
        inComment = lexer.openComment() >= 0;
      }
      boolean mayEndUse = first.is("USE") && token.start() > first.start() && !inComment;
      token = lexer.next();
      if (mayEndUse && Source.lineEnds(text, /* start= */ end, /* end= */ token.start()) > 0) {
        return new Extent(end, end, false, -1);
      }
    }
    end = inComment ? Math.max(end, lexer.closedComment()) : end;
    return new Extent(end, token.end(), nesting.inBlock(), lexer.openComment());
  }

  private void changeDelimiter(Source script, Token command) {
    Matcher argument = DELIMITER_ARGUMENT.matcher(text).region(command.end(), text.length());
    if (!argument.lookingAt()) {
      throw script.refusalAt(
          command.start(),
          ErrorCode.SYNTAX_ERROR,
          "DELIMITER takes a space and then 1 to 15 characters, none of them a backslash");
    }
    delimiter = requireNonNullElse(argument.group(2), argument.group(3));
    position = argument.end();
  }

  private void requireLegal(Source script, Token token) {
    if (token.kind() == Kind.WORD || token.kind() == Kind.NAME_PART) {
      NameRules.requireNoUnicodeSpace(script, token);
    }
    // PREPARE takes this for a parameter, so the server's check would let it pass.
    if (token.is("?")) {
      throw script.syntaxErrorAt(token.start(), "Write a value in place of the question mark");
    }
    if (token.kind() == Kind.UNCLOSED) {
      String what = text.startsWith("/*", token.start()) ? "comment" : "quote";
      throw script.refusalAt(
          token.start(),
          ErrorCode.SYNTAX_ERROR,
          "the " + what + " that opens here is never closed");
    }
  }

  private static void requireClosed(Source script, int openComment) {
    if (openComment >= 0) {
      throw script.refusalAt(
          openComment,
          ErrorCode.SYNTAX_ERROR,
          "the statement ends inside the version comment that opens here. Close it with */ first");
    }
  }

  private record Extent(int end, int next, boolean inBlock, int openComment) {}
}
