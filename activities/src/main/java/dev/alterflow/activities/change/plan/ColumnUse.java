package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.mysql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A column as a query names it.
 *
 * @param qualifiers the schema and the table or alias that are written before it, if any
 */
record ColumnUse(Scope scope, List<String> qualifiers, String column) {
  static final String ALL_COLUMNS = "*";

  /** The tables of one query block. Those of a subquery hide the outer ones. */
  record Scope(List<Source> sources, @Nullable Scope outer) {
    Scope(@Nullable Scope outer) {
      this(new ArrayList<>(), outer);
    }
  }

  /** A table in a FROM clause. Without an alias, it goes by its name. */
  record Source(TableName table, String alias) {}

  /** Whether MySQL takes it for a column of this table, which is known to have one of that name. */
  boolean belongsTo(TableName table, Predicate<TableName> hasColumn) {
    for (Scope block = scope; block != null; block = block.outer()) {
      List<TableName> candidates =
          block.sources().stream().filter(this::mayBeOf).map(Source::table).toList();
      if (candidates.contains(table)) {
        return true;
      }
      boolean endsHere =
          qualifiers.isEmpty()
              ? column.equals(ALL_COLUMNS) || candidates.stream().anyMatch(hasColumn)
              : !candidates.isEmpty();
      if (endsHere) {
        return false;
      }
    }
    return false;
  }

  private boolean mayBeOf(Source source) {
    return qualifiers.isEmpty()
        || (source.alias().equalsIgnoreCase(qualifiers.get(qualifiers.size() - 1))
            && (qualifiers.size() == 1
                || source.table().schema().equalsIgnoreCase(qualifiers.get(0))));
  }
}
