package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.ObjectName.Kind;
import dev.alterflow.activities.mysql.sql.Statement.Rename;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Qualifies the names of one statement and gathers them by their role. */
final class Names {
  /** In a whole script. Each becomes a claim, and 16 MiB of short names would fill the heap. */
  static final int LIMIT = 200_000;

  private final Cursor cursor;
  private final @Nullable String database;
  private final List<ObjectName> changes = new ArrayList<>();
  private final Set<ObjectName> reads = new LinkedHashSet<>();
  private final Set<TableName> parents = new LinkedHashSet<>();
  private final Set<ObjectName> constraints = new LinkedHashSet<>();
  private final List<Rename> renames = new ArrayList<>();
  private boolean reliesOnDatabase;

  Names(Cursor cursor, @Nullable String database) {
    this.cursor = cursor;
    this.database = database;
  }

  static AlterflowException tooMany(int line) {
    return Source.refusal(
        ErrorCode.TOO_LARGE,
        line,
        "the script names more than 200,000 objects up to here. Submit it in parts");
  }

  boolean hasDatabase() {
    return database != null;
  }

  /** Returns the default database, on which the statement then relies. */
  String database(String wantedFor) {
    if (database == null) {
      throw cursor.refusal(
          ErrorCode.INVALID_REQUEST,
          "no database is selected for "
              + wantedFor
              + ". Name one in the request or with USE, or qualify the name");
    }
    reliesOnDatabase = true;
    return database;
  }

  /** Reads a name that belongs to the default database unless it is qualified. */
  ObjectName object(Kind kind) {
    return object(cursor, kind, null);
  }

  /** Reads a name that belongs to {@code schema} unless it is qualified. */
  ObjectName object(Cursor from, Kind kind, @Nullable String schema) {
    String first = from.name();
    if (from.accept(".")) {
      return new ObjectName(kind, first, from.name());
    }
    return new ObjectName(kind, schema != null ? schema : database(first), first);
  }

  TableName table() {
    return object(Kind.TABLE).asTable();
  }

  void changes(ObjectName name) {
    changes.add(name);
    checkLimit(0);
  }

  void reads(ObjectName name) {
    reads.add(name);
    checkLimit(0);
  }

  void refersTo(TableName parent) {
    parents.add(parent);
    checkLimit(0);
  }

  void createsConstraint(ObjectName name) {
    constraints.add(name);
    checkLimit(0);
  }

  void renames(TableName from, TableName to) {
    renames.add(new Rename(from, to));
    changes(ObjectName.of(from));
    changes(ObjectName.of(to));
  }

  /** Refuses the statement if it names too much, counting the names that the caller holds. */
  void checkLimit(int others) {
    if (changes.size() + reads.size() + parents.size() + constraints.size() + others > LIMIT) {
      throw tooMany(cursor.source().firstLine());
    }
  }

  Statement statement(
      SessionSettings session,
      StatementType type,
      boolean ifExists,
      @Nullable Alteration alteration) {
    // MySQL refuses to drop a table twice in one statement, so there a repeat must stay visible.
    boolean keepsRepeats = type == StatementType.DROP_TABLE;
    return new Statement(
        cursor.source().text(),
        cursor.source().firstLine(),
        reliesOnDatabase ? database : null,
        session,
        cursor.source().dialect(),
        type,
        List.copyOf(keepsRepeats ? changes : new LinkedHashSet<>(changes)),
        List.copyOf(reads),
        List.copyOf(parents),
        List.copyOf(constraints),
        List.copyOf(renames),
        ifExists,
        alteration,
        null);
  }
}
