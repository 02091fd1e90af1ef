package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import java.util.List;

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
    String onDelete) {}
