package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.activities.mysql.sql.Statement;
import java.util.List;
import java.util.Set;

/**
 * What later jobs did to a table, in the part of the log that a revert reads. If such a job was
 * itself reverted, the application wrote to another table for a while, under another definition.
 *
 * @param swaps in the order in which they happened; the last one put the first table back
 * @param marks text that only the statements of those jobs contain; they are no outside changes
 */
public record LaterSwaps(List<Swap> swaps, Set<String> marks) {
  public static final LaterSwaps NONE = new LaterSwaps(List.of(), Set.of());

  /**
   * One RENAME TABLE, after which the rows are in {@code table}.
   *
   * @param rename one of its pairs, by which it is found in the log
   */
  public record Swap(Statement.Rename rename, TableDefinition table, RowKey key) {
    boolean isMadeBy(String sql) {
      // A kept table may come back straight from its job's own schema. Its name alone is unique.
      TableName from = rename.from();
      boolean kept = from.name().startsWith(Target.WORKING_PREFIX);
      return sql.contains(
          (kept ? Quote.identifier(from.name()) : from.quoted()) + " TO " + rename.to().quoted());
    }
  }
}
