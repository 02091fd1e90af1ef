package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.sql.Token;
import java.util.Collections;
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

  /** Returns a view or a function that runs with the rights of whoever uses it, if there is one. */
  public Optional<ObjectName> withInvokersRights(TargetSession session) {
    String invoker = "security_type = 'INVOKER'";
    return Stream.concat(
            find(session, ObjectName.Kind.TABLE, "views", invoker).stream(),
            find(
                session,
                ObjectName.Kind.FUNCTION,
                "routines",
                invoker + " AND routine_type = 'FUNCTION'")
                .stream())
        .findFirst();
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
                marks(schemas),
                marks(wanted));
    return session.query(query, Stream.concat(schemas.stream(), wanted.stream()).toArray()).stream()
        .map(row -> new ObjectName(kind, row.text(0), row.text(1)))
        .toList();
  }

  private static String marks(Set<String> values) {
    return String.join(", ", Collections.nCopies(values.size(), "?"));
  }
}
