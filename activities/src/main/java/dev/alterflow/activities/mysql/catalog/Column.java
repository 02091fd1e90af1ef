package dev.alterflow.activities.mysql.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column as information_schema describes it. Lengths, precisions and scales are 0 where the type
 * has none.
 *
 * @param position counts from 0, invisible columns included
 * @param dataType such as "int"
 * @param columnType such as "int unsigned"
 * @param expression that of a generated column, or else empty
 */
public record Column(
    String name,
    int position,
    String dataType,
    String columnType,
    boolean nullable,
    @Nullable String defaultValue,
    String extra,
    String expression,
    @Nullable String characterSet,
    @Nullable String collation,
    long characterLength,
    long byteLength,
    int precision,
    int scale,
    int fractionalDigits) {
  public boolean generated() {
    return !expression.isEmpty();
  }

  public boolean autoIncrement() {
    return extra.contains("auto_increment");
  }

  public boolean unsigned() {
    return precision > 0 && columnType.contains("unsigned");
  }
}
