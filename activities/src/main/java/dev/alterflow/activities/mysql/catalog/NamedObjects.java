package dev.alterflow.activities.mysql.catalog;

import com.google.common.base.Strings;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.ProtectedObjects;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the objects that a statement on rows may use. It goes by single tokens, so that no unusual
 * syntax can hide one. A column that has the name of a table therefore counts as that table.
 */
public final class NamedObjects {
  private final Set<String> schemas = new TreeSet<>();
  private final Set<String> names = new TreeSet<>();
  private final Set<String> calls = new TreeSet<>();

  public NamedObjects(Statement statement) {
    Optional.ofNullable(statement.database()).ifPresent(schemas::add);
    Cursor cursor = statement.cursor();
    while (!cursor.atEnd()) {
      Token token = cursor.next();
      if (token.isName()) {
        (cursor.at(".") ? schemas : names).add(token.unquoted());
        if (cursor.at("(")) {
          calls.add(token.unquoted());
        }
      }
    }
  }

  /** Returns the tables and views. */
  public List<ObjectName> tables(TargetSession session) {
    return find(session, ObjectName.Kind.TABLE, "tables", "TRUE");
  }

  /** Says which view or function would run with the rights of whoever uses it, if one would. */
  public Optional<String> withInvokersRights(TargetSession session) {
    String invoker = "security_type = 'INVOKER'";
    return Stream.concat(
            find(session, ObjectName.Kind.TABLE, "views", invoker).stream(),
            find(
                session,
                ObjectName.Kind.FUNCTION,
                "routines",
                invoker + " AND routine_type = 'FUNCTION'")
                .stream())
        .findFirst()
        .map(code -> code + " has SQL SECURITY INVOKER, and would run with Alterflow's rights")
        .or(() -> viewOfSystemTables(session));
  }

  /**
   * Whoever a view's definer is, information_schema and performance_schema choose their rows by the
   * rights of its user. PROCESSLIST would show everybody's queries.
   */
  private Optional<String> viewOfSystemTables(TargetSession session) {
    Set<ObjectName> seen =
        new LinkedHashSet<>(find(session, ObjectName.Kind.TABLE, "views", "TRUE"));
    Deque<ObjectName> left = new ArrayDeque<>(seen);
    while (!left.isEmpty()) {
      ObjectName table = left.remove();
      if (ProtectedObjects.isProtected(table.schema(), Set.of())) {
        return Optional.of("a view would read " + table + " with Alterflow's rights");
      }
      Optional<List<ObjectName>> sources = sourcesOf(session, table);
      if (sources.isEmpty()) {
        return Optional.of(
            "Alterflow needs SELECT and SHOW VIEW on the views' tables to tell whose rights they use");
      }
      sources.get().stream().filter(seen::add).forEach(left::add);
    }
    return Optional.empty();
  }

  /** Returns the tables that a view reads and none for a table, or nothing if we may not see it. */
  private static Optional<List<ObjectName>> sourcesOf(TargetSession session, ObjectName table) {
    String named = " WHERE table_schema = ? AND table_name = ?";
    Optional<Row> view =
        session.first(
            "SELECT view_definition FROM information_schema.views" + named,
            table.schema(),
            table.name());
    if (view.isEmpty()) {
      return session
          .first("SELECT 1 FROM information_schema.tables" + named, table.schema(), table.name())
          .map(row -> List.of());
    }
    SessionSettings usual = new SessionSettings("", SessionSettings.UTC, true, null, null);
    return Optional.ofNullable(Strings.emptyToNull(view.get().textOrNull(0)))
        .map(
            query ->
                Script.reread(
                    "CREATE VIEW v AS " + query, table.schema(), usual, Dialect.ANY_VERSION))
        .map(
            read ->
                read.reads().stream()
                    .filter(name -> name.kind() == ObjectName.Kind.TABLE)
                    .toList());
  }

  /** Returns the words before a parenthesis, among which are all functions. */
  public Set<String> calls() {
    return calls;
  }

  private List<ObjectName> find(
      TargetSession session, ObjectName.Kind kind, String view, String condition) {
    Set<String> wanted = kind == ObjectName.Kind.TABLE ? names : calls;
    if (schemas.isEmpty() || wanted.isEmpty()) {
      return List.of();
    }
    String query =
        "SELECT %1$s_schema, %1$s_name FROM information_schema.%2$s WHERE %3$s AND %1$s_schema IN (%4$s) AND %1$s_name IN (%5$s)"
            .formatted(
                kind == ObjectName.Kind.TABLE ? "table" : "routine",
                view,
                condition,
                Quote.placeholders(schemas.size()),
                Quote.placeholders(wanted.size()));
    return session.query(query, Stream.concat(schemas.stream(), wanted.stream()).toArray()).stream()
        .map(row -> new ObjectName(kind, row.text(0), row.text(1)))
        .toList();
  }
}
