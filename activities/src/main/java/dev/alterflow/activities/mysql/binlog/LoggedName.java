package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Cursor;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A word of a logged statement that may name a table, a view or a function. Keywords and columns
 * come out as names too. That errs on the safe side, and needs no grammar that the syntax of a
 * newer server could break.
 *
 * @param name with the default schema, unless the statement qualifies it
 * @param called whether a parenthesis follows, as it does after a function's name
 */
record LoggedName(TableName name, boolean called) {
  /** Reads the name at the cursor. If there is none, it passes over one token. */
  static Optional<LoggedName> read(Cursor cursor, String defaultSchema) {
    if (!cursor.next().isName()) {
      return Optional.empty();
    }
    TableName name = new TableName(defaultSchema, cursor.previous().unquoted());
    if (cursor.at(".") && cursor.peek(1).isName()) {
      cursor.next();
      name = new TableName(name.name(), cursor.next().unquoted());
    }
    // The column in schema.table.column.
    if (cursor.accept(".")) {
      cursor.next();
    }
    return Optional.of(new LoggedName(name, cursor.at("(")));
  }

  /** Returns the names from the cursor to the end of the statement, reading them on demand. */
  static Stream<LoggedName> readAll(Cursor cursor, String defaultSchema) {
    return Stream.iterate(cursor, rest -> !rest.atEnd(), rest -> rest)
        .flatMap(rest -> read(rest, defaultSchema).stream());
  }
}
