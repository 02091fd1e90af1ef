package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.key.Key;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A logged change to a row of a {@link ParentTable}. It passes through the stream's queue in the
 * form of a key, so that savepoints, XA and the position to resume from cover it too.
 *
 * @param table the table's {@link ParentTable#number}
 * @param values of the table's {@link ParentTable#columns}, before or after the change
 */
public record ParentChange(int table, Kind kind, Key values) {
  /** No SQL literal starts with this. */
  private static final String TAG = "#";

  /** What happened to the columns that children refer to. */
  public enum Kind {
    /** Nothing: the row has another key or another parent. Only the key's values are reliable. */
    UNCHANGED,
    /** They came or went with their row. */
    INSERTED_OR_DELETED,
    /** They were updated from these values, or to them. */
    UPDATED
  }

  /** Returns nothing for the key of a row of the stream's own table. */
  public static Optional<ParentChange> from(Key queued) {
    List<String> literals = queued.literals();
    if (!literals.get(0).equals(TAG)) {
      return Optional.empty();
    }
    return Optional.of(
        new ParentChange(
            Integer.parseInt(literals.get(1)),
            Kind.valueOf(literals.get(2)),
            new Key(literals.subList(3, literals.size()))));
  }

  Key queued() {
    return new Key(
        Stream.concat(
                Stream.of(TAG, Integer.toString(table), kind.name()), values.literals().stream())
            .toList());
  }
}
