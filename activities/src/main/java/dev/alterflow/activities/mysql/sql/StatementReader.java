package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Splitter;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the kind of a statement and the objects that it names. Tokens are enough for that, because
 * a reserved word comes before each such name, so no syntax tree is built.
 */
final class StatementReader {
  private static final Set<String> OTHER_VERBS =
      words(
          "CALL LOAD IMPORT HANDLER"
              + " GRANT REVOKE SHOW DESCRIBE DESC EXPLAIN HELP CHECK CHECKSUM REPAIR FLUSH"
              + " RESET PURGE KILL SHUTDOWN RESTART INSTALL UNINSTALL CLONE CHANGE START STOP"
              + " PREPARE EXECUTE DEALLOCATE ROLLBACK SAVEPOINT RELEASE XA LOCK UNLOCK BINLOG CACHE"
              + " SIGNAL RESIGNAL GET SOURCE SYSTEM CONNECT");
  private static final Set<String> OTHER_OBJECTS =
      words(
          "TEMPORARY USER ROLE TABLESPACE UNDO LOGFILE SERVER INSTANCE RESOURCE SPATIAL AGGREGATE"
              + " PREPARE LIBRARY JSON");
  private static final Set<String> DATABASE_OPTIONS = words("DEFAULT CHARACTER CHAR COLLATE READ");

  private final Cursor cursor;
  private final Names names;
  private boolean ifExists;
  private @Nullable Alteration alteration;

  private StatementReader(Source source, @Nullable String database) {
    this.cursor = new Cursor(source);
    this.names = new Names(cursor, database);
  }

  static Statement read(Source source, @Nullable String database, SessionSettings session) {
    StatementReader reader = new StatementReader(source, database);
    StatementType type = reader.statement();
    return reader.names.statement(session, type, reader.ifExists, reader.alteration);
  }

  /** Whether ALTER DATABASE goes straight on to an option, and so means the default database. */
  static boolean omitsDatabase(Cursor cursor) {
    Token second = cursor.peek(1);
    boolean optionFollows =
        DATABASE_OPTIONS.contains(second.key()) || second.is("CHARSET") || second.is("ENCRYPTION");
    return DATABASE_OPTIONS.contains(cursor.peek().key())
        || ((cursor.at("CHARSET") || cursor.at("ENCRYPTION")) && !optionFollows);
  }

  /** Whether this word after CREATE, ALTER, DROP or RENAME names an object that no job changes. */
  static boolean isOtherObject(Token object) {
    return OTHER_OBJECTS.contains(object.key());
  }

  private StatementType statement() {
    Token verb = cursor.next();
    return switch (verb.key()) {
      case "CREATE" -> create();
      case "ALTER" -> alter();
      case "DROP" -> drop();
      case "RENAME" -> rename();
      case "TRUNCATE" -> {
        cursor.accept("TABLE");
        yield changing(Kind.TABLE, StatementType.TRUNCATE_TABLE);
      }
      case "ANALYZE" -> analyze();
      default ->
          throw OTHER_VERBS.contains(verb.key())
              ? notDdl(verb.key())
              : cursor
                  .source()
                  .syntaxErrorAt(
                      verb.start(),
                      "Expected a statement such as CREATE, ALTER, DROP, INSERT or UPDATE");
    };
  }

  private StatementType create() {
    skipAttributes();
    if (cursor.at("INDEX") || cursor.peek(1).is("INDEX")) {
      alteration = new AlterationReader(cursor, names).createIndex();
      return StatementType.CREATE_INDEX;
    }
    Token object = cursor.next();
    ifExists = cursor.accept("IF", "NOT", "EXISTS");
    return switch (object.key()) {
      case "DATABASE", "SCHEMA" -> changingSchema(cursor.name(), StatementType.CREATE_DATABASE);
      case "TABLE" -> createTable();
      case "VIEW" -> view(StatementType.CREATE_VIEW);
      case "TRIGGER" -> createTrigger();
      case "PROCEDURE" -> changing(Kind.PROCEDURE, StatementType.CREATE_PROCEDURE);
      case "FUNCTION" -> {
        if (cursor.peek(1).is("RETURNS") && cursor.peek(3).is("SONAME")) {
          throw notDdl("Loading a function from a library");
        }
        yield changing(Kind.FUNCTION, StatementType.CREATE_FUNCTION);
      }
      case "EVENT" -> changing(Kind.EVENT, StatementType.CREATE_EVENT);
      default -> throw otherObject("CREATE", object);
    };
  }

  private StatementType alter() {
    skipAttributes();
    Token object = cursor.next();
    return switch (object.key()) {
      case "DATABASE", "SCHEMA" ->
          changingSchema(
              omitsDatabase(cursor) ? names.database("ALTER DATABASE") : cursor.name(),
              StatementType.ALTER_DATABASE);
      case "TABLE" -> {
        alteration = new AlterationReader(cursor, names).alterTable();
        yield StatementType.ALTER_TABLE;
      }
      case "VIEW" -> view(StatementType.ALTER_VIEW);
      case "PROCEDURE" -> changing(Kind.PROCEDURE, StatementType.ALTER_PROCEDURE);
      case "FUNCTION" -> changing(Kind.FUNCTION, StatementType.ALTER_FUNCTION);
      case "EVENT" -> alterEvent();
      default -> throw otherObject("ALTER", object);
    };
  }

