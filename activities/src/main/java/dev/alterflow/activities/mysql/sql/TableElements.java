package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;

/** Finds the constraints and the other tables that a table's definition, or a part of it, names. */
final class TableElements {
  /** Before this version a foreign key without a name took that of its index. */
  private static final int GENERATED_NAMES_SINCE = 80016;

  private TableElements() {}

  /**
   * Reads to the end of the statement.
   *
   * @param schema the table's schema, where MySQL looks for an unqualified parent
   */
  static void read(Cursor cursor, Names names, String schema) {
    while (!cursor.atEnd()) {
      if (startsAnotherStatement(cursor)) {
        throw cursor.unexpected("the end of the statement");
      }
      switch (cursor.next().key()) {
        case "REFERENCES" -> names.refersTo(names.object(cursor, Kind.TABLE, schema).asTable());
        case "CONSTRAINT" -> {
          if (cursor.peek(1).is("FOREIGN") || cursor.peek(1).is("CHECK")) {
            Kind kind = cursor.peek(1).is("CHECK") ? Kind.CHECK : Kind.FOREIGN_KEY;
            names.createsConstraint(new ObjectName(kind, schema, cursor.name()));
          }
        }
        case "FOREIGN" -> {
          boolean old = cursor.source().dialect().serverVersion() < GENERATED_NAMES_SINCE;
          if (old && cursor.accept("KEY") && cursor.peek(1).is("(")) {
            names.createsConstraint(new ObjectName(Kind.FOREIGN_KEY, schema, cursor.name()));
          }
        }
        case "UNION" -> readMergedTables(cursor, names);
        case "SELECT", "TABLE" -> throw holdsQuery(cursor);
        case "VALUES" -> {
          if (cursor.at("ROW")) {
            throw holdsQuery(cursor);
          }
        }
        case "START" -> {
          if (cursor.depth() == 0 && cursor.at("TRANSACTION") && cursor.peek(1).isEnd()) {
            throw cursor.refusal(
                ErrorCode.NOT_DDL,
                "START TRANSACTION would leave the table uncommitted. Remove it");
          }
        }
        // As in EXCHANGE PARTITION p WITH TABLE t, which is no query.
        case "WITH" -> cursor.accept("TABLE");
        default -> {}
      }
    }
  }

  private static void readMergedTables(Cursor cursor, Names names) {
    cursor.accept("=");
    if (cursor.accept("(") && !cursor.at(")")) {
      do {
        names.reads(names.object(cursor, Kind.TABLE, null));
      } while (cursor.accept(","));
    }
  }

  /** After a missing semicolon, the next statement's TABLE or SELECT would pass for a query. */
  private static boolean startsAnotherStatement(Cursor cursor) {
    return switch (cursor.peek().key()) {
      case "CREATE" -> true;
      case "ALTER", "DROP", "RENAME", "TRUNCATE" -> cursor.peek(1).is("TABLE");
      case "INSERT", "REPLACE" -> cursor.peek(1).is("INTO");
      default -> false;
    };
  }

  private static AlterflowException holdsQuery(Cursor cursor) {
    if (!new Cursor(cursor.source()).at("CREATE")) {
      return cursor
          .source()
          .syntaxErrorAt(
              cursor.previous().start(),
              "ALTER TABLE cannot hold a query. Check for a missing semicolon");
    }
    return cursor.refusal(
        ErrorCode.NOT_DDL,
        "a table's definition cannot hold a query: CREATE TABLE ... SELECT writes rows."
            + " Create the table and fill it with INSERT ... SELECT, or send it through the gateway");
  }
}
