package dev.alterflow.activities.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One row of a result, as the bytes that MySQL sent. Columns count from 0. */
public final class Row {
  private final List<String> labels;
  private final List<byte @Nullable []> values;

  Row(List<String> labels, List<byte @Nullable []> values) {
    this.labels = labels;
    this.values = values;
  }

  static List<Row> readAll(java.sql.Statement statement) throws SQLException {
    try (ResultSet result = statement.getResultSet()) {
      ResultSetMetaData columns = result.getMetaData();
      List<String> labels = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        labels.add(columns.getColumnLabel(i).toLowerCase(Locale.ROOT));
      }
      List<Row> rows = new ArrayList<>();
      while (result.next()) {
        List<byte @Nullable []> values = new ArrayList<>(labels.size());
        for (int i = 1; i <= labels.size(); i++) {
          values.add(result.getBytes(i));
        }
        rows.add(new Row(labels, values));
      }
      return rows;
    }
  }

  public int size() {
    return values.size();
  }

  public byte @Nullable [] bytes(int column) {
    return values.get(column);
  }

  public @Nullable String textOrNull(int column) {
    byte[] value = values.get(column);
    return value == null ? null : new String(value, UTF_8);
  }

  /** Returns the value of the column with that label in any case, or null if there is none. */
  public @Nullable String textOrNull(String label) {
    int column = labels.indexOf(label.toLowerCase(Locale.ROOT));
    return column < 0 ? null : textOrNull(column);
  }

  public String text(int column) {
    return requireNonNull(textOrNull(column), labels.get(column));
  }

  public String text(String label) {
    return requireNonNull(textOrNull(label), label);
  }

  /** Returns the value as a number, and 0 for NULL. */
  public long number(int column) {
    return Long.parseLong(requireNonNullElse(textOrNull(column), "0"));
  }

  public long number(String label) {
    return Long.parseLong(requireNonNullElse(textOrNull(label), "0"));
  }

  /** Returns the table whose schema is in that column, and whose name is in the next. */
  public TableName tableName(int column) {
    return new TableName(text(column), text(column + 1));
  }
}