  private StatementType drop() {
    if (cursor.accept("INDEX")) {
      alteration = new AlterationReader(cursor, names).dropIndex();
      return StatementType.DROP_INDEX;
    }
    Token object = cursor.next();
    ifExists = cursor.accept("IF", "EXISTS");
    StatementType type =
        switch (object.key()) {
          case "DATABASE", "SCHEMA" -> changingSchema(cursor.name(), StatementType.DROP_DATABASE);
          case "TABLE", "TABLES" -> dropAll(StatementType.DROP_TABLE);
          case "VIEW" -> dropAll(StatementType.DROP_VIEW);
          case "TRIGGER" -> changing(Kind.TRIGGER, StatementType.DROP_TRIGGER);
          case "PROCEDURE" -> changing(Kind.PROCEDURE, StatementType.DROP_PROCEDURE);
          case "FUNCTION" -> changing(Kind.FUNCTION, StatementType.DROP_FUNCTION);
          case "EVENT" -> changing(Kind.EVENT, StatementType.DROP_EVENT);
          default -> throw otherObject("DROP", object);
        };
    cursor.expectEnd();
    return type;
  }

  private StatementType analyze() {
    Optimize.skipToTables(cursor);
    do {
      names.changes(names.object(Kind.TABLE));
    } while (cursor.accept(","));
    return StatementType.ANALYZE_TABLE;
  }

  private StatementType dropAll(StatementType type) {
    do {
      names.changes(names.object(Kind.TABLE));
    } while (cursor.accept(","));
    cursor.acceptAny("RESTRICT", "CASCADE");
    return type;
  }

  private StatementType rename() {
    if (!cursor.acceptAny("TABLE", "TABLES")) {
      throw otherObject("RENAME", cursor.next());
    }
    do {
      TableName from = names.table();
      cursor.expect("TO");
      names.renames(from, names.table());
    } while (cursor.accept(","));
    cursor.expectEnd();
    return StatementType.RENAME_TABLE;
  }

  private StatementType createTable() {
    ObjectName table = names.object(Kind.TABLE);
    names.changes(table);
    if (cursor.accept("LIKE") || cursor.accept("(", "LIKE")) {
      names.reads(names.object(Kind.TABLE));
    }
    TableElements.read(cursor, names, table.schema());
    return StatementType.CREATE_TABLE;
  }

  private StatementType view(StatementType type) {
    names.changes(names.object(Kind.TABLE));
    new ViewQuery(cursor, names).read();
    return type;
  }

  /** From a program's name on, MySQL resolves names in that program's schema. */
  private StatementType createTrigger() {
    ObjectName trigger = names.object(Kind.TRIGGER);
    names.changes(trigger);
    if (!cursor.acceptAny("BEFORE", "AFTER") || !cursor.acceptAny("INSERT", "UPDATE", "DELETE")) {
      throw cursor.unexpected("BEFORE or AFTER, then INSERT, UPDATE or DELETE");
    }
    cursor.expect("ON");
    names.changes(names.object(cursor, Kind.TABLE, trigger.schema()));
    return StatementType.CREATE_TRIGGER;
  }

  private StatementType alterEvent() {
    names.changes(names.object(Kind.EVENT));
    while (!cursor.atEnd() && !cursor.atEventBody()) {
      if (cursor.next().is("RENAME") && cursor.accept("TO")) {
        names.changes(names.object(Kind.EVENT));
      }
    }
    return StatementType.ALTER_EVENT;
  }

  private StatementType changing(Kind kind, StatementType type) {
    names.changes(names.object(kind));
    return type;
  }

  private StatementType changingSchema(String schema, StatementType type) {
    names.changes(ObjectName.ofSchema(schema));
    return type;
  }

  /** What may stand between the verb and VIEW, TRIGGER and the like. */
  private void skipAttributes() {
    cursor.accept("OR", "REPLACE");
    if (cursor.accept("ALGORITHM", "=")) {
      cursor.next();
    }
    if (cursor.accept("DEFINER", "=")) {
      cursor.next();
      if (!cursor.accept("(", ")") && cursor.peek().kind() == Token.Kind.VARIABLE) {
        cursor.next();
      }
    }
    if (cursor.accept("SQL", "SECURITY")) {
      cursor.next();
    }
  }

  private AlterflowException otherObject(String verb, Token object) {
    return isOtherObject(object)
        ? notDdl(verb + " " + object.key())
        : cursor
            .source()
            .syntaxErrorAt(
                object.start(), "Expected TABLE or another kind of object after " + verb);
  }

  private AlterflowException notDdl(String what) {
    return cursor
        .source()
        .refusalAt(
            0,
            ErrorCode.NOT_DDL,
            what
                + " is neither a schema change nor a statement on rows."
                + " Send it through the gateway, or with your own client");
  }

  private static Set<String> words(String list) {
    return Set.copyOf(Splitter.on(' ').splitToList(list));
  }
}
