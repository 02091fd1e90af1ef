package dev.alterflow.activities.shadow;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.catalog.Column;
import dev.alterflow.activities.catalog.Index;
import dev.alterflow.activities.catalog.TableDefinition;
import dev.alterflow.activities.sql.Alteration;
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
   * late. Full-text indexes always come last of all, and stand in nobody's way.
   */
  static List<CreateText.Item> choose(
      TableDefinition source, TableDefinition shadow, Alteration alteration) {
    Map<String, CreateText.Item> plain =
        CreateText.parse(shadow.text()).all(CreateText.Kind.PLAIN_INDEX).stream()
            .collect(toMap(CreateText.Item::name, item -> item));
    List<CreateText.Item> late = new ArrayList<>();
    for (Index index : shadow.indexes()) {
      CreateText.Item item = plain.get(index.name());
      if (item != null
          && !canFailOnARow(index, shadow)
          && !servesKey(index, source, shadow, alteration)
          && !servesCounter(index, shadow)) {
        late.add(item);
      } else if (!index.type().equals("FULLTEXT")) {
        late.clear();
      }
    }
    return late;
  }

  /** A row that does not fit must be met while it is copied, when its key is known. */
  private static boolean canFailOnARow(Index index, TableDefinition shadow) {
    return index.parts().stream()
        .map(Index.Part::column)
        .anyMatch(name -> name == null || shadow.column(name).map(Column::generated).orElse(true));
  }

  private static boolean servesKey(
      Index index, TableDefinition source, TableDefinition shadow, Alteration alteration) {
    if (source.indexes().isEmpty()) {
      return false;
    }
    List<String> key =
        columns(source.indexes().get(0)).stream()
            .map(name -> alteration.renamedColumns().getOrDefault(name, name))
            .map(name -> name.toLowerCase(Locale.ROOT))
            .toList();
    Index clustered = shadow.indexes().get(0);
    boolean keyStays =
        clustered.unique()
            && columns(clustered).equals(key)
            && prefixes(clustered).equals(prefixes(source.indexes().get(0)));
    return !keyStays && key.contains(columns(index).get(0));
  }

  private static boolean servesCounter(Index index, TableDefinition shadow) {
    String first = columns(index).get(0);
    return shadow.column(first).map(Column::autoIncrement).orElse(false)
        && shadow.indexes().stream()
            .noneMatch(other -> other.unique() && columns(other).get(0).equals(first));
  }

  private static List<Integer> prefixes(Index index) {
    return index.parts().stream().map(Index.Part::prefix).toList();
  }

  private static List<String> columns(Index index) {
    return index.parts().stream()
        .map(part -> requireNonNullElse(part.column(), "").toLowerCase(Locale.ROOT))
        .toList();
  }
}
