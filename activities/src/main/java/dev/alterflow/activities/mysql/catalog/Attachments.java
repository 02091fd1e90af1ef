package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;

/**
 * What RENAME TABLE would take away with a table, and so has to be moved to the table that replaces
 * it. Plans store it as JSON, so that a swap that was cut short can be finished or undone.
 *
 * @param children the foreign keys of other tables that refer to the table
 */
public record Attachments(List<ForeignKeyLink> children, List<TriggerDefinition> triggers) {
  public static final Attachments NONE = new Attachments(List.of(), List.of());

  public static Attachments read(TargetSession session, TableName table) {
    return new Attachments(
        Constraints.children(session, table), TriggerDefinition.readAll(session, table));
  }

  /** Whether the table has neither children nor triggers. */
  public boolean none() {
    return children.isEmpty() && triggers.isEmpty();
  }

  public List<TableName> childTables() {
    return children.stream().map(ForeignKeyLink::child).distinct().toList();
  }
}
