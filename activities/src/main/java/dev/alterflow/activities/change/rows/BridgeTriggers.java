package dev.alterflow.activities.change.rows;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Column;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Writes the three triggers that repeat each of the application's writes on a shadow. Each touches
 * one row by its key, so that the locks on the shadow mirror those on the source and add no
 * deadlocks. Each swallows its errors: a row that does not fit must not fail the application.
 */
public final class BridgeTriggers {
  private final RowMapping mapping;
  private final TableName source;
  private final TableName shadow;

  /** A trigger runs in the time zone of the application's session, unless a hint sets another. */
  private final String zoneHint;

  public BridgeTriggers(RowMapping mapping) {
    this.mapping = mapping;
    source = mapping.sourceKey().table();
    shadow = mapping.shadowKey().table();
    // A hint takes only a plain literal. No zone's name has other characters than these.
    String zone = mapping.projection().zone().replaceAll("[^\\w/+:.-]", "");
    zoneHint = "/*+ SET_VAR(time_zone = '" + zone + "') */";
  }

  /** Creates them, with names that start with the prefix. The session must hold the source. */
  public void create(TargetSession session, String prefix) {
    // Replication filters go by the default database, and a trigger keeps its creator's SQL mode.
    session.execute("USE " + Quote.identifier(source.schema()));
    session.change("SET " + mapping.projection().settings());
    create(session, prefix + "insert", "INSERT", insert());
    create(session, prefix + "update", "UPDATE", update());
    create(session, prefix + "delete", "DELETE", delete());
  }

  private void create(TargetSession session, String name, String event, String body) {
    session.execute(
        "CREATE TRIGGER %s AFTER %s ON %s FOR EACH ROW BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END; %s; END"
            .formatted(
                new TableName(source.schema(), name).quoted(), event, source.quoted(), body));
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
    Map<Column, String> values = carried();
    boolean restoresColumns = mapping.stash().isPresent();
    for (Column column : mapping.added()) {
      // Naming each column also keeps ON UPDATE CURRENT_TIMESTAMP from changing it. A default comes
      // last, as it may be computed from the other columns.
      values.put(
          column,
          restoresColumns
              ? shadow.column(column.name())
              : mapping.projection().filled().getOrDefault(column, "DEFAULT"));
    }
    String assignments =
        values.entrySet().stream()
            .map(value -> Quote.identifier(value.getKey().name()) + " = " + value.getValue())
            .collect(joining(", "));
    String update =
        "UPDATE %s %s SET %s WHERE %s".formatted(zoneHint, shadow.quoted(), assignments, isRow());
    if (!restoresColumns) {
      return update;
    }
    // In a revert a row with a new key is a new row, which has no old values of dropped columns.
    String sameKey =
        mapping.sourceKey().columns().stream()
            .map(column -> "OLD.%1$s = NEW.%1$s".formatted(Quote.identifier(column.name())))
            .collect(joining(" AND "));
    return "IF %s THEN %s; ELSE %s; %s; END IF".formatted(sameKey, update, delete(), insert());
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
