package dev.alterflow.activities.change.plan;

import static dev.alterflow.activities.change.plan.ColumnUse.ALL_COLUMNS;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.change.plan.ColumnUse.Scope;
import dev.alterflow.activities.change.plan.ColumnUse.Source;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Joins;
import dev.alterflow.activities.mysql.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables and columns that a view's query or a trigger's body names. It follows aliases and
 * subqueries, so that a column is not confused with its namesake in another table.
 */
final class NamesUsed {

  private static final Set<String> AFTER_TABLES =
      Set.of(
          "WHERE",
          "SET",
          "GROUP",
          "HAVING",
          "WINDOW",
          "ORDER",
          "LIMIT",
          "INTO",
          "VALUES",
          "VALUE",
          "FOR",
          "LOCK",
          "UNION",
          "EXCEPT",
          "INTERSECT");

  private static final Set<String> MODIFIERS =
      Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "INTO", "LATERAL", "DUAL");

  /** What is being read within one pair of parentheses, or outside all. */
  private static final class Group {
    final @Nullable Scope outer;
    Scope scope;
    boolean inQuery;
    boolean inTables;
    boolean tableNext;
    boolean inWith;
    boolean insertColumns;
    @Nullable Scope insertTarget;

    Group(@Nullable Scope outer) {
      this.outer = outer;
      scope = new Scope(outer);
    }
  }

  private final Cursor cursor;
  private final String schema;
  private final boolean trigger;
  private final UnaryOperator<TableName> fold;
  private final Set<TableName> tables = new HashSet<>();
  private final List<ColumnUse> uses = new ArrayList<>();
  private final Set<String> variables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> cteNames = new HashSet<>();
  private final Deque<Group> enclosing = new ArrayDeque<>();
  private Group group = new Group(null);

  /**
   * Reads from the start of the query or body to the end.
   *
   * @param schema that of the tables which are named without one
   * @param fold gives a name the form in which the server compares it
   */
  NamesUsed(Cursor cursor, String schema, boolean trigger, UnaryOperator<TableName> fold) {
    this.cursor = cursor;
    this.schema = schema;
    this.trigger = trigger;
    this.fold = fold;
    while (!cursor.atEnd()) {
      if (!readPunctuation() && !readKeyword()) {
        readName();
      }
    }
  }

  Set<TableName> tables() {
    return tables;
  }

  /** Whether a trigger names this column of its own table through NEW or OLD. */
  boolean namesRowColumn(String column) {
    return uses.stream().anyMatch(use -> isOfRow(use) && use.column().equalsIgnoreCase(column));
  }

  /**
   * {@code has} tells whether a table has a column, which decides what an unqualified name means.
   */
  boolean namesColumn(TableName table, String column, BiPredicate<TableName, String> has) {
    return tables.contains(table)
        && uses.stream()
            .filter(
                use -> use.column().equalsIgnoreCase(column) || use.column().equals(ALL_COLUMNS))
            .anyMatch(
                use -> !isOfRow(use) && use.belongsTo(table, other -> has.test(other, column)));
  }

  private boolean isOfRow(ColumnUse use) {
    return trigger
        && use.qualifiers().size() == 1
        && Stream.of("NEW", "OLD").anyMatch(use.qualifiers().get(0)::equalsIgnoreCase);
  }

  private boolean readPunctuation() {
    if (cursor.accept(";")) {
      enclosing.clear();
      group = new Group(null);
    } else if (cursor.accept("(")) {
      Group inner = new Group(group.scope);
      inner.scope = group.scope;
      inner.inTables = group.tableNext;
      inner.tableNext = group.tableNext;
      inner.insertColumns = group.inTables && !group.inQuery && group.insertTarget != null;
      group.tableNext = false;
      enclosing.push(group);
      group = inner;
    } else if (cursor.accept(")")) {
      group = enclosing.isEmpty() ? group : enclosing.pop();
    } else if (cursor.accept(",")) {
      group.tableNext = group.inTables;
    } else {
      return false;
    }
    return true;
  }

  private boolean readKeyword() {
    if (cursor.accept("FOR", "UPDATE") || cursor.accept("FOR", "JOIN")) {
      return true;
    }
    if (cursor.accept("KEY", "UPDATE")) {
      group.scope =
          new Scope(requireNonNullElse(group.insertTarget, group.scope).sources(), group.scope);
      group.inTables = false;
    } else if (cursor.acceptAny("SELECT", "DELETE")) {
      startQuery(false);
    } else if (cursor.acceptAny("UPDATE", "TABLE")) {
      startQuery(true);
    } else if (!cursor.peek(1).is("(") && cursor.acceptAny("INSERT", "REPLACE")) {
      startQuery(true);
      group.inQuery = false;
      group.insertTarget = group.scope;
    } else if (cursor.accept("WITH")) {
      group.inWith = true;
      group.inTables = false;
      group.tableNext = false;
    } else if ((group.inQuery && cursor.accept("FROM"))
        || (group.inTables && cursor.acceptAny("JOIN", "STRAIGHT_JOIN"))) {
      group.inTables = true;
      group.tableNext = true;
    } else if (group.tableNext && MODIFIERS.contains(cursor.peek().key())) {
      group.tableNext = !cursor.next().is("DUAL");
    } else if (group.inTables && AFTER_TABLES.contains(cursor.peek().key())) {
      cursor.next();
      group.inTables = false;
      group.tableNext = false;
    } else if (cursor.accept("DECLARE")) {
      do {
        variables.add(cursor.next().unquoted());
      } while (cursor.accept(","));
    } else {
      return false;
    }
    return true;
  }

  private void startQuery(boolean tableNext) {
    group.scope = new Scope(group.outer);
    group.inQuery = true;
    group.inTables = tableNext;
    group.tableNext = tableNext;
    group.inWith = false;
    group.insertColumns = false;
  }

  private void readName() {
    Token before = cursor.previous();
    Token first = cursor.next();
    // MySQL expands a view's star to today's columns, but a trigger's each time that it runs.
    boolean star =
        first.is("*")
            && !trigger
            && (before.is("SELECT") || before.is("DISTINCT") || before.is(","));
    if (!first.isName() && !star) {
      return;
    }
    List<String> parts = new ArrayList<>(List.of(first.unquoted()));
    while (parts.size() < 3 && cursor.accept(".")) {
      parts.add(cursor.next().unquoted());
    }
    String last = parts.remove(parts.size() - 1);
    if (group.tableNext) {
      addTable(parts, last, first);
    } else if (group.inWith && !before.is("AS")) {
      cteNames.add(last);
    } else if (isColumn(before, parts, last)) {
      uses.add(new ColumnUse(group.scope, parts, last));
    }
  }

  private void addTable(List<String> qualifiers, String name, Token first) {
    group.tableNext = false;
    if (first.is("JSON_TABLE") || (qualifiers.isEmpty() && cteNames.contains(name))) {
      return;
    }
    TableName table =
        fold.apply(new TableName(qualifiers.isEmpty() ? schema : qualifiers.get(0), name));
    if (cursor.accept("PARTITION")) {
      cursor.skipPast(")");
    }
    String next = cursor.peek().key();
    boolean aliased =
        cursor.accept("AS") || (Joins.mayBeAlias(cursor.peek()) && !AFTER_TABLES.contains(next));
    tables.add(table);
    group.scope.sources().add(new Source(table, aliased ? cursor.next().unquoted() : name));
  }

  private boolean isColumn(Token before, List<String> qualifiers, String name) {
    if (cursor.at("(") || (trigger && name.equals(ALL_COLUMNS))) {
      return false;
    }
    if (!qualifiers.isEmpty()) {
      return true;
    }
    // Such a name is an alias, a type as in CAST(a AS date), or a unit as in INTERVAL 1 day.
    boolean followsValue =
        before.is("AS")
            || before.is(")")
            || before.kind() == Token.Kind.NUMBER
            || before.kind() == Token.Kind.STRING;
    // A trigger's variable hides a column of the same name, except where a column is assigned to.
    boolean assigned =
        group.insertColumns
            || (cursor.at("=") && (before.is("SET") || before.is(",") || before.is("UPDATE")));
    return !followsValue && (assigned || !variables.contains(name));
  }
}
