package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.api.AlterflowException;
import java.util.Set;
import java.util.stream.IntStream;

/** Ends the stream at a logged statement that changes the table in a way that names no keys. */
final class OutsideChanges {
  private static final Set<String> HARMLESS =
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
  private static final Set<String> DEFINING =
      Set.of("CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "REPAIR");
  private static final Set<String> OBJECTS =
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
  private final String ownMark;
  private final IndirectWrites indirect;

  OutsideChanges(WatchedTable table, String ownMark, IndirectWrites indirect) {
    this.table = table;
    this.ownMark = ownMark;
    this.indirect = indirect;
  }

  /** Checks the statement that follows a boundary. Messages omit it, as it may hold row values. */
  void check(LoggedStatement statement, Boundary at) {
    if (statement.text().contains(ownMark)) {
      return;
    }
    for (Words words : statement.readings()) {
      String verb = words.keyword(0);
      if (DEFINING.contains(verb)) {
        checkDefinition(words, statement, at);
      } else if (!HARMLESS.contains(verb)
          && (!statement.whole()
              || words.names(0).anyMatch(name -> isTable(name, statement.schema()))
              || indirect.mayHappen(words, statement.schema()))) {
        throw statementFormat();
      }
    }
  }

  private void checkDefinition(Words words, LoggedStatement statement, Boundary at) {
    int object = objectPlace(words);
    String verb = words.keyword(0);
    if (redefines(words, object, statement.schema())) {
      throw table.changedOutside(
          "a " + verb + " statement from outside Alterflow has changed it or refers to it",
          "Submit the change again, and let nothing else alter the table meanwhile");
    }
    boolean runsQuery =
        verb.equals("CREATE")
            && Set.of("TABLE", "TEMPORARY").contains(words.keyword(object))
            && words.after("SELECT").findAny().isPresent();
    if (indirect.isOutdatedBy(words, object, at)
        || (runsQuery && indirect.mayHappen(words, statement.schema()))) {
      throw statementFormat();
    }
  }

  private boolean redefines(Words words, int object, String schema) {
    if (words.keyword(0).equals("TRUNCATE")) {
      return isTableAt(words, words.keyword(1).equals("TABLE") ? 2 : 1, schema);
    }
    int subject = subjectPlace(words, object);
    return switch (words.keyword(0) + " " + words.keyword(object)) {
      case "DROP TABLE",
          "DROP TABLES",
          "RENAME TABLE",
          "RENAME TABLES",
          "REPAIR TABLE",
          "REPAIR TABLES" ->
          words.names(subject).anyMatch(name -> isTable(name, schema));
      case "DROP DATABASE", "DROP SCHEMA" ->
          words.name(subject).filter(name -> table.isIn(name.name())).isPresent();
      case "CREATE INDEX", "DROP INDEX", "CREATE TRIGGER" ->
          words.after("ON").limit(1).anyMatch(i -> isTableAt(words, i, schema, subject));
      // CREATE TABLE IF NOT EXISTS is logged even when it does nothing.
      case "CREATE TABLE" -> addsForeignKey(words, subject, schema);
      case "ALTER TABLE" ->
          isTableAt(words, subject, schema)
              || addsForeignKey(words, subject, schema)
              || words.after("TABLE").anyMatch(i -> isTableAt(words, i, schema));
      default -> false;
    };
  }

  private boolean addsForeignKey(Words words, int subject, String schema) {
    String ownSchema = words.name(subject).map(name -> name.schemaOr(schema)).orElse(schema);
    return words.after("REFERENCES").anyMatch(i -> isTableAt(words, i, ownSchema));
  }

  /** A trigger's table is in the trigger's schema, even if the session is in another. */
  private boolean isTableAt(Words words, int place, String schema, int subject) {
    return isTableAt(
        words, place, words.name(subject).map(name -> name.schemaOr(schema)).orElse(schema));
  }

  private boolean isTableAt(Words words, int place, String schema) {
    return words.name(place).filter(name -> isTable(name, schema)).isPresent();
  }

  private boolean isTable(Words.Name name, String schema) {
    return table.is(name.schemaOr(schema), name.name());
  }

  /** Passes over the likes of UNIQUE and DEFINER, whose account the server always quotes. */
  private static int objectPlace(Words words) {
    return IntStream.range(1, words.size())
        .filter(i -> OBJECTS.contains(words.keyword(i)))
        .findFirst()
        .orElse(words.size());
  }

  private static int subjectPlace(Words words, int object) {
    if (!words.keyword(object + 1).equals("IF")) {
      return object + 1;
    }
    return object + (words.keyword(object + 2).equals("NOT") ? 4 : 3);
  }

  private AlterflowException statementFormat() {
    return table.changedOutside(
        "a write that may touch it was logged as a statement, which names no rows",
        "Have every session use binlog_format ROW, and submit the change again");
  }
}
