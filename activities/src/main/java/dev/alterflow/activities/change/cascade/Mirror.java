package dev.alterflow.activities.change.cascade;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.ColumnList;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * A working table with just the key and foreign key columns of a table that cascades change. It
 * remembers which rows referred to a parent, after a cascade has removed them from the table.
 *
 * <p>It may hold several versions of one row. A version that is marked stale must be compared with
 * the table again. The marks are stored, so that a cascade of any size can be followed in steps.
 * Where the {@link Shadow} stands in for it, it holds stale versions only.
 */
final class Mirror {
  private static final String ID = Target.WORKING_PREFIX + "id";
  private static final String STALE = Target.WORKING_PREFIX + "stale";
  private static final String KEY_INDEX = "by_key";
  private static final String STALE_INDEX = "by_stale";

  /** One row of the mirror. Its values are those of {@link Ancestry#columns}. */
  record Version(long id, boolean stale, Key values) {}

  private final TableDefinition table;
  private final RowKey key;
  private final List<Column> columns;
  private final List<Link> links;
  private final List<Index.Part> keyParts;
  private final TableDefinition own;

  Mirror(Ancestry ancestry, int number, TableName name) {
    table = ancestry.definition(number);
    key = ancestry.key(number);
    columns = ancestry.columns(number);
    links = ancestry.linksInto(number);
    keyParts =
        table.indexes().stream()
            .filter(index -> index.name().equals(key.index()))
            .findFirst()
            .orElseThrow()
            .parts()
            .subList(0, key.columns().size());
    own = table.at(name);
  }

  TableName name() {
    return own.name();
  }

  RowKey key() {
    return key;
  }

  List<Column> columns() {
    return columns;
  }

  List<Column> keyColumns() {
    return columns.subList(0, keyParts.size());
  }

