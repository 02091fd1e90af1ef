package dev.alterflow.activities.mysql.binlog;

import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.Cursor;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells the tables that a logged statement may write from those that it only reads. For example,
 * pt-table-checksum logs {@code REPLACE INTO checksums SELECT ... FROM t}, which leaves t as it is.
 * The answer may hold too much, never too little: in a statement of an unknown form, every name
 * counts as written.
 */
final class WrittenTables {
  /** A name among the tables of an UPDATE or a DELETE, and the word that may be its alias. */
  private record Reference(TableName table, String alias) {}

  private final Cursor cursor;
  private final String schema;

  private WrittenTables(Cursor cursor, String schema) {
    this.cursor = cursor;
    this.schema = schema;
  }

  /** Reads a statement from its start. Views count as tables; triggers are not followed. */
  static Set<TableName> of(Cursor cursor, String defaultSchema) {
    return new WrittenTables(cursor, defaultSchema).statement();
  }

  private Set<TableName> statement() {
    if (cursor.at("WITH")) {
      // A common table expression cannot be written to.
      while (!atClause("UPDATE", "DELETE")) {
        cursor.next();
      }
    }
    if (cursor.acceptAny("INSERT", "REPLACE")) {
      skip("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "INTO");
      return tables(LoggedName.readAll(cursor, schema).limit(1));
    }
    if (cursor.accept("UPDATE")) {
      return update();
    }
    if (cursor.accept("DELETE")) {
      return delete();
    }
    return tables(LoggedName.readAll(cursor, schema));
  }

  /** {@code UPDATE a JOIN b SET a.x = b.x} writes only the tables that SET assigns to. */
  private Set<TableName> update() {
    Set<Reference> joined = references("SET");
    Set<String> assigned = new HashSet<>();
    while (cursor.acceptAny("SET", ",")) {
      if (!cursor.peek(1).is(".")) {
        // A column without its table could belong to any of them.
        return all(joined);
      }
      assigned.add(fold(cursor.peek(cursor.peek(3).is(".") ? 2 : 0).unquoted()));
      while (!atClause(",")) {
        cursor.next();
      }
    }
    return named(assigned, joined);
  }

  /**
   * Reads {@code DELETE FROM a}, {@code DELETE a FROM a, b} and {@code DELETE FROM a USING a, b}.
   */
  private Set<TableName> delete() {
    skip("LOW_PRIORITY", "QUICK", "IGNORE");
    cursor.accept("FROM");
    Set<Reference> targets = references("FROM", "USING", "WHERE", "ORDER");
    if (!cursor.acceptAny("FROM", "USING")) {
      return all(targets);
    }
    return named(
        targets.stream().map(target -> fold(target.table().name())).collect(toSet()),
        references("WHERE"));
  }

  private Set<Reference> references(String... until) {
    Set<Reference> references = new HashSet<>();
    while (!atClause(until)) {
      LoggedName.read(cursor, schema)
          .ifPresent(found -> references.add(new Reference(found.name(), alias())));
    }
    return references;
  }

  /** Looks past {@code PARTITION (p0, p1)} and AS. The alias itself stays unread. */
  private String alias() {
    if (cursor.accept("PARTITION", "(")) {
      cursor.skipPast(")");
    }
    cursor.accept("AS");
    return cursor.peek().isName() ? fold(cursor.peek().unquoted()) : "";
  }

  private static Set<TableName> named(Set<String> targets, Set<Reference> references) {
    Set<TableName> written = new HashSet<>();
    Set<String> resolved = new HashSet<>();
    for (Reference reference : references) {
      for (String label : new String[] {fold(reference.table().name()), reference.alias()}) {
        if (targets.contains(label)) {
          written.add(reference.table());
          resolved.add(label);
        }
      }
    }
    return !targets.isEmpty() && resolved.equals(targets) ? written : all(references);
  }

  /** Whether the statement ends here, or goes on with one of these outside all parentheses. */
  private boolean atClause(String... keywords) {
    return cursor.atEnd() || (cursor.depth() == 0 && Stream.of(keywords).anyMatch(cursor::at));
  }

  private void skip(String... modifiers) {
    while (Stream.of(modifiers).anyMatch(cursor::at)) {
      cursor.next();
    }
  }

  private static Set<TableName> all(Set<Reference> references) {
    return references.stream().map(Reference::table).collect(toSet());
  }

  private static Set<TableName> tables(Stream<LoggedName> names) {
    return names.map(LoggedName::name).collect(toSet());
  }

  private static String fold(String alias) {
    return alias.toLowerCase(Locale.ROOT);
  }
}
