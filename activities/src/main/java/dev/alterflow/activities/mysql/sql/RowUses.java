package dev.alterflow.activities.mysql.sql;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that SQL reads and writes, and the routines that it calls. It takes any text: a
 * statement on rows, a view's query or a stored program. In doubt it finds too much: a common table
 * expression counts as a table, and every table that an UPDATE or a DELETE joins as written.
 */
public final class RowUses {
  private static final Set<String> MODIFIERS =
      Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "INTO", "LATERAL");

  private static final Set<String> AFTER_TABLES =
      Set.of(
          "WHERE", "SET", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "INTO", "VALUES", "OF",
          "WITH");

  /** A table, a view or a routine, and whether its rows are written. */
  public record Use(ObjectName name, boolean writes) {}

  /** What is being read within one pair of parentheses, or outside all. */
  private static final class Level {
    boolean inQuery;
    boolean inTables;
    boolean tableNext;
    boolean writing;

    /** The names after DELETE FROM. They turn out to be aliases if USING follows. */
    @Nullable List<Use> deleteTargets;
  }

  private final Cursor cursor;
  private final @Nullable String schema;
  private final Multiset<Use> uses = LinkedHashMultiset.create();
  private final Deque<Level> enclosing = new ArrayDeque<>();
  private Level level = new Level();

  private RowUses(Cursor cursor, @Nullable String schema) {
    this.cursor = cursor;
    this.schema = schema;
  }

  /**
   * Reads to the end, and returns each use as often as it occurs, in the order of the text.
   *
   * @param schema that of unqualified names. Without one they are left out, as MySQL refuses them
   */
  public static Multiset<Use> read(Cursor cursor, @Nullable String schema) {
    RowUses reader = new RowUses(cursor, schema);
    while (!cursor.atEnd() && reader.uses.elementSet().size() <= Names.LIMIT) {
      if (!reader.readPunctuation() && !reader.readVerb() && !reader.readClause()) {
        reader.readName();
      }
    }
    return reader.uses;
  }

  /** Reads the whole definition of a view, a trigger or a routine. */
  public static Set<Use> ofDefinition(ObjectName name, Cursor cursor) {
    if (name.kind() == ObjectName.Kind.TRIGGER) {
      cursor.skipPast("FOR", "EACH", "ROW");
    }
    return read(cursor, name.schema()).elementSet();
  }

  private boolean readPunctuation() {
    if (cursor.accept(";")) {
      enclosing.clear();
      level = new Level();
    } else if (cursor.accept("(")) {
      Level inner = new Level();
      inner.inTables = level.tableNext;
      inner.tableNext = level.tableNext;
      inner.writing = level.writing;
      level.tableNext = false;
      enclosing.push(level);
      level = inner;
    } else if (cursor.accept(")")) {
      level = enclosing.isEmpty() ? level : enclosing.pop();
    } else if (cursor.accept(",")) {
      level.tableNext = level.inTables;
    } else {
      // Any other OF ends the list of tables, but more joins may follow this operator.
      return cursor.accept("{", "OJ") || cursor.accept("MEMBER", "OF");
    }
    return true;
  }

  private boolean readVerb() {
    // FOR UPDATE and ON DUPLICATE KEY UPDATE start no statement, nor does a hint's FOR JOIN a join.
    if (cursor.accept("FOR", "UPDATE") || cursor.accept("KEY", "UPDATE")) {
      level.inTables = false;
    } else if (cursor.accept("FOR")) {
      cursor.acceptAny("JOIN", "ORDER", "GROUP");
    } else if (cursor.accept("SELECT")) {
      start(false).inQuery = true;
    } else if (cursor.accept("DELETE")) {
      start(true).inQuery = true;
      level.deleteTargets = new ArrayList<>();
    } else if (cursor.accept("UPDATE")) {
      start(true).inTables = true;
      level.tableNext = true;
    } else if (!cursor.peek(1).is("(") && cursor.acceptAny("INSERT", "REPLACE")) {
      start(true).tableNext = true;
    } else if (cursor.accept("TABLE")) {
      start(false).tableNext = true;
    } else if (cursor.accept("CALL")) {
      add(ObjectName.Kind.PROCEDURE, false);
    } else {
      return false;
    }
    return true;
  }

  private Level start(boolean writing) {
    level = new Level();
    level.writing = writing;
    return level;
  }

  private boolean readClause() {
    String key = cursor.peek().key();
    if (level.inQuery && cursor.accept("FROM")) {
      level.inTables = true;
      level.tableNext = true;
    } else if (level.inTables && cursor.acceptAny("JOIN", "STRAIGHT_JOIN")) {
      level.deleteTargets = null;
      level.tableNext = true;
    } else if (level.deleteTargets != null && level.inTables && cursor.accept("USING")) {
      level.deleteTargets.forEach(uses::remove);
      level.deleteTargets = null;
      level.tableNext = true;
    } else if (level.tableNext && MODIFIERS.contains(key)) {
      cursor.next();
    } else if (level.inTables && AFTER_TABLES.contains(key)) {
      cursor.next();
      level.inTables = false;
      level.tableNext = false;
    } else {
      return false;
    }
    return true;
  }

  private void readName() {
    Token token = cursor.peek();
    boolean isTable = level.tableNext && !token.is("DUAL") && !token.is("JSON_TABLE");
    level.tableNext = false;
    if (isTable) {
      add(ObjectName.Kind.TABLE, level.writing);
    } else if (token.isName()
        && (cursor.peek(1).is(".")
            ? cursor.peek(3).is("(")
            : cursor.peek(1).is("(") && !ViewQuery.BUILT_IN.contains(token.key()))) {
      add(ObjectName.Kind.FUNCTION, false);
    } else {
      cursor.next();
    }
  }

  private void add(ObjectName.Kind kind, boolean writes) {
    Token name = cursor.next();
    String home = schema;
    if (cursor.at(".") && cursor.peek(1).isName()) {
      cursor.next();
      home = name.unquoted();
      name = cursor.next();
    }
    // MySQL refuses a faulty name itself, so it can stand for nothing.
    if (home != null
        && name.isName()
        && NameRules.fault(home).isEmpty()
        && NameRules.fault(name.unquoted()).isEmpty()) {
      Use use = new Use(new ObjectName(kind, home, name.unquoted()), writes);
      uses.add(use);
      if (level.deleteTargets != null && writes) {
        level.deleteTargets.add(use);
      }
    }
  }
}
