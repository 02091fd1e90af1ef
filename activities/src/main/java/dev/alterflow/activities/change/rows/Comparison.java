package dev.alterflow.activities.change.rows;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares a shadow with its source, value by value, and locks neither. It always converts from the
 * old definition to the new, in a revert too. No sync may run meanwhile. Rows that the application
 * changes may show up as different, but equal rows never do.
 *
 * <p>The session must be between transactions, and is left as it was found, LOCK TABLES included.
 */
public final class Comparison {
  /** Compares in UTC, where no two instants read the same, and in a mode that takes any value. */
  private static final String PLAIN = "sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'";

  /** Outer hash joins came with 8.0.20, and are tested from this version on. */
  private static final int HAS_HASH_JOIN = 80033;

  /** MySQL takes only as much of the buffer as the chunk needs. */
  private static final String HASH_JOIN_HINTS =
      "/*+ SET_VAR(join_buffer_size = 64M) SET_VAR(optimizer_switch = 'block_nested_loop=on') */ ";

  private final TargetSession session;
  private final RowKey oldKey;
  private final RowKey newKey;
  private final Projection projection;
  private final String sameRow;
  private final boolean reordersKeys;

  /**
   * Joins a range by hashing, in about half the time of a look-up for each row. Null if the key or
   * the server does not allow that.
   */
  private final @Nullable String hashCondition;

  /**
   * A temporary table with the new types of the columns whose values a conversion can change. MySQL
   * converts the old values into it, which gives the values to expect. Null if there are no such
   * columns.
   */
  private final @Nullable KeyedTable converted;

  public Comparison(RowMapping mapping, TargetSession session) {
    RowMapping.Change change = mapping.change();
    this.session = session;
    this.oldKey = change.oldKey();
    this.newKey = change.newKey();
    this.projection = change.projection();
    this.reordersKeys = mapping.reordersKeys();
    TableName scratch =
        new TableName(mapping.shadowKey().table().schema(), Target.WORKING_PREFIX + "converted");
    int version = ServerFacts.read(session).version();
    this.hashCondition = version >= HAS_HASH_JOIN ? oldKey.hashedTo(newKey).orElse(null) : null;
    List<Column> changing = new ArrayList<>();
    List<String> conditions = new ArrayList<>(List.of("TRUE"));
    for (ColumnPair pair : projection.carried().keySet()) {
      String expected = oldKey.table().column(pair.from().name());
      if (!Conversions.keepsValues(pair, projection.mode())) {
        changing.add(pair.to());
        expected = scratch.column(pair.to().name());
      }
      conditions.add(
          SameValue.condition(
              pair.to(), expected, newKey.table().column(pair.to().name()), version));
    }
    this.sameRow = String.join(" AND ", conditions);
    this.converted =
        changing.isEmpty() ? null : new KeyedTable(scratch, newKey, change.keyParts(), changing);
  }

  /**
   * Returns at most {@code limit} differences in a range. One snapshot covers it, so keep it a
   * chunk. If the tables sort their keys differently, the range is one of the old key, and the rows
   * that only the new table has are left to {@link #surplus(KeyRange, int)}.
   */
  public Differences differences(KeyRange range, int limit) {
    return atMost(limit, inSession(() -> inRange(Selection.of(range), limit + 1L)));
  }

  /** Returns at most {@code limit} rows in a range of the new key that the old table lacks. */
  public Differences surplus(KeyRange range, int limit) {
    return atMost(
        limit, inSession(() -> new LinkedHashSet<>(surplus(Selection.of(range), limit + 1L))));
  }

  private static Differences atMost(int limit, Set<Key> found) {
    return new Differences(
        ImmutableSet.copyOf(Iterables.limit(found, limit)), found.size() <= limit);
  }

  /** Returns all differences among any number of keys. */
  public Differences differences(Collection<Key> keys) {
    Set<Key> found = new HashSet<>();
    for (List<Key> batch : Iterables.partition(keys, Selection.MAX_KEYS)) {
      found.addAll(inSession(() -> among(batch)));
    }
    return new Differences(found, true);
  }

  private Set<Key> inRange(Selection rows, long limit) {
    if (!convert(rows)) {
      return pageByPage(rows, limit);
    }
    session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    String join =
        hashCondition == null
            ? join(oldKey, newKey)
            : " LEFT JOIN %s ON %s AND %s".formatted(newKey.from(), hashCondition, rows.in(newKey));
    List<Row> unequal = unequal(rows, join, limit);
    Set<Key> found = keys(unequal);
    long absent = unequal.stream().filter(row -> row.number(0) == 1).count();
    // Counting is much cheaper than a second join, and one snapshot makes it as sure.
    if (!reordersKeys
        && unequal.size() < limit
        && count(newKey, rows) != count(oldKey, rows) - absent) {
      found.addAll(surplus(rows, limit));
    }
    return found;
  }

  private Set<Key> pageByPage(Selection rows, long limit) {
    Set<Key> found = new LinkedHashSet<>(reordersKeys ? List.of() : surplus(rows, limit));
    List<Key> page = rows.page(session, oldKey, null);
    while (!page.isEmpty() && found.size() < limit) {
      found.addAll(among(page));
      page = rows.page(session, oldKey, Iterables.getLast(page));
    }
    return found;
  }

