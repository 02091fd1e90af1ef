package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A foreign key, as part of its child table's definition.
 *
 * @param parentColumns in the order of {@code columns}
 * @param onUpdate as in SQL, such as "CASCADE" or "NO ACTION"; likewise {@code onDelete}
 */
public record ForeignKey(
    String name,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    String onUpdate,
    String onDelete) {

  /** Whether a change to the parent can change or delete the child's rows. */
  public boolean cascades() {
    return Stream.of(onUpdate, onDelete).anyMatch(Set.of("CASCADE", "SET NULL")::contains);
  }
}
