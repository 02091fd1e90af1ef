package dev.alterflow.activities.jobs.store;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jooq.Field;
import org.jooq.InsertSetMoreStep;
import org.jooq.Record;
import org.jooq.Table;

/** Helps to write rows in few and short statements. */
final class Rows {
  private static final int MOST_ROWS = 500;

  /** Well under the smallest max_allowed_packet in use, even once the text is escaped. */
  private static final int MOST_CHARACTERS = 1 << 20;

  private Rows() {}

  static <R extends Record> void insert(MetadataSession session, Table<R> table, List<R> rows) {
    int next = 0;
    while (next < rows.size()) {
      int first = next;
      long characters = characters(rows.get(next));
      InsertSetMoreStep<R> insert = session.sql().insertInto(table).set(rows.get(next++));
      while (next < rows.size() && next - first < MOST_ROWS && characters < MOST_CHARACTERS) {
        characters += characters(rows.get(next));
        insert = insert.newRecord().set(rows.get(next++));
      }
      insert.execute();
    }
  }

  /** Returns the fields whose values differ from those that were read or last saved. */
  static Map<Field<?>, Object> changes(Record row) {
    Map<Field<?>, Object> changes = new LinkedHashMap<>();
    for (Field<?> field : row.fields()) {
      if (!Objects.equals(row.get(field), row.original(field))) {
        changes.put(field, row.get(field));
      }
    }
    return changes;
  }

  private static long characters(Record row) {
    return row.intoStream()
        .mapToLong(value -> value instanceof String text ? text.length() : 0)
        .sum();
  }
}
