package dev.alterflow.activities.change.rows;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.StatementBatch;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Trigger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Writes the three triggers that repeat each of the application's writes on a shadow. Each touches
 * one row by its key, so that the locks on the shadow mirror those on the source and add no
 * deadlocks.
 */
public final class BridgeTriggers {
  private final RowMapping mapping;
  private final TableName source;
  private final TableName shadow;

  /** A trigger runs in the time zone of the application's session, unless a hint sets another. */
  private final String zoneHint;

  private final boolean swallowsErrors;

  /**
   * Takes the mapping of the copy.
   *
   * @param swallowsErrors whether a write that the shadow refuses still succeeds on the source
   */
  public BridgeTriggers(RowMapping mapping, boolean swallowsErrors) {
    this.swallowsErrors = swallowsErrors;
    this.mapping = mapping;
    source = mapping.sourceKey().table();
    shadow = mapping.shadowKey().table();
    // A hint takes only a plain literal. No zone's name has other characters than these.
    String zone = mapping.projection().zone().replaceAll("[^\\w/+:.-]", "");
    zoneHint = "/*+ SET_VAR(time_zone = '" + zone + "') */";
  }

  /**
   * Adds their creation to the batch, with names that start with the prefix. After each statement,
   * the shadow may come to lack rows, but never has one that the source has lost. Drop them in the
   * opposite order for the same effect.
   *
   * @param others the source's own triggers, in their order
   */
  public void create(StatementBatch batch, String prefix, List<Trigger> others) {
    // A trigger keeps its creator's SQL mode.
    batch.add("SET " + mapping.projection().settings());
    batch.add(source, create(prefix, "DELETE", others, delete()));
    batch.add(source, create(prefix, "UPDATE", others, update()));
    batch.add(source, create(prefix, "INSERT", others, insert()));
    batch.restoreSettings();
  }

  private String create(String prefix, String event, List<Trigger> others, String body) {
    // A trigger of the user's may insert a child of the new row, which the shadow must have by
    // then.
    String order =
        others.stream()
            .filter(other -> other.timing().equals("AFTER") && other.event().equals(event))
            .findFirst()
            .map(first -> "PRECEDES " + Quote.identifier(first.name()))
            .orElse("");
    return "CREATE TRIGGER %s AFTER %s ON %s FOR EACH ROW %s BEGIN %s %s; END"
        .formatted(
            new TableName(source.schema(), prefix + event.toLowerCase(Locale.ROOT)).quoted(),
            event,
            source.quoted(),
            order,
            swallowsErrors ? "DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END;" : "",
            body);
  }

  private String insert() {
    Map<Column, String> values = carried();
    values.putAll(mapping.projection().filled());
    return "INSERT %s INTO %s (%s) VALUES (%s)"
        .formatted(
            zoneHint,
            shadow.quoted(),
            KeyedTable.names(values.keySet()),
            String.join(", ", values.values()));
  }

  private String update() {
    if (mapping.stash().isEmpty()) {
      return update(this::valueInNewRow);
    }
    // In a revert a row with a new key is a new row, which has no old values of dropped columns.
    // It is updated all the same, as a DELETE would cascade to the shadow's children.
    String sameKey =
        mapping.sourceKey().columns().stream()
            .map(column -> "OLD.%1$s = NEW.%1$s".formatted(Quote.identifier(column.name())))
            .collect(joining(" AND "));
    return "IF %s THEN %s; ELSE %s; END IF"
        .formatted(
            sameKey, update(column -> shadow.column(column.name())), update(this::valueInNewRow));
  }

  /** Takes the value for each column that the source lacks from {@code added}. */
  private String update(Function<Column, String> added) {
    Map<Column, String> values = carried();
    // Naming each column also keeps ON UPDATE CURRENT_TIMESTAMP from changing it. A default comes
    // last, as it may be computed from the other columns.
    mapping.added().forEach(column -> values.put(column, added.apply(column)));
    String assignments =
        values.entrySet().stream()
            .map(value -> Quote.identifier(value.getKey().name()) + " = " + value.getValue())
            .collect(joining(", "));
    return "UPDATE %s %s SET %s WHERE %s"
        .formatted(zoneHint, shadow.quoted(), assignments, isRow());
  }

  private String valueInNewRow(Column column) {
    return mapping.projection().filled().getOrDefault(column, "DEFAULT");
  }

  private String delete() {
    return "DELETE %s FROM %s WHERE %s".formatted(zoneHint, shadow.quoted(), isRow());
  }

  private String isRow() {
    return from("OLD", mapping.sourceKey().equalTo(mapping.shadowKey()));
  }

  private Map<Column, String> carried() {
    Map<Column, String> values = new LinkedHashMap<>();
    mapping
        .projection()
        .carried()
        .forEach((pair, value) -> values.put(pair.to(), from("NEW", value)));
    return values;
  }

  /** Makes an expression over the source's columns read the trigger's row instead. */
  private String from(String row, String expression) {
    return expression.replace(source.quoted() + ".", row + ".");
  }
}
