package dev.alterflow.activities.mysql.key;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns that identify a table's rows, and the SQL that finds rows by them. Predicates are in
 * parentheses and name columns in full. A key with a TIMESTAMP needs a session in UTC, and one with
 * a CHAR needs a session without PAD_CHAR_TO_FULL_LENGTH.
 */
public final class RowKey {
  private final TableName table;
  private final boolean partitioned;
  private final String index;
  private final List<KeyColumn> parts;

  RowKey(TableDefinition table, String index, List<KeyColumn> parts) {
    this(table.name(), table.partitioned(), index, parts);
  }

  private RowKey(TableName table, boolean partitioned, String index, List<KeyColumn> parts) {
    this.table = table;
    this.partitioned = partitioned;
    this.index = index;
    this.parts = List.copyOf(parts);
  }

  /** Returns the primary key, or else the first usable NOT NULL unique key. */
  public static RowKey clustered(TableDefinition table) {
    return KeyChoice.clustered(table);
  }

  /**
   * Returns the same key in another table, where it need not be unique. Keys and ranges mean the
   * same in both, unless a collation differs: see {@link #matchedWith}.
   *
   * @param columnNames takes this table's column names to the other's, and lacks dropped ones
   */
  public RowKey in(TableDefinition other, Map<String, String> columnNames) {
    return KeyChoice.counterpart(parts, other, columnNames);
  }

  /**
   * Whether the other has room for every key of this table. If not, only a strict SQL mode keeps
   * MySQL from clipping a key into another.
   */
  public boolean fitsIn(RowKey other) {
    return IntStream.range(0, parts.size())
        .allMatch(i -> new KeyChange(parts.get(i), other.parts.get(i)).holdsAllValues());
  }

  /** Whether the other table compares and sorts keys as this one does. */
  public boolean sortsLike(RowKey other) {
    return IntStream.range(0, parts.size())
        .noneMatch(i -> new KeyChange(parts.get(i), other.parts.get(i)).recollates());
  }

