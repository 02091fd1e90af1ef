package dev.alterflow.activities.mysql.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads foreign keys and CHECK constraints. */
public final class Constraints {
  /** Beyond this many tables it is cheaper to read their schemas whole. */
  private static final int MAX_LISTED_TABLES = 200;

  private static final String LINKS =
      "SELECT constraint_name, constraint_schema, table_name, unique_constraint_schema,"
          + " referenced_table_name FROM information_schema.referential_constraints WHERE ";

  /**
   * The start of a condition on the schema that a key refers to. MySQL's index for that begins with
   * the catalog, which is always "def". Without it, a query reads every foreign key on the server.
   */
  static final String PARENT_SCHEMA =
      "unique_constraint_catalog = 'def' AND unique_constraint_schema";

  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

  private Constraints() {}

  /** Returns the foreign keys that have the table at either end. */
  public static List<ForeignKeyLink> links(TargetSession session, TableName table) {
    return links(
        session.query(
            LINKS
                + "constraint_schema = ? AND table_name = ? UNION "
                + LINKS
                + PARENT_SCHEMA
                + " = ? AND referenced_table_name = ?",
            table.schema(),
            table.name(),
            table.schema(),
            table.name()));
  }

  /**
   * Returns the foreign keys by which other tables refer to this one. They are not sorted, so that
   * they come in the order in which MySQL stored them. MySQL 9.6 applies them in that order, which
   * shows in what a DELETE IGNORE does.
   */
  public static List<ForeignKeyLink> children(TargetSession session, TableName parent) {
    return links(
            session.query(
                LINKS + PARENT_SCHEMA + " = ? AND referenced_table_name = ?",
                parent.schema(),
                parent.name()))
        .stream()
        .filter(link -> !link.child().equals(link.parent()))
        .toList();
  }

  /** Returns the foreign keys that have a table of the schema at either end. */
  public static List<ForeignKeyLink> links(TargetSession session, String schema) {
    return links(
        session.query(
            LINKS + "constraint_schema = ? UNION " + LINKS + PARENT_SCHEMA + " = ?",
            schema,
            schema));
  }

  /**
   * Returns the foreign keys of these tables and schemas, and perhaps others. It is one query,
   * because a table that is renamed between two queries could be missed under both of its names.
   */
  public static List<ForeignKeyLink> linksFrom(TargetSession session, Set<ObjectName> children) {
    return links(session, children, "constraint_schema", "table_name");
  }

  /** Like {@link #linksFrom}, for the foreign keys that refer to these tables. */
  public static List<ForeignKeyLink> linksTo(TargetSession session, Set<ObjectName> parents) {
    return links(session, parents, PARENT_SCHEMA, "referenced_table_name");
  }

  private static List<ForeignKeyLink> links(
      TargetSession session, Set<ObjectName> names, String schemaColumn, String tableColumn) {
    if (names.isEmpty()) {
      return List.of();
    }
    List<String> arguments =
        new ArrayList<>(names.stream().map(ObjectName::schema).distinct().toList());
    String sql = LINKS + schemaColumn + " IN " + placeholders(arguments.size());
    if (names.size() <= MAX_LISTED_TABLES
        && names.stream().allMatch(name -> name.kind() == ObjectName.Kind.TABLE)) {
      sql += " AND " + tableColumn + " IN " + placeholders(names.size());
      names.forEach(name -> arguments.add(name.name()));
    }
    return links(session.query(sql, arguments.toArray()));
  }

  private static List<ForeignKeyLink> links(List<Row> rows) {
    return rows.stream()
        .map(row -> new ForeignKeyLink(row.text(0), row.tableName(1), row.tableName(3)))
        .toList();
  }

  /** Returns every foreign key and CHECK of a schema. */
  public static List<TableMember> inSchema(TargetSession session, String schema) {
    return session
        .query(
            """
            SELECT table_schema, table_name, constraint_name,
              IF(constraint_type = 'CHECK', 'CHECK', 'FOREIGN_KEY')
            FROM information_schema.table_constraints
            WHERE table_schema = ? AND constraint_type IN ('CHECK', 'FOREIGN KEY')
            """,
            schema)
        .stream()
        .map(
            row ->
                new TableMember(
                    new ObjectName(ObjectName.Kind.valueOf(row.text(3)), row.text(0), row.text(2)),
                    row.tableName(0)))
        .toList();
  }

  static List<ForeignKey> foreignKeys(TargetSession session, TableName table) {
    return session
        .query(
            """
            SELECT k.constraint_name, k.column_name, k.referenced_table_schema,
              k.referenced_table_name, k.referenced_column_name, r.update_rule, r.delete_rule
            FROM information_schema.key_column_usage k
              JOIN information_schema.referential_constraints r USING (constraint_name)
            WHERE k.table_schema = ? AND k.table_name = ? AND k.referenced_table_name IS NOT NULL
              AND r.constraint_schema = ? AND r.table_name = ?
            ORDER BY k.constraint_name, k.ordinal_position
            """,
            table.schema(),
            table.name(),
            table.schema(),
            table.name())
        .stream()
        .collect(groupingBy(row -> row.text(0), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(Constraints::foreignKey)
        .toList();
  }

  private static ForeignKey foreignKey(List<Row> columns) {
    Row first = columns.get(0);
    return new ForeignKey(
        first.text(0),
        columns.stream().map(row -> row.text(1)).toList(),
        first.tableName(2),
        columns.stream().map(row -> row.text(4)).toList(),
        first.text(5),
        first.text(6));
  }

  static List<Check> checks(TargetSession session, TableName table) {
    return session
        .query(
            """
            SELECT c.constraint_name, c.check_clause, t.enforced
            FROM information_schema.table_constraints t JOIN information_schema.check_constraints c
              ON c.constraint_schema = t.constraint_schema AND c.constraint_name = t.constraint_name
            WHERE t.table_schema = ? AND t.table_name = ? AND t.constraint_type = 'CHECK'
            ORDER BY c.constraint_name
            """,
            table.schema(),
            table.name())
        .stream()
        .map(row -> new Check(row.text(0), asWritten(row.text(1)), row.text(2).equals("YES")))
        .toList();
  }

  /**
   * SHOW CREATE TABLE can lose characters of an expression, and information_schema does not. But it
   * escapes the text once more, and shows each byte as a character, both of which this undoes.
   */
  private static String asWritten(String clause) {
    String text =
        ESCAPE
            .matcher(clause)
            .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1))));
    if (!ISO_8859_1.newEncoder().canEncode(text)) {
      return text;
    }
    String decoded = new String(text.getBytes(ISO_8859_1), UTF_8);
    return decoded.contains("\uFFFD") ? text : decoded;
  }

  private static String unescaped(String letter) {
    return switch (letter) {
      case "n" -> "\n";
      case "r" -> "\r";
      case "0" -> "\0";
      case "Z" -> "\032";
      default -> letter;
    };
  }

  private static String placeholders(int count) {
    return "(" + Quote.placeholders(count) + ")";
  }
}
