package dev.alterflow.activities.change.shadow;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the indexes that are built after the backfill, which is much faster than filling them.
 */
final class LateIndexes {
  /** In the table's order. The first one is late, and so tells whether the build has happened. */
  private final List<CreateText.Item> last;

  /** The names of those that stay, as cascades are traced through them during the backfill. */
  private final Set<String> staying;

  private LateIndexes(List<CreateText.Item> last, Set<String> staying) {
    this.last = last;
    this.staying = staying;
  }

  static LateIndexes choose(
      TableDefinition source, TableDefinition shadow, String keyIndex, Alteration alteration) {
    Set<String> staying =
        source.foreignKeys().stream()
            .filter(ForeignKey::cascades)
            .flatMap(key -> RowKey.on(shadow, key.columns()).stream())
            .map(RowKey::index)
            .collect(toSet());
    return new LateIndexes(
        last(shadow, keyIndex, alteration).stream()
            .dropWhile(index -> staying.contains(index.name()))
            .toList(),
        staying);
  }

  boolean isEmpty() {
    return last.isEmpty();
  }

  /** Returns the statement that takes the late indexes off. */
  String drop(TableName table) {
    return alter(table, drops(false));
  }

  /**
   * Returns the statement that builds them. An index that has stayed is dropped and added in it,
   * which puts it back in its place, and which MySQL does without building it again.
   */
  String build(TableName table) {
    return alter(
        table, Stream.concat(last.stream().map(index -> "ADD " + index.text()), drops(true)));
  }

  private Stream<String> drops(boolean ofStaying) {
    return last.stream()
        .map(CreateText.Item::name)
        .filter(name -> staying.contains(name) == ofStaying)
        .map(name -> "DROP KEY " + Quote.identifier(name));
  }

  private static String alter(TableName table, Stream<String> clauses) {
    return clauses.collect(
        joining(", ", "ALTER TABLE " + table.quoted() + " ALGORITHM=INPLACE, ", ""));
  }

  /**
   * MySQL lists an index that is added later after those of its kind, so only the last ones can be
   * late. Full-text indexes and those on virtual columns are always listed last, so they do not
   * limit the choice.
   */
  private static List<CreateText.Item> last(
      TableDefinition shadow, String keyIndex, Alteration alteration) {
    // Each further ALTER would round a FLOAT default that the statement gives.
    String clauses = alteration.clauses().toLowerCase(Locale.ROOT);
    if (clauses.contains("default") && FloatDefaults.any(shadow)) {
      return List.of();
    }
    Map<String, CreateText.Item> plain =
        CreateText.parse(shadow.text()).all(CreateText.Kind.PLAIN_INDEX).stream()
            .collect(toMap(CreateText.Item::name, item -> item));
    List<CreateText.Item> late = new ArrayList<>();
    for (Index index : shadow.indexes()) {
      if (index.fullText() || canFailOnARow(index, shadow)) {
        continue;
      }
      CreateText.Item item = plain.get(index.name());
      if (item == null || index.name().equals(keyIndex) || servesAutoIncrement(index, shadow)) {
        late.clear();
      } else {
        late.add(item);
      }
    }
    return late;
  }

  /** A row that does not fit must be met while it is copied, when its key is known. */
  private static boolean canFailOnARow(Index index, TableDefinition shadow) {
    return index.parts().stream()
        .map(Index.Part::column)
        .anyMatch(name -> name == null || isVirtual(name, shadow));
  }

  private static boolean isVirtual(String name, TableDefinition shadow) {
    return shadow.column(name).map(column -> column.extra().contains("VIRTUAL")).orElse(true);
  }

  private static boolean servesAutoIncrement(Index index, TableDefinition shadow) {
    String first = columns(index).get(0);
    return shadow.column(first).map(Column::autoIncrement).orElse(false)
        && shadow.indexes().stream()
            .noneMatch(other -> other.unique() && columns(other).get(0).equals(first));
  }

  private static List<String> columns(Index index) {
    return index.parts().stream()
        .map(part -> requireNonNullElse(part.column(), "").toLowerCase(Locale.ROOT))
        .toList();
  }
}
