package dev.alterflow.activities.change.rows;

import com.google.common.base.Strings;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The unique multi-valued indexes of a shadow. MySQL cannot look up the row that a value collides
 * with in one, so they are only allowed where the source has them too and every collision is
 * therefore transient.
 */
record ArrayIndexes(List<String> names) {
  private static final int RECORD_NOT_FOUND = 1032;

  static ArrayIndexes of(Projection.Request request) {
    List<String> names = new ArrayList<>();
    for (Index index : request.written().indexes()) {
      if (index.unique() && expressions(index).anyMatch(text -> text.endsWith(" array)"))) {
        if (!holdsInSource(request, index)) {
          throw request.refusal(
              "the unique multi-valued index %s is new, or its columns change"
                  .formatted(index.name()));
        }
        names.add(index.name());
      }
    }
    return new ArrayIndexes(names);
  }

  /** Whether the error is a collision in one of these indexes, or the failed search for its row. */
  boolean raised(MySqlException error) {
    return RowErrors.isDuplicate(error)
        ? names.stream().anyMatch(name -> namesIndex(error.getMessage(), name))
        : error.errno() == RECORD_NOT_FOUND && !names.isEmpty();
  }

  /** MySQL puts the table's name first only since 8.0.19. */
  private static boolean namesIndex(String message, String name) {
    return message.endsWith("." + name + "'") || message.endsWith("'" + name + "'");
  }

  private static boolean holdsInSource(Projection.Request request, Index index) {
    Set<Column> untouched =
        request.pairs().stream()
            .filter(pair -> pair.sameType() && pair.from().name().equals(pair.to().name()))
            .filter(pair -> Objects.equals(pair.from().collation(), pair.to().collation()))
            .filter(pair -> pair.to().nullable() || !pair.from().nullable())
            .map(ColumnPair::to)
            .filter(column -> !column.generated())
            .collect(Collectors.toSet());
    return request.read().indexes().stream()
            .anyMatch(old -> old.unique() && old.parts().equals(index.parts()))
        && request.written().columns().stream()
            .filter(column -> uses(index, column))
            .allMatch(untouched::contains);
  }

  private static boolean uses(Index index, Column column) {
    return index.parts().stream().anyMatch(part -> column.name().equals(part.column()))
        || expressions(index).anyMatch(text -> Expressions.mentions(text, column));
  }

  private static Stream<String> expressions(Index index) {
    return index.parts().stream().map(part -> Strings.nullToEmpty(part.expression()));
  }
}
