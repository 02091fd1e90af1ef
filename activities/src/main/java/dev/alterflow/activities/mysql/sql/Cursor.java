package dev.alterflow.activities.mysql.sql;

import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Walks the tokens of one statement with a short lookahead. It keeps none that it has passed. */
public final class Cursor {

  private final Source source;
  private final Lexer lexer;
  private final List<Token> ahead = new ArrayList<>();
  private Token previous;
  private int depth;

  public Cursor(String sql, Dialect dialect) {
    this(new Source(sql, 1, dialect));
  }

  Cursor(Source source) {
    this.source = source;
    this.lexer = new Lexer(source.text(), source.dialect(), 0, null);
    this.previous = new Token(Kind.END, source.text(), 0, 0, "");
  }

  Source source() {
    return source;
  }

  /** How many parentheses are open. */
  public int depth() {
    return depth;
  }

  public Token previous() {
    return previous;
  }

  public Token peek() {
    return peek(0);
  }

  public Token peek(int distance) {
    while (ahead.size() <= distance) {
      ahead.add(lexer.next());
    }
    return ahead.get(distance);
  }

  public Token next() {
    previous = ahead.isEmpty() ? lexer.next() : ahead.remove(0);
    if (previous.is("(")) {
      depth++;
    } else if (previous.is(")")) {
      depth--;
    }
    return previous;
  }

  /**
   * Passes over the next token and appends it to the text, without the comments before it, since
   * half of a version comment would not parse.
   */
  public void copyTo(StringBuilder text) {
    String gap = source.text().substring(previous.end(), peek().start());
    if (!text.isEmpty() && text.charAt(text.length() - 1) != ' ') {
      // After two minus signs a space would start a comment. That could swallow an opening quote,
      // and MySQL would then run what we took for a string.
      String blank = previous.is("-") ? "/**/" : " ";
      text.append(CharMatcher.whitespace().matchesAllOf(gap) ? gap : blank);
    }
    Token token = next();
    text.append(token.sql(), token.start(), token.end());
  }

  /** Whether an event's body comes next. DO is also a legal name, even after an opening brace. */
  public boolean atEventBody() {
    return at("DO") && depth == 0 && !previous.is("{");
  }

  public boolean atEnd() {
    return peek().isEnd();
  }

  /** Whether these keywords or symbols come next, in this order. */
  public boolean at(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  /** Passes over these keywords or symbols if they come next, and says whether they did. */
  public boolean accept(String... sequence) {
    boolean found = at(sequence);
    for (int i = 0; found && i < sequence.length; i++) {
      next();
    }
    return found;
  }

  public boolean acceptAny(String... choices) {
    return Arrays.stream(choices).anyMatch(this::accept);
  }

  /** Moves past the next place where this sequence stands, or to the end if there is none. */
  public boolean skipPast(String... sequence) {
    while (!atEnd()) {
      if (accept(sequence)) {
        return true;
      }
      next();
    }
    return false;
  }

  void expect(String syntax) {
    if (!accept(syntax)) {
      throw unexpected(syntax);
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw unexpected("the end of the statement");
    }
  }

  AlterflowException unexpected(String expected) {
    return source.syntaxErrorAt(peek().start(), "Expected " + expected);
  }

  AlterflowException refusal(ErrorCode code, String reason) {
    return source.refusalAt(previous.start(), code, reason);
  }

  String name() {
    if (!peek().isName()) {
      throw unexpected("a name");
    }
    return checked(next().unquoted());
  }

  String checked(String name) {
    Optional<String> fault = NameRules.fault(name);
    if (fault.isPresent()) {
      throw refusal(ErrorCode.SYNTAX_ERROR, fault.get());
    }
    return name;
  }
}
