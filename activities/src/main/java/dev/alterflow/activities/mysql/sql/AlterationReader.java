package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes ALTER TABLE, CREATE INDEX or DROP INDEX apart into an {@link Alteration}. */
final class AlterationReader {
  private static final Set<String> PARTITION_VERBS =
      Set.of(
          "ADD",
          "DROP",
          "REBUILD",
          "OPTIMIZE",
          "ANALYZE",
          "CHECK",
          "REPAIR",
          "COALESCE",
          "TRUNCATE",
          "REORGANIZE",
          "EXCHANGE",
          "DISCARD",
          "IMPORT");
  private static final Set<String> NOT_COLUMNS =
      Set.of("INDEX", "KEY", "PRIMARY", "FOREIGN", "CHECK", "CONSTRAINT");

  private final Cursor cursor;
  private final Names names;
  private final Map<String, String> renamedColumns = new HashMap<>();
  private final Set<String> modifiedColumns = new HashSet<>();
  private final Set<String> droppedColumns = new HashSet<>();
  private final StringBuilder clauses;
  private final StringBuilder partitioning = new StringBuilder();
  private @Nullable TableName renamedTo;
  private @Nullable String algorithm;
  private @Nullable String lock;
  private @Nullable String command;
  private boolean setsAutoIncrement;

  AlterationReader(Cursor cursor, Names names) {
    this.cursor = cursor;
    this.names = names;
    // Sized at once: growing by doubling would hold a large statement three times over.
    this.clauses = new StringBuilder(cursor.source().text().length() + 16);
  }

  /** Starts after ALTER TABLE. */
  Alteration alterTable() {
    TableName table = changedTable();
    while (!cursor.atEnd() && !atPartitioning()) {
      clause();
      if (!cursor.accept(",") && !cursor.atEnd() && !atPartitioning()) {
        throw cursor.unexpected("a comma");
      }
    }
    copyRest(partitioning);
    if (table.equals(renamedTo)) {
      renamedTo = null;
    }
    readElements(table.schema());
    if (renamedTo != null) {
      names.renames(table, renamedTo);
      // Which of the two schemas MySQL means depends on the order of the clauses.
      readElements(renamedTo.schema());
    }
    return alteration(table);
  }

  /** Starts after CREATE. */
  Alteration createIndex() {
    clauses.append("ADD");
    while (!cursor.atEnd() && !cursor.at("ON")) {
      cursor.copyTo(clauses);
    }
    cursor.expect("ON");
    TableName table = changedTable();
    clauses.append(' ');
    while (!cursor.atEnd()) {
      boolean named = cursor.depth() > 0 || cursor.previous().is("PARSER");
      if (named || !readModifier()) {
        cursor.copyTo(clauses);
      }
    }
    return alteration(table);
  }

  /** Starts after DROP INDEX. */
  Alteration dropIndex() {
    clauses.append("DROP INDEX ").append(Quote.identifier(cursor.name()));
    cursor.expect("ON");
    TableName table = changedTable();
    while (!cursor.atEnd()) {
      if (!readModifier()) {
        throw cursor.unexpected("ALGORITHM or LOCK");
      }
    }
    return alteration(table);
  }

  private TableName changedTable() {
    TableName table = names.table();
    names.changes(ObjectName.of(table));
    return table;
  }

  private void clause() {
    if (readModifier() || readRename()) {
      return;
    }
    if (!clauses.isEmpty()) {
      clauses.append(", ");
    }
    if (atCommand()) {
      readCommand();
    } else if (cursor.at("ORDER", "BY")) {
      // The commas of ORDER BY separate columns, not clauses.

      while (!cursor.atEnd() && !atPartitioning()) {
        cursor.copyTo(clauses);
      }
    } else {
      noteColumn();
      copyClause();
    }
  }

  private boolean readModifier() {
    if (cursor.accept("ALGORITHM")) {
      algorithm = choice(List.of("DEFAULT", "INSTANT", "INPLACE", "COPY"));
      return true;
    }
    if (cursor.accept("LOCK")) {
      lock = choice(List.of("DEFAULT", "NONE", "SHARED", "EXCLUSIVE"));
      return true;
    }
    return false;
  }

