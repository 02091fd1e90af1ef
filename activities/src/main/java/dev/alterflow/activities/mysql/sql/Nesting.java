package dev.alterflow.activities.mysql.sql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/**
 * Follows how deep a statement nests, token by token: parentheses, CASE, the blocks of a stored
 * program and runs of prefix operators. Deep nesting is refused here, before it can overflow a
 * stack.
 */
final class Nesting {
  static final int LIMIT = 100;

  private static final Set<String> PROGRAMS = Set.of("PROCEDURE", "FUNCTION", "TRIGGER", "EVENT");
  private static final Set<String> OTHERS = Set.of("TABLE", "INDEX", "VIEW", "DATABASE", "SCHEMA");
  private static final Set<String> PREFIXES = Set.of("NOT", "BINARY", "-", "+", "~", "!");
  private static final Set<String> AFTER_A_COLUMN = Set.of("FROM", "AS", "AND", "OR", "IS", "INTO");

  /** For each open parenthesis: whether it follows IF or REPEAT and has held no comma yet. */
  private final Deque<Boolean> parentheses = new ArrayDeque<>();

  private boolean inHeader;
  private boolean program;
  private int blocks;
  private int prefixes;
  private String previous = "";
  private boolean afterBlockWord;
  private boolean afterIf;

  Nesting(Token first) {
    this.inHeader = first.is("CREATE") || first.is("ALTER");
  }

  /** Whether the statement defines a stored program, whose body may hold semicolons. */
  boolean isProgram() {
    return program;
  }

  /** Whether a block seems open. Only the server can be sure: BEGIN is a legal name. */
  boolean inBlock() {
    return program && (blocks > 0 || afterBlockWord);
  }

  /** Returns the depth at this token. */
  int add(Token token) {
    if (inHeader) {
      readHeader(token);
    }
    boolean conditional = afterBlockWord && !previous.equals("BEGIN") && token.is("(");
    if (program) {
      resolveBlockWord(token);
    }
    switch (token.key()) {
      case "(" -> parentheses.push(conditional);
      case ")" -> blocks += Boolean.TRUE.equals(parentheses.poll()) ? 1 : 0;
      case "," -> {
        if (parentheses.poll() != null) {
          parentheses.push(false);
        }
      }
      case "{", "CASE", "LOOP", "WHILE" -> blocks += previous.equals("END") ? 0 : 1;
      case "BEGIN", "IF", "REPEAT" -> afterBlockWord = program && !previous.equals("END");
      case "}", "END" -> blocks = Math.max(0, blocks - 1);
      default -> {}
    }
    prefixes = PREFIXES.contains(token.key()) ? prefixes + 1 : 0;
    previous = token.key();
    // One operator alone, as in "NOT NULL" or "a - b", nests nothing.
    return parentheses.size() + blocks + (prefixes > 1 ? prefixes : 0);
  }

  private void readHeader(Token token) {
    program = PROGRAMS.contains(token.key());
    inHeader = !program && !OTHERS.contains(token.key());
  }

  /** Tells a block from the functions IF() and REPEAT(), from IF EXISTS and from a column. */
  private void resolveBlockWord(Token token) {
    if (afterIf && !token.is("EXISTS")) {
      blocks += !previous.equals("EXISTS") || token.is("(") ? 1 : 0;
      afterIf = false;
    }
    if (afterBlockWord) {
      afterBlockWord = false;
      if (previous.equals("BEGIN")) {
        boolean statement = token.isName() || token.is("(");
        blocks += statement && !AFTER_A_COLUMN.contains(token.key()) ? 1 : 0;
      } else if (token.is("NOT") || token.is("EXISTS")) {
        afterIf = true;
      } else if (!token.is("(")) {
        blocks++;
      }
    }
  }
}
