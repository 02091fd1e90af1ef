package dev.alterflow.activities.mysql.sql;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.TableName;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an ALTER TABLE that can be read from its text. Its effect is found by running it on
 * an empty clone.
 *
 * @param clauses its comma-separated clauses and table options as written, less RENAME TO,
 *     ALGORITHM and LOCK; may be empty
 * @param partitioning the PARTITION BY or REMOVE PARTITIONING that follows them; may be empty
 * @param algorithm its own ALGORITHM in upper case; null for none or DEFAULT
 * @param lock its own LOCK in upper case; null for none or DEFAULT
 * @param renamedColumns new names by old names in lower case, from CHANGE and RENAME COLUMN
 * @param droppedColumns in lower case
 * @param modifiedColumns in lower case, from MODIFY
 * @param command a clause that must stand alone, as its first two words in upper case: "ADD
 *     PARTITION", "EXCHANGE PARTITION", "DISCARD TABLESPACE" and the like
 */
public record Alteration(
    TableName table,
    @Nullable TableName renamedTo,
    String clauses,
    String partitioning,
    @Nullable String algorithm,
    @Nullable String lock,
    Map<String, String> renamedColumns,
    Set<String> droppedColumns,
    Set<String> modifiedColumns,
    boolean setsAutoIncrement,
    @Nullable String command) {
  /** The table's name afterwards. */
  public TableName result() {
    return renamedTo != null ? renamedTo : table;
  }

  /** Returns the whole statement, with these ALGORITHM and LOCK clauses in place of its own. */
  public String with(String algorithmAndLock) {
    return on(table, algorithmAndLock, renamedTo == null ? "" : "RENAME TO " + renamedTo.quoted());
  }

  /**
   * Returns the same change to another table, which keeps its name.
   *
   * @param leading clauses to put first, such as "ALGORITHM=INSTANT"
   */
  public String on(TableName other, String... leading) {
    String first = Stream.of(leading).filter(clause -> !clause.isBlank()).collect(joining(", "));
    String comma = first.isEmpty() || clauses.isBlank() ? "" : ", ";
    String end = partitioning.isEmpty() ? "" : "\n" + partitioning;
    // One concatenation, as the clauses may have megabytes.
    return "ALTER TABLE " + other.quoted() + " " + first + comma + clauses + end;
  }

  public Alteration withClauses(String others) {
    return new Alteration(
        table,
        renamedTo,
        others,
        partitioning,
        algorithm,
        lock,
        renamedColumns,
        droppedColumns,
        modifiedColumns,
        setsAutoIncrement,
        command);
  }
}
