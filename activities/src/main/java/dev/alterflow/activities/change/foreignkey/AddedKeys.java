package dev.alterflow.activities.change.foreignkey;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.util.List;

/** The foreign keys that a change gives a table. */
public final class AddedKeys {
  private static final int NO_REFERENCED_ROW = 1452;

  private AddedKeys() {}

  /**
   * Returns the keys under whose names the first definition has none. A new name for the table
   * renames keys, so no plan does that and adds or drops a key at once.
   */
  public static List<ForeignKey> between(TableDefinition before, TableDefinition after) {
    if (!before.name().equals(after.name())) {
      return List.of();
    }
    return after.foreignKeys().stream()
        .filter(
            key ->
                before.foreignKeys().stream().map(ForeignKey::name).noneMatch(key.name()::equals))
        .toList();
  }

  /**
   * Returns the error with which an orphan ends a job.
   *
   * @param failure such as "Cannot alter shop.orders"
   */
  public static AlterflowException doesNotFit(String failure, String orphan) {
    String message =
        "%s: %s. Add the parent, or change or delete the row. Then resume the job if it is paused, or else submit again"
            .formatted(failure, orphan);
    return new AlterflowException(
        new Problem(ErrorCode.DATA_DOES_NOT_FIT.name(), message, NO_REFERENCED_ROW), null);
  }

  /** Returns what MySQL's own ALTER says about an orphan. */
  static String mysqlMessage(TableName child, ForeignKey key) {
    return "Cannot add or update a child row: a foreign key constraint fails (%s, CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s))"
        .formatted(
            child.quoted(),
            Quote.identifier(key.name()),
            quoted(key.columns()),
            key.parent().schema().equals(child.schema())
                ? Quote.identifier(key.parent().name())
                : key.parent().quoted(),
            quoted(key.parentColumns()));
  }

  private static String quoted(List<String> columns) {
    return columns.stream().map(Quote::identifier).collect(joining(", "));
  }

  /** Returns the keys that the opposite change would add. */
  public static List<ForeignKey> dropped(TableDefinition older, TableDefinition newer) {
    return between(newer, older);
  }
}
