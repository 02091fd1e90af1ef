package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Alteration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a source's rows become a shadow's, exactly as MySQL's own ALTER would make them. It is worked
 * out from definitions alone, so the tables need not exist.
 */
public final class RowMapping {
  /**
   * The user's ALTER: from the table with the old definition to the one with the new.
   *
   * @param keyParts of the old table's key, under the names that they have in the new
   */
  record Change(RowKey oldKey, RowKey newKey, List<Index.Part> keyParts, Projection projection) {}

  private final Change change;
  private final Projection projection;
  private final boolean backward;
  private final @Nullable Stash stash;
  private final ArrayIndexes arrayIndexes;
  private final List<Column> added;

  private RowMapping(
      Change change, Projection.Request request, Projection projection, @Nullable Stash stash) {
    this.change = change;
    this.projection = projection;
    this.backward = request.revert();
    this.arrayIndexes = ArrayIndexes.of(request);
    this.stash = stash;
    this.added = request.added();
  }

  /** Returns the mapping of a copy, or throws UNSUPPORTED_TABLE if no copy would be exact. */
  public static RowMapping forward(
      TargetSession session,
      TableDefinition source,
      TableDefinition shadow,
      Alteration alteration,
      SessionSettings settings,
      Instant startedAt) {
    Projection.Request request =
        request(session, source.name(), source, shadow, alteration, settings, startedAt);
    Change change = change(request, alteration, false);
    return new RowMapping(change, request, change.projection(), null);
  }

  /** Returns the mapping of a revert: the live table is the source, and the kept one the shadow. */
  public static RowMapping backward(
      TargetSession session,
      TableDefinition live,
      TableDefinition kept,
      Alteration original,
      SessionSettings settings,
      Instant originalStart,
      TableName stash) {
    Projection.Request forward =
        request(session, live.name(), kept, live, original, settings, originalStart);
    Change change = change(forward, original, true);
    // Nothing may be cut to fit, but the zero dates that the old table held must get back in.
    SqlMode mode =
        forward
            .mode()
            .with(SqlMode.STRICT)
            .with(SqlMode.KEEPS_ZERO_ID)
            .without(SqlMode.NO_ZERO_DATE, SqlMode.NO_ZERO_IN_DATE);
    Projection.Request request =
        new Projection.Request(
            live.name(),
            true,
            live,
            kept,
            ColumnPair.carried(forward.pairs()).stream().map(ColumnPair::reversed).toList(),
            forward.keyHasTimestamp(),
            mode,
            forward.zone(),
            Instant.now());
    List<Column> dropped = request.added();
    // The stash has the old collation, so two live rows could get one row's dropped values.
    if (!dropped.isEmpty() && !change.oldKey().sortsLike(change.newKey())) {
      throw request.refusal("the change both dropped columns and changed the collation of the key");
    }
    for (Column column : dropped) {
      if (Defaults.usesColumns(column)) {
        throw request.refusal(
            "the default of the dropped column %s depends on other columns"
                .formatted(column.name()),
            "Drop the default");
      }
    }
    return new RowMapping(
        change,
        request,
        Projection.of(request, dropped).keepingWhole(change.oldKey()),
        dropped.isEmpty() ? null : new Stash(stash, kept, change.oldKey(), dropped));
  }

  /** Whether the rows that ALTER gives depend on the session's time zone. */
  public static boolean dependsOnZone(
      TableDefinition before, TableDefinition after, Alteration alteration) {
    List<ColumnPair> pairs = ColumnPair.of(before, after, alteration);
    List<Column> added = ColumnPair.added(after, pairs);
    return ColumnPair.carried(pairs).stream().anyMatch(ColumnPair::crossesZone)
        || added.stream().anyMatch(Defaults::dependsOnZone)
        || Expressions.zoned(after, added).isPresent();
  }

  /** Whether MySQL's own copy in that zone could move a TIMESTAMP of a repeated hour. */
  public static boolean movesInstants(
      TargetSession session,
      TableDefinition before,
      TableDefinition after,
      Alteration alteration,
      String zone) {
    return ColumnPair.carried(ColumnPair.of(before, after, alteration)).stream()
            .anyMatch(pair -> pair.is(TypeFamily.TIMESTAMP, TypeFamily.TIMESTAMP))
        && !Zone.read(session, zone).fixed();
  }

  /** Returns the columns whose data is lost: those dropped, and those that become generated. */
  public static List<String> droppedColumns(
      TableDefinition before, TableDefinition after, Alteration alteration) {
    return ColumnPair.dropped(before, ColumnPair.of(before, after, alteration)).stream()
        .map(Column::name)
        .toList();
  }

  public RowKey sourceKey() {
    return backward ? change.newKey() : change.oldKey();
  }

