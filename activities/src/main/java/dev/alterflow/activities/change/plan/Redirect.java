package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.shadow.Token;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Points the table names inside a statement's text at other schemas. */
final class Redirect {
  private final String text;
  private final List<Token> tokens;
  private final UnaryOperator<String> newSchema;
  private final NavigableMap<Integer, Token> replacements = new TreeMap<>();

  Redirect(String text, String sqlMode, UnaryOperator<String> newSchema) {
    this.text = text;
    this.tokens = Token.split(text, sqlMode);
    this.newSchema = newSchema;
  }

  /** A parent without a schema is in its child's, so it needs no change. */
  Redirect parents() {
    for (int at = 0; at < tokens.size(); at++) {
      if (is(at, "REFERENCES") && !is(at - 1, ".") && is(at + 2, ".")) {
        schemaAt(at + 1);
      }
    }
    return this;
  }

  /** The members of a MERGE table. */
  Redirect members() {
    boolean inList = false;
    for (int at = 0; at < tokens.size(); at++) {
      if (inList && is(at + 1, ".")) {
        schemaAt(at);
      }
      inList = is(at, "UNION") || (inList && !is(at, ")"));
    }
    return this;
  }

  /** The other table of EXCHANGE PARTITION. */
  Redirect exchanged(TableName other) {
    tableAt(after("TABLE"), other);
    return this;
  }

  /** The table of a CREATE TABLE, and its LIKE source. */
  Redirect created(TableName table, List<ObjectName> reads) {
    int next = tableAt(pastCondition(after("TABLE")), table);
    int like = is(next, "(") ? next + 1 : next;
    if (is(like, "LIKE")) {
      tableAt(like + 1, reads.isEmpty() ? table : reads.get(0).asTable());
    }
    return this;
  }

  /** The schema of CREATE DATABASE or ALTER DATABASE, which may leave it out. */
  Redirect schema(String schema) {
    int at = pastCondition(2);
    if (at < tokens.size() && tokens.get(at).value().equalsIgnoreCase(schema)) {
      schemaAt(at);
    }
    return this;
  }

  String text() {
    StringBuilder result = new StringBuilder(text);
    for (Token name : replacements.descendingMap().values()) {
      result.replace(name.start(), name.end(), name.value());
    }
    return result.toString();
  }

  private int after(String keyword) {
    return IntStream.range(0, tokens.size()).filter(at -> is(at, keyword)).findFirst().orElseThrow()
        + 1;
  }

  private int pastCondition(int at) {
    return is(at, "IF") ? at + 3 : at;
  }

  /** Replaces the name that starts at a token, and returns the token after it. */
  private int tableAt(int first, TableName table) {
    int last = is(first, ".") ? first + 1 : is(first + 1, ".") ? first + 2 : first;
    replace(first, last, new TableName(newSchema.apply(table.schema()), table.name()).quoted());
    return last + 1;
  }

  private void schemaAt(int at) {
    replace(at, at, Quote.identifier(newSchema.apply(tokens.get(at).value())));
  }

  private void replace(int first, int last, String name) {
    int start = tokens.get(first).start();
    replacements.put(
        start, new Token(Token.Kind.QUOTED_NAME, " " + name, start, tokens.get(last).end()));
  }

  private boolean is(int at, String word) {
    return at >= 0 && at < tokens.size() && tokens.get(at).is(word);
  }
}
