package dev.alterflow.activities.change.shadow;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes the statements that add, drop and replace foreign keys without reading a row. Such an
 * ALTER takes milliseconds, and leaves orphans as they are.
 */
public final class ForeignKeyDdl {
  /** Leaves room in a name of 64 characters for the job's mark and a number. */
  private static final int NAME_START = 24;

  private ForeignKeyDdl() {}

  /**
   * Adds one ALTER to the batch. MySQL refuses to drop and add the same name in it (error 1826).
   *
   * @param table where the table is now, and its indexes
   */
  public static void replace(
      StatementBatch batch, TableDefinition table, List<String> dropped, List<ForeignKey> added) {
    List<String> clauses = new ArrayList<>();
    dropped.forEach(name -> clauses.add("DROP FOREIGN KEY " + Quote.identifier(name)));
    added.forEach(key -> clauses.add(addition(key)));
    // MySQL would replace the index that it once made for a key by a new one, which means a build
    // and another name. It keeps an index that the statement mentions.
    table.indexes().stream()
        .filter(index -> added.stream().anyMatch(key -> mayBeImplicit(index, key)))
        .map(index -> Quote.identifier(index.name()))
        .forEach(name -> clauses.add("RENAME INDEX " + name + " TO " + name));
    alter(batch, table.name(), clauses);
  }

  /** Adds the ALTER that drops these keys to the batch, if there are any. */
  public static void drop(StatementBatch batch, TableName table, List<String> names) {
    alter(
        batch,
        table,
        names.stream().map(name -> "DROP FOREIGN KEY " + Quote.identifier(name)).toList());
  }

  /** Returns the names of the keys in which the table is the child; none if it does not exist. */
  public static List<String> names(TargetSession session, TableName table) {
    return Catalog.exists(session, table)
        ? EmptyCopy.read(session, table).all(CreateText.Kind.FOREIGN_KEY).stream()
            .map(CreateText.Item::name)
            .toList()
        : List.of();
  }

  /**
   * Returns the name that a key has while its own is taken. It starts like that name, since InnoDB
   * applies a table's keys in the order of their names.
   */
  public static String temporaryName(String name, String mark, int number) {
    int length = Math.min(NAME_START, name.codePointCount(0, name.length()));
    // RENAME TABLE would change a name that looks like one that MySQL generated.
    String start =
        name.substring(0, name.offsetByCodePoints(0, length)).replaceAll("(?i)_ibfk", "-ibfk");
    return start + mark + "_" + number;
  }

  /** Whether this is a {@link #temporaryName}. */
  public static boolean isTemporary(String name, String mark, int number) {
    return name.endsWith(mark + "_" + number);
  }

  public static ForeignKey named(ForeignKey key, String name) {
    return new ForeignKey(
        name, key.columns(), key.parent(), key.parentColumns(), key.onUpdate(), key.onDelete());
  }

  public static ForeignKey referringTo(ForeignKey key, TableName parent, List<String> columns) {
    return new ForeignKey(
        key.name(), key.columns(), parent, columns, key.onUpdate(), key.onDelete());
  }

  /**
   * Adds an ALTER that changes only the table's metadata, under a mode that accepts any default.
   */
  public static void alter(StatementBatch batch, TableName table, List<String> clauses) {
    alter(batch, table, "INPLACE", clauses);
  }

  /** Adds an ALTER that MySQL may make by a copy, which is as quick only for an empty table. */
  public static void alterEmpty(StatementBatch batch, TableName table, List<String> clauses) {
    alter(batch, table, "DEFAULT", clauses);
  }

  private static void alter(
      StatementBatch batch, TableName table, String algorithm, List<String> clauses) {
    if (!clauses.isEmpty()) {
      batch
          .add("SET foreign_key_checks = 0, sql_mode = '" + EmptyCopy.LENIENT.sqlMode() + "'")
          .add(
              table,
              "ALTER TABLE "
                  + table.quoted()
                  + " ALGORITHM="
                  + algorithm
                  + ", "
                  + String.join(", ", clauses))
          .restoreSettings();
    }
  }

  /** Returns the clause of ALTER TABLE that adds the key. */
  public static String addition(ForeignKey key) {
    return "ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s"
        .formatted(
            Quote.identifier(key.name()),
            quoted(key.columns()),
            key.parent().quoted(),
            quoted(key.parentColumns()),
            key.onDelete(),
            key.onUpdate());
  }

  private static boolean mayBeImplicit(Index index, ForeignKey key) {
    return !index.unique()
        && index.parts().size() == key.columns().size()
        && IntStream.range(0, key.columns().size())
            .allMatch(i -> key.columns().get(i).equalsIgnoreCase(index.parts().get(i).column()));
  }

  private static String quoted(List<String> columns) {
    return columns.stream().map(Quote::identifier).collect(joining(", "));
  }
}
