package dev.alterflow.activities.mysql.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the tables and stored functions that a view's query uses. */
final class ViewQuery {
  /** Words before a parenthesis that never call a stored function. */
  static final Set<String> BUILT_IN = builtInWords();

  private static final Set<String> AFTER_TABLES =
      Set.of("WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "OF", "VALUES");

  private final Cursor cursor;
  private final Names names;

  /** The common table expressions in scope. */
  private final Set<String> cteNames = new HashSet<>();

  ViewQuery(Cursor cursor, Names names) {
    this.cursor = cursor;
    this.names = names;
  }

  /** Starts after the view's name. */
  void read() {
    skipColumns();
    cursor.expect("AS");
    group(false);
  }

  /** Reads up to the closing parenthesis. The limit on nesting bounds the recursion. */
  private void group(boolean ofTables) {
    List<String> declared = cursor.accept("WITH") ? commonTableExpressions() : List.of();
    boolean selecting = false;
    boolean inTables = ofTables;
    boolean tableNext = ofTables;
    while (!cursor.atEnd() && !cursor.accept(")")) {
      boolean inHint = cursor.previous().is("FOR");
      String key = cursor.peek().key();
      if (cursor.accept("(")) {
        group(tableNext);
        tableNext = false;
      } else if (cursor.accept("SELECT")) {
        selecting = true;
        inTables = false;
        tableNext = false;
      } else if (selecting && !atWindowDirection() && cursor.accept("FROM")) {
        inTables = true;
        tableNext = true;
      } else if (AFTER_TABLES.contains(key) && !inHint) {
        cursor.next();
        inTables = false;
        tableNext = false;
      } else if (key.equals("TABLE") || (inTables && !inHint && separatesTables(key))) {
        cursor.next();
        tableNext = true;
      } else if (tableNext && !cursor.accept("{", "OJ")) {
        table();
        tableNext = false;
      } else if (!tableNext) {
        expressionPart();
      }
    }
    declared.forEach(cteNames::remove);
  }

  /** Returns the names that it brought into scope. */
  private List<String> commonTableExpressions() {
    List<String> declared = new ArrayList<>();
    boolean recursive = cursor.accept("RECURSIVE");
    do {
      String name = cursor.name();
      skipColumns();
      cursor.expect("AS");
      cursor.expect("(");
      // Unless it is recursive, its own name in its body means the real table.
      if (recursive && cteNames.add(name)) {
        declared.add(name);
      }
      group(false);
      if (cteNames.add(name)) {
        declared.add(name);
      }
      names.checkLimit(cteNames.size());
    } while (cursor.accept(","));
    return declared;
  }

  private void table() {
    boolean qualified = cursor.peek(1).is(".");
    boolean cte = !qualified && cteNames.contains(cursor.peek().unquoted());
    if (cte || cursor.at("DUAL") || cursor.at("LATERAL") || cursor.at("JSON_TABLE", "(")) {
      cursor.next();
    } else {
      names.reads(names.object(Kind.TABLE));
    }
  }

  private void expressionPart() {
    Token token = cursor.peek();
    boolean alias = cursor.previous().is(")") || cursor.previous().is("AS");
    if (token.isName() && cursor.peek(1).is(".") && cursor.peek(3).is("(")) {
      names.reads(names.object(Kind.FUNCTION));
    } else if (token.isName() && cursor.peek(1).is("(") && !alias && mayBeStored(token)) {
      names.reads(names.object(Kind.FUNCTION));
    } else {
      cursor.next();
    }
  }

  /** Without a default database, an unknown function can only be a loadable or a newer one. */
  private boolean mayBeStored(Token function) {
    return names.hasDatabase() && !BUILT_IN.contains(function.key());
  }

  /** As in NTH_VALUE(a, 2) FROM FIRST OVER w. */
  private boolean atWindowDirection() {
    return (cursor.at("FROM", "FIRST") || cursor.at("FROM", "LAST"))
        && (cursor.peek(2).is("OVER") || cursor.peek(3).is("NULLS"));
  }

  private void skipColumns() {
    if (cursor.accept("(")) {
      while (!cursor.atEnd() && !cursor.accept(")")) {
        cursor.next();
      }
    }
  }

  private static boolean separatesTables(String key) {
    return key.equals(",") || key.equals("JOIN") || key.equals("STRAIGHT_JOIN");
  }

  private static Set<String> builtInWords() {
    try {
      String words =
          Resources.toString(Resources.getResource(ViewQuery.class, "built-in-words.txt"), UTF_8);
      return Set.copyOf(Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(words));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