  /**
   * Returns this key as a copy needs it. Where the other table has another collation, a key then
   * finds only the row with exactly its characters. A range stays in this table's own order, and so
   * must not be used on the other.
   *
   * @param live whichever of the two belongs to the table that the application writes
   */
  public RowKey matchedWith(RowKey other, RowKey live) {
    List<KeyColumn> matched = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      KeyColumn part = parts.get(i);
      matched.add(
          new KeyChange(part, other.parts.get(i)).recollates()
              ? part.recollated(live.parts.get(i).column())
              : part);
    }
    return new RowKey(table, partitioned, index, matched);
  }

  /** The columns that {@link #matchedWith} has found to differ in their collation. */
  public List<Column> recollatedColumns() {
    return parts.stream().filter(part -> part.live() != null).map(KeyColumn::column).toList();
  }

  /**
   * Returns these columns as a key that need not be unique, if a visible index starts with them.
   */
  public static Optional<RowKey> on(TableDefinition table, List<String> columns) {
    return KeyChoice.on(table, columns);
  }

  public TableName table() {
    return table;
  }

  /** The name of the index that look-ups use. */
  public String index() {
    return index;
  }

  public List<Column> columns() {
    return parts.stream().map(KeyColumn::column).toList();
  }

  public boolean hasTimestamp() {
    return parts.stream().anyMatch(part -> part.type() == KeyType.TIMESTAMP);
  }

  /** Returns what follows FROM or JOIN. */
  public String from() {
    return table.quoted() + " FORCE INDEX (" + Quote.identifier(index) + ")";
  }

  /** Returns a whole DELETE statement. */
  public String deleteWhere(String predicate) {
    String names = Quote.identifier(table.name()) + " " + Quote.identifier(index);
    // Such a name would end the comment that holds the hint.
    String hint = names.contains("*/") ? "" : "/*+ INDEX(" + names + ") */ ";
    return "DELETE " + hint + "FROM " + table.quoted() + " WHERE " + predicate;
  }

  /** Returns one expression for each key column, for {@link #read}. */
  public String selectList() {
    return String.join(", ", selections());
  }

  /** Returns the expressions of {@link #selectList} one by one. */
  public List<String> selections() {
    return parts.stream().map(part -> part.select(part.name())).toList();
  }

  public Key read(Row row, int firstColumn) {
    return new Key(each(i -> parts.get(i).read(row.bytes(firstColumn + i))));
  }

  /** Returns what follows ORDER BY. */
  public String orderBy() {
    return parts.stream().map(KeyColumn::ordering).collect(joining(", "));
  }

  public String matches(Collection<Key> keys) {
    int last = parts.size() - 1;
    Map<List<String>, List<String>> byLeadingColumns = new LinkedHashMap<>();
    for (Key key : keys) {
      byLeadingColumns
          .computeIfAbsent(key.literals().subList(0, last), leading -> new ArrayList<>())
          .add(key.literals().get(last));
    }
    List<String> groups = new ArrayList<>();
    byLeadingColumns.forEach(
        (leading, rest) ->
            groups.add(
                all(each(i -> parts.get(i).isAnyOf(i < last ? List.of(leading.get(i)) : rest)))));
    return groups.isEmpty() ? "(FALSE)" : "(" + String.join(" OR ", groups) + ")";
  }

  public String within(KeyRange range) {
    return within(range, false);
  }

  /** The same for a session whose time zone is not UTC. */
  public String withinInAnyZone(KeyRange range) {
    return within(range, true);
  }

  private String within(KeyRange range, boolean anyZone) {
    List<String> ends = new ArrayList<>();
    Key after = range.after();
    if (after != null) {
      ends.add(beyond(after, anyZone, i -> parts.get(i).follows(after.literals().get(i), anyZone)));
    }
    Key upTo = range.upTo();
    if (upTo != null) {
      int last = parts.size() - 1;
      ends.add(
          beyond(
              upTo,
              anyZone,
              i -> parts.get(i).precedes(upTo.literals().get(i), i == last, anyZone)));
    }
    return ends.isEmpty() ? "(TRUE)" : all(ends);
  }

  /** Returns a join condition that finds this table's rows through the index of the other. */
  public String equalTo(RowKey other) {
    return all(each(i -> parts.get(i).equalTo(other.parts.get(i))));
  }

  /** Returns a join condition for which MySQL hashes the other's rows, if the key allows one. */
  public Optional<String> hashedTo(RowKey other) {
    List<String> terms =
        IntStream.range(0, parts.size())
            .mapToObj(i -> parts.get(i).unindexedEqualTo(other.parts.get(i)))
            .flatMap(Optional::stream)
            .toList();
    return terms.size() == parts.size() ? Optional.of(all(terms)) : Optional.empty();
  }

  /**
   * Returns the key of the row that is so many rows into a range, or nothing if there are fewer.
   */
  public Optional<Key> boundary(TargetSession session, KeyRange range, int rows) {
    Key after = range.after();
    Optional<Key> boundary =
        session.querySlowly(boundaryQuery(range, rows)).stream()
            .findFirst()
            .map(row -> read(row, 0));
    if (after != null && boundary.equals(Optional.of(after))) {
      throw new AlterflowException(
          ErrorCode.INTERNAL,
          "Cannot copy %s: the next chunk does not get past %s. Use strategy native"
              .formatted(table, describe(after)));
    }
    return boundary;
  }

  /** Returns the last key in key order. With a prefix index this reads the whole table. */
  public Optional<Key> last(TargetSession session) {
    String backwards = parts.stream().map(KeyColumn::reverseOrdering).collect(joining(", "));
    return session
        .first(select("TRUE") + " ORDER BY " + backwards + " LIMIT 1")
        .map(row -> read(row, 0));
  }

  /** Returns the first keys, in key order, of the rows that meet a predicate. */
  public List<Key> keys(TargetSession session, String predicate, int limit) {
    return session.query(select(predicate) + " ORDER BY " + orderBy() + " LIMIT " + limit).stream()
        .map(row -> read(row, 0))
        .toList();
  }

  /** Returns the key of a row whose INSERT names none of the key's columns. */
  public Key defaults(TargetSession session) {
    return new Key(each(i -> defaultOf(session, parts.get(i))));
  }

  /** Returns the key for people to read. It is not SQL. */
  public String describe(Key key) {
    return String.join(", ", each(i -> parts.get(i).describe(key.literals().get(i))));
  }

  /**
   * With a prefix index, ORDER BY would sort the whole rest of the table for each chunk. So it is
   * left out: a forced index returns rows in its own order anyway, except across partitions, and
   * any later key is a correct end for a chunk.
   */
  String boundaryQuery(KeyRange range, int rows) {
    boolean unsorted = !partitioned && parts.stream().anyMatch(part -> part.prefix() > 0);
    return select(within(range))
        + (unsorted ? "" : " ORDER BY " + orderBy())
        + " LIMIT 1 OFFSET "
        + (rows - 1);
  }

  /** The catalog prints defaults with loss, and DEFAULT() needs a row, which the join supplies. */
  private String defaultOf(TargetSession session, KeyColumn part) {
    Column column = part.column();
    if (column.defaultValue() == null || column.extra().contains("DEFAULT_GENERATED")) {
      return column.nullable() ? Literals.NULL : part.implicitDefault();
    }
    String query =
        "SELECT %s FROM (SELECT %s AS value FROM (SELECT 1) one LEFT JOIN %s ON FALSE LIMIT 1) held"
            .formatted(part.select("DEFAULT(held.value)"), part.name(), table.quoted());
    return part.read(session.one(query).bytes(0));
  }

  private String select(String predicate) {
    return "SELECT " + selectList() + " FROM " + from() + " WHERE " + predicate;
  }

  /** Spells a comparison of rows out, as MySQL uses no index for (a, b) > (1, 2). */
  private String beyond(Key key, boolean anyZone, IntFunction<String> decides) {
    List<String> equalities = new ArrayList<>();
    List<String> cases = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      cases.add(all(Stream.concat(equalities.stream(), Stream.of(decides.apply(i))).toList()));
      equalities.add(parts.get(i).sortsEqualTo(key.literals().get(i), anyZone));
    }
    return "(" + String.join(" OR ", cases) + ")";
  }

  private List<String> each(IntFunction<String> ofPart) {
    return IntStream.range(0, parts.size()).mapToObj(ofPart).toList();
  }

  private static String all(List<String> terms) {
    return "(" + String.join(" AND ", terms) + ")";
  }
}
