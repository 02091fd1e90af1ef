package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Token;
import dev.alterflow.api.AlterflowException;
import java.util.List;
import java.util.Set;

/**
 * Ends the stream at a logged statement that may change the watched table or a working table: DDL,
 * or a write under binlog_format STATEMENT or MIXED. Such an event names no rows, so a copy that
 * went on would miss the change.
 */
final class OutsideChanges {
  private static final Set<String> HARMLESS_VERBS =
      Set.of(
          "ANALYZE",
          "OPTIMIZE",
          "FLUSH",
          "GRANT",
          "REVOKE",
          "SET",
          "RELEASE",
          "INSTALL",
          "UNINSTALL");
  private static final Set<String> DDL_VERBS =
      Set.of("CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "REPAIR");
  private static final Set<String> OBJECT_TYPES =
      Set.of(
          "TABLE",
          "TABLES",
          "INDEX",
          "TRIGGER",
          "DATABASE",
          "SCHEMA",
          "TEMPORARY",
          "VIEW",
          "FUNCTION",
          "PROCEDURE",
          "EVENT",
          "USER",
          "ROLE",
          "TABLESPACE",
          "LIBRARY");

  private final WatchedTable table;
  private final WorkingTableGuard guard;
  private final IndirectWrites indirect;
  private List<WatchedTable> parents = List.of();

  OutsideChanges(WatchedTable table, WorkingTableGuard guard, IndirectWrites indirect) {
    this.table = table;
    this.guard = guard;
    this.indirect = indirect;
  }

  /** Checks these too from now on, as their changes cascade into the table. */
  void watchParents(List<WatchedTable> tables) {
    parents = tables;
  }

  /** Checks the statement that follows a boundary. Messages omit it, as it may hold row values. */
  void check(LoggedStatement statement, Boundary at) {
    if (guard.isOwn(statement)) {
      return;
    }
    for (LoggedStatement decoded : statement.decodings()) {
      String verb = decoded.cursor().peek().key();
      if (DDL_VERBS.contains(verb)) {
        checkDdl(decoded, at);
      } else if (!HARMLESS_VERBS.contains(verb)) {
        checkWrite(decoded);
      }
    }
  }

  private void checkWrite(LoggedStatement statement) {
    if (!statement.whole()) {
      throw statementFormat();
    }
    Set<TableName> written = WrittenTables.of(statement.cursor(), statement.schema());
    for (WatchedName working : guard.tables()) {
      if (written.stream().anyMatch(working::is)) {
        throw guard.changed(working, "a write to its rows");
      }
    }
    if (written.stream().anyMatch(table.name()::is)
        || parents.stream().anyMatch(parent -> written.stream().anyMatch(parent.name()::is))
        || indirect.mayHappen(statement, written)) {
      throw statementFormat();
    }
  }

  private void checkDdl(LoggedStatement statement, Boundary at) {
    String verb = statement.cursor().peek().key();
    String type = objectType(statement.cursor());
    for (WatchedTable parent : parents) {
      if (redefines(statement, parent.name(), false)) {
        throw table.changedOutside(
            "a %s statement has changed %s, whose changes cascade into it"
                .formatted(verb, parent.name().table()),
            "Submit the change again, and let nothing alter that table meanwhile");
      }
    }
    if (redefines(statement, table.name(), true)) {
      throw table.changedOutside(
          "a " + verb + " statement from outside Alterflow has changed it or refers to it",
          "Submit the change again, and let nothing else alter the table meanwhile");
    }
    for (WatchedName working : guard.tables()) {
      if (redefines(statement, working, true)) {
        throw guard.changed(working, "the statement " + verb);
      }
    }
    boolean removesNames =
        verb.equals("DROP")
            || verb.equals("RENAME")
            || (verb.equals("ALTER") && statement.cursor().skipPast("RENAME"));
    // The query of a CREATE TABLE ... SELECT may call a function that writes.
    boolean runsQuery =
        verb.equals("CREATE")
            && (type.equals("TABLE") || type.equals("TEMPORARY"))
            && holdsQuery(statement);
    if ((indirect.noteDdl(at) && removesNames && removesTrustedName(statement))
        || (runsQuery && indirect.mayHappen(statement, Set.of()))) {
      throw statementFormat();
    }
  }

  /**
   * Tells whether DDL changes the table.
   *
   * @param swapped whether the table will be renamed, so that a new trigger or child counts too
   */
  private static boolean redefines(
      LoggedStatement statement, WatchedName watched, boolean swapped) {
    Cursor cursor = statement.cursor();
    String schema = statement.schema();
    String verb = cursor.next().key();
    String type = verb.equals("TRUNCATE") && !cursor.at("TABLE") ? "TABLE" : objectType(cursor);
    if (!cursor.accept("IF", "EXISTS")) {
      cursor.accept("IF", "NOT", "EXISTS");
    }
    TableName subject = nameAt(cursor, schema);
    return switch (verb + " " + type) {
      case "TRUNCATE TABLE" -> watched.is(subject);
      case "DROP TABLE",
          "DROP TABLES",
          "RENAME TABLE",
          "RENAME TABLES",
          "REPAIR TABLE",
          "REPAIR TABLES" ->
          watched.is(subject)
              || LoggedName.readAll(cursor, schema).anyMatch(found -> watched.is(found.name()));
      case "DROP DATABASE", "DROP SCHEMA" -> watched.isIn(subject.name());
      // A trigger's table is in the trigger's schema, even if the session is in another.
      case "CREATE INDEX", "DROP INDEX", "CREATE TRIGGER" ->
          (swapped || type.equals("INDEX"))
              && cursor.skipPast("ON")
              && watched.is(nameAt(cursor, subject.schema()));
      // The subject is no sign of a change: CREATE TABLE IF NOT EXISTS is logged even as a no-op.
      case "CREATE TABLE" -> swapped && refersTo(watched, cursor, subject, schema, false);
      case "ALTER TABLE" ->
          watched.is(subject) || (swapped && refersTo(watched, cursor, subject, schema, true));
      default -> false;
    };
  }

  /**
   * Finds a new foreign key to the watched table, or an EXCHANGE PARTITION ... WITH TABLE of it.
   */
  private static boolean refersTo(
      WatchedName watched, Cursor cursor, TableName subject, String schema, boolean alters) {
    while (!cursor.atEnd()) {
      Token token = cursor.next();
      if ((token.is("REFERENCES") && watched.is(nameAt(cursor, subject.schema())))
          || (alters && token.is("TABLE") && watched.is(nameAt(cursor, schema)))) {
        return true;
      }
    }
    return false;
  }

  private boolean removesTrustedName(LoggedStatement statement) {
    Cursor cursor = statement.cursor();
    // DROP TRIGGER does not say which table the trigger was on.
    return objectType(cursor).equals("TRIGGER")
        || LoggedName.readAll(cursor, statement.schema()).anyMatch(indirect::wasTrusted);
  }

  private static boolean holdsQuery(LoggedStatement statement) {
    Cursor cursor = statement.cursor();
    cursor.skipPast("TABLE");
    while (!cursor.atEnd() && !cursor.at("SELECT") && !cursor.at("TABLE") && !cursor.at("ROW")) {
      cursor.next();
    }
    return !cursor.atEnd();
  }

  /** Passes over the likes of UNIQUE and DEFINER, whose account the server always quotes. */
  private static String objectType(Cursor cursor) {
    while (!cursor.atEnd() && !OBJECT_TYPES.contains(cursor.peek().key())) {
      cursor.next();
    }
    return cursor.next().key();
  }

  /** Where no name stands, the result is the empty name, which no table has. */
  private static TableName nameAt(Cursor cursor, String schema) {
    return LoggedName.read(cursor, schema).map(LoggedName::name).orElse(new TableName(schema, ""));
  }

  private AlterflowException statementFormat() {
    return table.changedOutside(
        "a write that may touch it was logged as a statement, which names no rows",
        "Have every session use binlog_format ROW, and submit the change again");
  }
}
