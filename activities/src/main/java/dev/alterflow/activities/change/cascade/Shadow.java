package dev.alterflow.activities.change.cascade;

import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.ColumnList;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyRange;
import dev.alterflow.activities.mysql.key.RowKey;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The table's shadow, as a trace reads it. Its rows still refer to the parents that they had when
 * they were copied, so it can often stand in for the table's {@link Mirror}, which saves writing a
 * second row for each row of the table.
 */
public final class Shadow {
  private final TableDefinition definition;
  private final RowMapping mapping;

  public Shadow(TableDefinition definition, RowMapping mapping) {
    this.definition = definition;
    this.mapping = mapping;
  }

  RowKey key() {
    return mapping.shadowKey();
  }

  /**
   * Whether it has the values of all the table's links, and an index on each. If cascades go on
   * from the table, a sync would remove its rows before their children are found.
   */
  boolean canStandIn(Ancestry ancestry) {
    return ancestry.linksFrom(Ancestry.TABLE).isEmpty()
        && ancestry.linksInto(Ancestry.TABLE).stream()
            .allMatch(
                link ->
                    link.columns().stream().allMatch(mapping::leavesAlone)
                        && index(link).isPresent());
  }

  /** Returns what follows FROM, for the rows that have these values in some of a link's columns. */
  String referring(Link link, List<Column> by, Collection<Key> values) {
    return index(link).orElseThrow().from()
        + " WHERE "
        + new ColumnList(definition, by).matches(values);
  }

  /** Returns some keys of those rows. The hint is for the swap's session, in the job's zone. */
  List<Key> keys(TargetSession session, String rows, int limit) {
    return read(
        session,
        "SELECT /*+ SET_VAR(time_zone = '+00:00') */ %s FROM %s LIMIT %d"
            .formatted(key().selectList(), rows, limit));
  }

  /**
   * Returns the next keys that have these values in some of their parts.
   *
   * @param parts the places of those parts in the key
   */
  List<Key> keysWith(
      TargetSession session,
      List<Integer> parts,
      Collection<Key> values,
      @Nullable Key after,
      int limit) {
    RowKey key = key();
    List<Column> columns = parts.stream().map(key.columns()::get).toList();
    return read(
        session,
        "SELECT %s FROM %s WHERE %s AND %s ORDER BY %s LIMIT %d"
            .formatted(
                key.selectList(),
                key.table().quoted(),
                new ColumnList(definition, columns).matches(values),
                key.within(new KeyRange(after, null)),
                key.orderBy(),
                limit));
  }

  private List<Key> read(TargetSession session, String query) {
    return session.query(query).stream().map(row -> key().read(row, 0)).toList();
  }

  private Optional<RowKey> index(Link link) {
    return RowKey.on(definition, link.key().columns());
  }
}