  /** A row that cannot be converted differs; syncing it tells the user why. */
  private Set<Key> among(List<Key> keys) {
    Selection rows = Selection.of(keys);
    Set<Key> found = new LinkedHashSet<>();
    if (convert(rows)) {
      found.addAll(keys(unequal(rows, join(oldKey, newKey), Integer.MAX_VALUE)));
      found.addAll(surplus(rows, keys.size()));
    } else if (keys.size() == 1) {
      found.addAll(keys);
    } else {
      found.addAll(among(keys.subList(0, keys.size() / 2)));
      found.addAll(among(keys.subList(keys.size() / 2, keys.size())));
    }
    return found;
  }

  /** Returns the old rows without an equal new one: whether there is none at all, and the key. */
  private List<Row> unequal(Selection rows, String join, long limit) {
    // DISTINCT slows the scan by a quarter, and matters only once repeated keys use up the limit.
    List<Row> found = unequal("ALL", rows, join, limit);
    return found.size() < limit ? found : unequal("DISTINCT", rows, join, limit);
  }

  private List<Row> unequal(String quantifier, Selection rows, String join, long limit) {
    String absent = isAbsent(newKey);
    return session.query(
        "SELECT %s %s, %s FROM %s%s%s WHERE %s AND (%s OR NOT (%s)) LIMIT %d"
            .formatted(
                HASH_JOIN_HINTS + quantifier,
                absent,
                oldKey.selectList(),
                oldKey.from(),
                join,
                converted == null ? "" : join(oldKey, converted.key()),
                rows.in(oldKey),
                absent,
                sameRow,
                limit));
  }

  /** Returns the keys that only the table with the new definition has. */
  private List<Key> surplus(Selection rows, long limit) {
    String query =
        "SELECT DISTINCT %s FROM %s%s WHERE %s AND %s LIMIT %d"
            .formatted(
                newKey.selectList(),
                newKey.from(),
                join(newKey, oldKey),
                rows.in(newKey),
                isAbsent(oldKey),
                limit);
    return session.query(query).stream().map(row -> newKey.read(row, 0)).toList();
  }

  private long count(RowKey key, Selection rows) {
    return session.one("SELECT COUNT(*) FROM " + key.from() + " WHERE " + rows.in(key)).number(0);
  }

  private Set<Key> keys(List<Row> unequal) {
    return unequal.stream()
        .map(row -> oldKey.read(row, 1))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Fills the temporary table, and returns false if a row does not fit. In REPEATABLE READ this
   * would lock the rows that it reads, so it comes before the snapshot.
   */
  private boolean convert(Selection rows) {
    if (converted == null) {
      return true;
    }
    Map<Column, String> values = new LinkedHashMap<>();
    for (int i = 0; i < newKey.columns().size(); i++) {
      values.put(newKey.columns().get(i), oldKey.table().column(oldKey.columns().get(i).name()));
    }
    projection.carried().forEach((pair, value) -> values.put(pair.to(), value));
    values.keySet().retainAll(converted.columns());
    TableName table = converted.key().table();
    session.execute("DROP TEMPORARY TABLE IF EXISTS " + table.quoted());
    session.execute(converted.createTemporary(table));
    session.execute("SET " + projection.settings());
    try {
      session.execute(
          "INSERT INTO %s (%s) SELECT %s FROM %s WHERE %s"
              .formatted(
                  table.quoted(),
                  KeyedTable.names(values.keySet()),
                  String.join(", ", values.values()),
                  oldKey.from(),
                  rows.in(oldKey)));
      return true;
    } catch (MySqlException e) {
      if (RowErrors.isInvalidValue(e) || RowErrors.isDuplicate(e)) {
        return false;
      }
      throw e;
    } finally {
      session.execute("COMMIT");
      session.execute("SET " + PLAIN);
    }
  }

  private Set<Key> inSession(Supplier<Set<Key>> work) {
    Row before = session.one("SELECT @@sql_mode, @@time_zone, @@autocommit");
    // The swap runs this under LOCK TABLES, which BEGIN would release and autocommit = 0 does not.
    session.change("SET autocommit = 0, " + PLAIN);
    try {
      return work.get();
    } finally {
      if (converted != null) {
        session.execute("DROP TEMPORARY TABLE IF EXISTS " + converted.key().table().quoted());
      }
      session.execute("COMMIT");
      session.execute(
          "SET sql_mode = %s, time_zone = %s, autocommit = %d"
              .formatted(Quote.text(before.text(0)), Quote.text(before.text(1)), before.number(2)));
    }
  }

  private static String join(RowKey from, RowKey to) {
    return " LEFT JOIN " + to.from() + " ON " + from.equalTo(to);
  }

  /** Not IS NULL, which is also true of a zero date in a NOT NULL column. */
  private static String isAbsent(RowKey key) {
    return "(" + key.table().column(key.columns().get(0).name()) + " <=> NULL)";
  }
}