  public RowKey shadowKey() {
    return backward ? change.oldKey() : change.newKey();
  }

  /**
   * Whether the two tables sort their keys differently, as the key's collation changes. A range of
   * the one is then scattered all over the other.
   */
  public boolean reordersKeys() {
    return !change.oldKey().sortsLike(change.newKey());
  }

  /** The key of the table with the old definition, which is the shadow in a revert. */
  public RowKey oldKey() {
    return change.oldKey();
  }

  public RowKey newKey() {
    return change.newKey();
  }

  /** Whether any column's value can change on its way, in either direction. */
  public boolean converts() {
    Projection forward = change.projection();
    SqlMode strict = forward.mode().with(SqlMode.STRICT);
    return forward.carried().keySet().stream()
        .anyMatch(
            pair ->
                pair.from().generated()
                    || !Conversions.keepsValues(pair, forward.mode())
                    || !Conversions.keepsValues(pair.reversed(), strict));
  }

  /** Whether a column of the source is in the shadow with its name, type, collation and values. */
  public boolean leavesAlone(Column column) {
    return projection.carried().keySet().stream()
        .anyMatch(
            pair ->
                pair.from().name().equals(column.name())
                    && pair.to().name().equals(column.name())
                    && pair.sameType()
                    && Objects.equals(pair.from().collation(), pair.to().collation())
                    && Conversions.keepsValues(pair, projection.mode()));
  }

  /** The table in which a revert keeps the values of dropped columns, if there are any. */
  public Optional<TableName> stashTable() {
    return Optional.ofNullable(stash).map(Stash::table);
  }

  /** Creates the stash if it is needed and missing. This is DDL, so it commits. */
  public void prepare(TargetSession session) {
    if (stash != null) {
      stash.create(session);
    }
  }

  Change change() {
    return change;
  }

  Projection projection() {
    return projection;
  }

  /** The stored columns of the shadow that get no value from the source. */
  List<Column> added() {
    return added;
  }

  ArrayIndexes arrayIndexes() {
    return arrayIndexes;
  }

  Optional<Stash> stash() {
    return Optional.ofNullable(stash);
  }

  /** Returns the start of a message about a row. */
  String failure() {
    return (backward ? "Cannot revert " : "Cannot alter ") + sourceKey().table();
  }

  /** Returns MySQL's message as a part of a sentence. */
  String explain(MySqlException error) {
    return mysqlMessage(error).replaceFirst("\\.$", "");
  }

  /**
   * Leaves out the working tables and the row's number in its chunk, which mean nothing to users.
   */
  String mysqlMessage(MySqlException error) {
    String table = sourceKey().table().name();
    String message = error.getMessage().replace(shadowKey().table().name(), table);
    return (stash == null ? message : message.replace(stash.table().name(), table))
        .replaceFirst(" at row \\d+\\.?$", "");
  }

  private static Projection.Request request(
      TargetSession session,
      TableName subject,
      TableDefinition before,
      TableDefinition after,
      Alteration alteration,
      SessionSettings settings,
      Instant startedAt) {
    return new Projection.Request(
        subject,
        false,
        before,
        after,
        ColumnPair.of(before, after, alteration),
        RowKey.clustered(before).hasTimestamp(),
        SqlMode.parse(settings.sqlMode()),
        Zone.read(session, settings.timeZone()),
        startedAt);
  }

  private static Change change(
      Projection.Request request, Alteration alteration, boolean backward) {
    Map<String, String> names = new HashMap<>();
    request.pairs().forEach(pair -> names.put(pair.from().name(), pair.to().name()));
    for (Column column : request.read().columns()) {
      boolean dropped =
          alteration.droppedColumns().contains(column.name().toLowerCase(Locale.ROOT));
      if (!dropped && !names.containsKey(column.name())) {
        throw request.refusal(
            "it is not clear what becomes of column " + column.name(),
            "Spell its name as the table does");
      }
    }
    RowKey oldKey = RowKey.clustered(request.read());
    RowKey newKey = oldKey.in(request.written(), names);
    if (!request.mode().strict() && !oldKey.fitsIn(newKey)) {
      throw request.refusal(
          "its key gets narrower, and a lax SQL mode would cut one key into another",
          "Add STRICT_ALL_TABLES to the option sqlMode");
    }
    RowKey live = backward ? newKey : oldKey;
    RowKey matchedNewKey = newKey.matchedWith(oldKey, live);
    return new Change(
        oldKey.matchedWith(newKey, live),
        matchedNewKey,
        KeyedTable.keyParts(request.read(), oldKey, newKey),
        Projection.of(request, List.of()).keepingWhole(matchedNewKey));
  }
}
