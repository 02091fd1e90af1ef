package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.catalog.Column;
import org.jspecify.annotations.Nullable;

/** Equality that is stricter than MySQL's own, which overlooks case, padding and JSON's types. */
final class SameValue {
  /** From this version on, a collation compares utf8mb4 byte by byte, and copies nothing. */
  private static final int HAS_BYTE_COLLATION = 80017;

  private SameValue() {}

  /** Returns a condition, never NULL, on two values of the column's type. */
  static String condition(Column column, String left, String right, int serverVersion) {
    String form =
        switch (TypeFamily.of(column)) {
          case INTEGER, DECIMAL, BIT, YEAR, DATE, TIMESTAMP, TIME -> "%1$s <=> %2$s";
          // FLOAT(M,D) would compare to D digits only, and ATAN2 is the only way to tell -0 from 0.
          case FLOAT ->
              "%1$s + 0e0 <=> %2$s + 0e0"
                  + " AND IF(%1$s + 0e0 = 0, ATAN2(%1$s, -1) <=> ATAN2(%2$s, -1), TRUE)";
          case STRING, BLOB -> sameBytes(column.characterSet(), serverVersion);
          // An ENUM's invalid value and an empty label both read as '', so compare their numbers.
          case LABELS -> "CAST(%1$s AS UNSIGNED) <=> CAST(%2$s AS UNSIGNED)";
          // The text tells 1 from 1.0, equality a date from a string, and the size a DECIMAL from
          // a DOUBLE.
          case JSON ->
              "%1$s <=> %2$s AND CAST(%1$s AS BINARY) <=> CAST(%2$s AS BINARY)"
                  + " AND JSON_TYPE(%1$s) <=> JSON_TYPE(%2$s)"
                  + " AND (JSON_STORAGE_SIZE(%1$s) <=> JSON_STORAGE_SIZE(%2$s)"
                  + " OR JSON_STORAGE_SIZE(%1$s) - JSON_STORAGE_FREE(%1$s)"
                  + " <=> JSON_STORAGE_SIZE(%2$s) - JSON_STORAGE_FREE(%2$s))";
          case GEOMETRY, OTHER -> "CAST(%1$s AS BINARY) <=> CAST(%2$s AS BINARY)";
        };
    return "(" + form.formatted(left, right) + ")";
  }

  private static String sameBytes(@Nullable String characterSet, int serverVersion) {
    if (characterSet == null) {
      return "%1$s <=> %2$s";
    }
    return characterSet.equals("utf8mb4") && serverVersion >= HAS_BYTE_COLLATION
        ? "%1$s COLLATE utf8mb4_0900_bin <=> %2$s"
        : "CAST(%1$s AS BINARY) <=> CAST(%2$s AS BINARY)";
  }
}