  void create(TargetSession session) {
    List<String> elements = new ArrayList<>();
    elements.add(ID + " BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, " + STALE + " BOOL NULL");
    for (Column column : stored(columns)) {
      String collation = column.collation() == null ? "" : " COLLATE " + column.collation();
      elements.add(quoted(column) + " " + column.columnType() + collation + " NULL");
    }
    elements.add("KEY " + STALE_INDEX + " (" + STALE + ")");
    elements.add(
        keyParts.stream()
            .map(
                part ->
                    Quote.identifier(requireNonNull(part.column()))
                        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : ""))
            .collect(joining(", ", "KEY " + KEY_INDEX + " (", ")")));
    links.stream()
        .filter(link -> !index(link).equals(KEY_INDEX))
        .map(link -> "KEY " + index(link) + " (" + names(link.columns()) + ")")
        .distinct()
        .forEach(elements::add);
    // Replication filters go by the default database.
    session.execute("USE " + Quote.identifier(name().schema()));
    session.execute(
        "CREATE TABLE %s (%s) ENGINE=InnoDB ROW_FORMAT=DYNAMIC%s"
            .formatted(
                name().quoted(),
                String.join(", ", elements),
                table.text().contains("ENCRYPTION='Y'") ? " ENCRYPTION='Y'" : ""));
  }

  /**
   * Adds a range of the table's rows.
   *
   * @param again whether the mirror has most of these rows already
   */
  void fill(TargetSession session, KeyRange range, boolean again) {
    String wanted = key.within(range);
    if (again) {
      wanted +=
          columns.stream()
              .map(column -> name().column(column.name()) + " <=> " + valueOf(table.name(), column))
              .collect(
                  joining(
                      " AND ",
                      " AND NOT EXISTS (SELECT 1 FROM " + via(KEY_INDEX) + " WHERE ",
                      ")"));
    }
    copy(session, key.from(), wanted, false);
  }

  /** Returns the values that the table has now in the rows with these keys. */
  List<Key> current(TargetSession session, Collection<Key> keys) {
    return read(session, key.from(), new ColumnList(table, keyColumns()).matches(keys), "");
  }

  /** Returns the table's rows that have these values in these columns. */
  List<Key> current(TargetSession session, List<Column> by, Collection<Key> values, int limit) {
    String wanted = new ColumnList(table, by).matches(values);
    return read(session, table.name().quoted(), wanted, " LIMIT " + limit);
  }

  /** Adds the table's rows that have these values in these columns, as stale versions. */
  void addCurrent(TargetSession session, List<Column> by, Collection<Key> values) {
    copy(session, table.name().quoted(), new ColumnList(table, by).matches(values), true);
  }

  /**
   * Adds the keys of some rows of the shadow, as stale versions.
   *
   * @param rows what follows FROM
   */
  void addKeys(TargetSession session, RowKey shadowKey, String rows) {
    session.execute(
        "%s SELECT %s, %s FROM %s"
            .formatted(
                insertInto(keyColumns()),
                mark(true),
                valuesOf(shadowKey.table(), shadowKey.columns()),
                rows));
  }

  List<Version> versions(TargetSession session, Collection<Key> keys) {
    ColumnList all = list(columns);
    return session
        .query(
            "SELECT %s, %s IS NOT NULL, %s FROM %s WHERE %s"
                .formatted(
                    ID, STALE, all.selectList(), via(KEY_INDEX), list(keyColumns()).matches(keys)))
        .stream()
        .map(row -> new Version(row.number(0), row.number(1) == 1, all.read(row, 2)))
        .toList();
  }

  List<Key> staleKeys(TargetSession session, int limit) {
    ColumnList keys = list(keyColumns());
    return session
        .query(
            "SELECT %s FROM %s WHERE %s = 1 LIMIT %d"
                .formatted(keys.selectList(), via(STALE_INDEX), STALE, limit))
        .stream()
        .map(row -> keys.read(row, 0))
        .toList();
  }

  /** Marks the versions that have these values in some of the link's columns, and counts them. */
  long markStale(
      TargetSession session, Link link, List<Column> by, Collection<Key> values, long limit) {
    return session.execute(
        "UPDATE %s SET %s = 1 WHERE %s AND %s IS NULL LIMIT %d"
            .formatted(via(index(link)), STALE, list(by).matches(values), STALE, limit));
  }

  /** Adds versions. They have values for all columns, or for the key alone. */
  void add(TargetSession session, Collection<Key> versions, boolean stale) {
    for (List<Key> batch : Iterables.partition(versions, CascadeTrace.BATCH)) {
      session.execute(
          insertInto(columns.subList(0, batch.get(0).literals().size()))
              + batch.stream()
                  .map(values -> mark(stale) + ", " + String.join(", ", values.literals()))
                  .collect(joining("), (", " VALUES (", ")")));
    }
  }

  void remove(TargetSession session, List<Version> versions) {
    if (!versions.isEmpty()) {
      session.execute(
          "DELETE FROM %s WHERE %s IN (%s)"
              .formatted(
                  name().quoted(),
                  ID,
                  versions.stream().map(each -> Long.toString(each.id())).collect(joining(", "))));
    }
  }

  /** The hint is for the swap's session, which may be in the job's time zone. */
  private List<Key> read(TargetSession session, String from, String wanted, String limit) {
    ColumnList all = new ColumnList(table, columns);
    return session
        .query(
            "SELECT /*+ SET_VAR(time_zone = '+00:00') */ %s FROM %s WHERE %s%s"
                .formatted(all.selectList(), from, wanted, limit))
        .stream()
        .map(row -> all.read(row, 0))
        .toList();
  }

  private void copy(TargetSession session, String from, String wanted, boolean stale) {
    String values = valuesOf(table.name(), columns);
    session.execute(
        "%s SELECT %s, %s FROM %s WHERE %s"
            .formatted(insertInto(columns), mark(stale), values, from, wanted));
  }

  private String insertInto(List<Column> given) {
    return "INSERT INTO " + name().quoted() + " (" + STALE + ", " + names(given) + ")";
  }

  private static String valuesOf(TableName holder, List<Column> some) {
    return some.stream().map(column -> valueOf(holder, column)).collect(joining(", "));
  }

  private static String valueOf(TableName holder, Column column) {
    String value = holder.column(column.name());
    return hasLabels(column) ? "CAST(" + value + " AS UNSIGNED)" : value;
  }

  private String via(String index) {
    return name().quoted() + " FORCE INDEX (" + index + ")";
  }

  private String index(Link link) {
    return Collections.indexOfSubList(keyColumns(), link.columns()) == 0
        ? KEY_INDEX
        : "by_link_" + Iterables.indexOf(links, other -> other.columns().equals(link.columns()));
  }

  private ColumnList list(List<Column> some) {
    return new ColumnList(own, stored(some));
  }

  /** An ENUM or a SET is stored as its number, as the catalog prints some labels with loss. */
  private static List<Column> stored(List<Column> some) {
    return some.stream().map(column -> hasLabels(column) ? asNumber(column) : column).toList();
  }

  private static Column asNumber(Column column) {
    return new Column(
        column.name(),
        0,
        "bigint",
        "bigint unsigned",
        true,
        null,
        "",
        "",
        null,
        null,
        0,
        0,
        20,
        0,
        0);
  }

  private static boolean hasLabels(Column column) {
    return column.dataType().equals("enum") || column.dataType().equals("set");
  }

  private static String mark(boolean stale) {
    return stale ? "1" : "NULL";
  }

  private static String names(List<Column> some) {
    return some.stream().map(Mirror::quoted).collect(joining(", "));
  }

  private static String quoted(Column column) {
    return Quote.identifier(column.name());
  }
}
