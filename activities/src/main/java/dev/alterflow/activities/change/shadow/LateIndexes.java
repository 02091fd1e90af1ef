package dev.alterflow.activities.change.shadow;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Chooses the indexes that are built after the backfill, which is much faster than filling them.
 */
final class LateIndexes {
  private LateIndexes() {}

  /**
   * MySQL lists an index that is added later after those of its kind, so only the last ones can be
   * late. Full-text indexes and those on virtual columns are always listed last, so they do not
   * limit the choice.
   */
  static List<CreateText.Item> choose(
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
