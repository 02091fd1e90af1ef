package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Token;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Rewrites the schema names in a statement, so that a trial of it reaches the clones in the scratch
 * schemas and not the real tables. Each method redirects the names in one kind of clause.
 */
final class Redirect {
  private record Replacement(int start, int end, String name) {}

  private final String text;
  private final Dialect dialect;
  private final UnaryOperator<String> newSchema;
  private final SortedMap<Integer, Replacement> byStart = new TreeMap<>();

  Redirect(String text, Dialect dialect, UnaryOperator<String> newSchema) {
    this.text = text;
    this.dialect = dialect;
    this.newSchema = newSchema;
  }

  /** The tables after REFERENCES. One without a schema is in its child's, and needs no change. */
  Redirect parents() {
    Cursor cursor = new Cursor(text, dialect);
    while (cursor.skipPast("REFERENCES")) {
      if (cursor.peek(1).is(".")) {
        replaceSchema(cursor.next());
      }
    }
    return this;
  }

  /** The tables in the UNION of a MERGE table. */
  Redirect members() {
    Cursor cursor = new Cursor(text, dialect);
    while (cursor.skipPast("UNION")) {
      while (!cursor.atEnd() && !cursor.next().is(")")) {
        if (cursor.at(".")) {
          replaceSchema(cursor.previous());
        }
      }
    }
    return this;
  }

  /** The other table of EXCHANGE PARTITION. */
  Redirect exchanged(TableName other) {
    Cursor cursor = new Cursor(text, dialect);
    cursor.skipPast("TABLE");
    replaceTable(cursor, other);
    return this;
  }

  /** The table of a CREATE TABLE, and its LIKE source. */
  Redirect created(TableName table, List<ObjectName> reads) {
    Cursor cursor = new Cursor(text, dialect);
    cursor.skipPast("TABLE");
    cursor.accept("IF", "NOT", "EXISTS");
    replaceTable(cursor, table);
    if (cursor.accept("LIKE") || cursor.accept("(", "LIKE")) {
      replaceTable(cursor, reads.isEmpty() ? table : reads.get(0).asTable());
    }
    return this;
  }

  /** The schema of CREATE DATABASE or ALTER DATABASE, which may leave it out. */
  Redirect schema(String schema) {
    Cursor cursor = new Cursor(text, dialect);
    cursor.acceptAny("CREATE", "ALTER");
    cursor.acceptAny("DATABASE", "SCHEMA");
    cursor.accept("IF", "NOT", "EXISTS");
    if (cursor.peek().unquoted().equalsIgnoreCase(schema)) {
      replaceSchema(cursor.next());
    }
    return this;
  }

  String text() {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Replacement replacement : byStart.values()) {
      result.append(text, copied, replacement.start()).append(' ').append(replacement.name());
      copied = replacement.end();
    }
    return result.append(text, copied, text.length()).toString();
  }

  private void replaceTable(Cursor cursor, TableName table) {
    int start = cursor.next().start();
    if (cursor.previous().is(".") || cursor.accept(".")) {
      cursor.next();
    }
    TableName clone = new TableName(newSchema.apply(table.schema()), table.name());
    byStart.put(start, new Replacement(start, cursor.previous().end(), clone.quoted()));
  }

  private void replaceSchema(Token schema) {
    String name = Quote.identifier(newSchema.apply(schema.unquoted()));
    byStart.put(schema.start(), new Replacement(schema.start(), schema.end(), name));
  }
}