  private @Nullable String choice(List<String> choices) {
    cursor.accept("=");
    String chosen = Ascii.toUpperCase(cursor.peek().unquoted());
    if (!choices.contains(chosen)) {
      throw cursor.unexpected("one of " + String.join(", ", choices));
    }
    cursor.next();
    return chosen.equals("DEFAULT") ? null : chosen;
  }

  private boolean readRename() {
    if (!cursor.at("RENAME") || Set.of("COLUMN", "INDEX", "KEY").contains(cursor.peek(1).key())) {
      return false;
    }
    cursor.next();
    cursor.acceptAny("TO", "AS", "=");
    renamedTo = names.table();
    return true;
  }

  private boolean atCommand() {
    return (PARTITION_VERBS.contains(cursor.peek().key()) && cursor.peek(1).is("PARTITION"))
        || cursor.at("DISCARD", "TABLESPACE")
        || cursor.at("IMPORT", "TABLESPACE")
        || cursor.at("SECONDARY_LOAD")
        || cursor.at("SECONDARY_UNLOAD");
  }

  private void readCommand() {
    command = (cursor.peek().key() + " " + cursor.peek(1).key()).strip();
    while (!cursor.atEnd()) {
      if (cursor.accept("WITH", "TABLE")) {
        clauses.append(" WITH TABLE ").append(changedTable().quoted()).append(' ');
      } else {
        cursor.copyTo(clauses);
      }
    }
  }

  private void noteColumn() {
    int first = cursor.peek(1).is("COLUMN") ? 2 : 1;
    if (cursor.at("CHANGE")) {
      renamedColumns.put(column(first).toLowerCase(Locale.ROOT), column(first + 1));
    } else if (cursor.at("RENAME", "COLUMN")) {
      renamedColumns.put(column(2).toLowerCase(Locale.ROOT), column(4));
    } else if (cursor.at("MODIFY")) {
      modifiedColumns.add(column(first).toLowerCase(Locale.ROOT));
    } else if (cursor.at("DROP") && !NOT_COLUMNS.contains(cursor.peek(1).key())) {
      droppedColumns.add(column(first).toLowerCase(Locale.ROOT));
    }
    names.checkLimit(renamedColumns.size() + droppedColumns.size() + modifiedColumns.size());
  }

  private String column(int distance) {
    Token token = cursor.peek(distance);
    if (!token.isName()) {
      throw cursor.source().syntaxErrorAt(token.start(), "Expected a column");
    }
    return cursor.checked(token.unquoted());
  }

  private void copyClause() {
    do {
      setsAutoIncrement |=
          cursor.depth() == 0 && cursor.at("AUTO_INCREMENT") && isAutoIncrementValue();
      cursor.copyTo(clauses);
    } while (!cursor.atEnd() && (cursor.depth() > 0 || !(cursor.at(",") || atPartitioning())));
  }

  /** Tells the table option from the column attribute, and from a column of that name. */
  private boolean isAutoIncrementValue() {
    Token value = cursor.peek(1);
    return value.is("=") || value.kind() == Token.Kind.NUMBER;
  }

  private boolean atPartitioning() {
    return cursor.at("PARTITION", "BY")
        || (cursor.at("REMOVE", "PARTITIONING") && cursor.peek(2).isEnd());
  }

  private void copyRest(StringBuilder text) {
    while (!cursor.atEnd()) {
      cursor.copyTo(text);
    }
  }

  private void readElements(String schema) {
    Cursor again = new Cursor(cursor.source());
    again.accept("ALTER", "TABLE");
    TableElements.read(again, names, schema);
  }

  private Alteration alteration(TableName table) {
    return new Alteration(
        table,
        renamedTo,
        CharMatcher.is(' ').trimFrom(clauses),
        partitioning.toString(),
        algorithm,
        lock,
        Map.copyOf(renamedColumns),
        Set.copyOf(droppedColumns),
        Set.copyOf(modifiedColumns),
        setsAutoIncrement,
        command);
  }
}
