package dev.alterflow.activities.change.shadow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;

/** SHOW CREATE TABLE, CREATE TABLE LIKE and every ALTER round a FLOAT default to six digits. */
public final class FloatDefaults {
  private FloatDefaults() {}

  /** Whether the table has a default that may have more digits than it shows. */
  public static boolean any(TableDefinition table) {
    return table.columns().stream().anyMatch(FloatDefaults::mayBeRounded);
  }

  /** Gives a copy the source's defaults in full. MySQL tells them only beside a row. */
  static void restore(TargetSession session, TableName source, TableName copy) {
    List<String> clauses = new ArrayList<>();
    for (Column column : Catalog.table(session, source).orElseThrow().columns()) {
      if (mayBeRounded(column)) {
        String name = Quote.identifier(column.name());
        float shown = Float.parseFloat(requireNonNull(column.defaultValue()));
        session
            .first("SELECT DEFAULT(" + name + ") + 0e0 FROM " + source.quoted() + " LIMIT 1")
            .map(row -> Double.parseDouble(row.text(0)))
            .filter(exact -> exact.floatValue() != shown)
            .ifPresent(exact -> clauses.add("ALTER " + name + " SET DEFAULT " + exact));
      }
    }
    if (!clauses.isEmpty()) {
      String sql = "ALTER TABLE " + copy.quoted() + " " + String.join(", ", clauses);
      session.executeAs(EmptyCopy.LENIENT, copy.schema(), sql);
    }
  }

  private static boolean mayBeRounded(Column column) {
    return column.dataType().equals("float")
        && !column.extra().contains("DEFAULT_GENERATED")
        && Float.parseFloat(requireNonNullElse(column.defaultValue(), "0")) != 0;
  }
}
