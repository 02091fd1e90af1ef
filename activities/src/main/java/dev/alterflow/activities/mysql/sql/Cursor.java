package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the tokens of one statement, with a short look ahead. */
final class Cursor {
  static final int MAX_NAME_LENGTH = 64;

  private final Source source;
  private final Scanner scanner;
  private final List<Token> ahead = new ArrayList<>();
  private Token previous = new Token(Kind.END, 0, 0, "");
  private int depth;

  Cursor(Source source) {
    this.source = source;
    this.scanner = new Scanner(source, 0, null);
  }

  Source source() {
    return source;
  }

  /** How many parentheses are open. */
  int depth() {
    return depth;
  }

  Token previous() {
    return previous;
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int distance) {
    while (ahead.size() <= distance) {
      ahead.add(scanner.next());
    }
    return ahead.get(distance);
  }

  Token next() {
    previous = ahead.isEmpty() ? scanner.next() : ahead.remove(0);
    if (previous.is("(")) {
      depth++;
    } else if (previous.is(")")) {
      depth--;
    }
    return previous;
  }

  boolean atEnd() {
    return peek().isEnd();
  }

  boolean at(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String... sequence) {
    boolean found = at(sequence);
    for (int i = 0; found && i < sequence.length; i++) {
      next();
    }
    return found;
  }

  boolean acceptAny(String... choices) {
    return Arrays.stream(choices).anyMatch(this::accept);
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

  String text(Token token) {
    return source.text().substring(token.start(), token.end());
  }

  /** Returns what a word, a quoted name or a string stands for. Backslashes stay as they are. */
  String unquoted(Token token) {
    String text = text(token);
    if (token.kind() != Kind.QUOTED_NAME && token.kind() != Kind.STRING) {
      return text;
    }
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  String name() {
    if (!peek().isName()) {
      throw unexpected("a name");
    }
    return checked(unquoted(next()));
  }

  String checked(String name) {
    String fault = faultOfName(name);
    if (fault != null) {
      throw refusal(ErrorCode.SYNTAX_ERROR, fault);
    }
    return name;
  }

  static @Nullable String faultOfName(String name) {
    if (name.isEmpty()) {
      return "a name cannot be empty";
    }
    if (name.chars().anyMatch(c -> c == 0 || Character.isSurrogate((char) c))) {
      return "MySQL allows neither NUL nor characters beyond U+FFFF, such as emoji, in a name";
    }
    if (name.length() > MAX_NAME_LENGTH) {
      return "the name '%s...' is longer than MySQL's %d characters. Shorten it"
          .formatted(name.substring(0, MAX_NAME_LENGTH), MAX_NAME_LENGTH);
    }
    return null;
  }
}
