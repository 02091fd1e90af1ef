package dev.alterflow.activities.change.rows;

import com.google.common.base.Strings;
import dev.alterflow.activities.mysql.catalog.Column;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that ALTER gives to the existing rows in an added column. */
final class Defaults {
  private static final Pattern CLOCK =
      Pattern.compile("(?i)(?:current_timestamp|now)(?:\\((\\d?)\\))?");
  private static final DateTimeFormatter LITERAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final int WHOLE_SECONDS = "2000-01-01 00:00:00".length();

  private Defaults() {}

  /**
   * Returns what to insert, or nothing where leaving the column out gives the right value.
   *
   * @param inZone whether the session is in the job's zone, and not in UTC
   */
  static Optional<String> value(Column column, Instant now, Zone zone, boolean inZone) {
    if (column.defaultValue() == null) {
      return Optional.of(column.nullable() ? "NULL" : implicit(column));
    }
    if (!readsClock(column)) {
      return Optional.empty();
    }
    // SET timestamp would do this too, but replicas reckon their lag from it.
    Matcher clock = CLOCK.matcher(column.defaultValue());
    String precision = clock.matches() ? Strings.nullToEmpty(clock.group(1)) : "";
    int digits = precision.isEmpty() ? 0 : Integer.parseInt(precision);
    String utc = literal(now, digits);
    String time = TypeFamily.TIMESTAMP.includes(column) && !inZone ? utc : zone.local(utc);
    return Optional.of(isToday(column) ? "DATE(" + time + ")" : time);
  }

  /** Returns an instant in UTC, cut to so many fractional digits as NOW() cuts it. */
  static String literal(Instant instant, int digits) {
    int length = WHOLE_SECONDS + (digits == 0 ? 0 : digits + 1);
    return "TIMESTAMP'" + LITERAL.format(instant).substring(0, length) + "'";
  }

  /** Whether the default is just the current time or date, which ALTER reads once for all rows. */
  static boolean readsClock(Column column) {
    return isExpression(column) && (CLOCK.matcher(text(column)).matches() || isToday(column));
  }

  /** Whether the default is an expression that MySQL evaluates for each row that we insert. */
  static boolean isComputed(Column column) {
    return isExpression(column) && !readsClock(column);
  }

  static boolean usesColumns(Column column) {
    return isExpression(column) && text(column).contains("`");
  }

  /** Whether the same clause gives the rows other values in another zone. */
  static boolean dependsOnZone(Column column) {
    return TypeFamily.TIMESTAMP.includes(column)
        ? column.defaultValue() != null && !readsClock(column) && !text(column).startsWith("0000")
        : readsClock(column);
  }

  private static boolean isToday(Column column) {
    return column.dataType().equals("date") && text(column).equalsIgnoreCase("curdate()");
  }

  private static boolean isExpression(Column column) {
    return column.extra().contains("DEFAULT_GENERATED");
  }

  private static String text(Column column) {
    return Strings.nullToEmpty(column.defaultValue());
  }

  private static String implicit(Column column) {
    return switch (TypeFamily.of(column)) {
      case INTEGER, DECIMAL, FLOAT, BIT, YEAR, TIME -> "0";
      case DATE, TIMESTAMP -> "'0000-00-00'";
      case LABELS -> column.dataType().equals("enum") ? "1" : "0";
      case STRING, BLOB, OTHER -> "''";
      case JSON -> "'null'";
      // There is no empty geometry, and ALTER fails on the first row too.
      case GEOMETRY -> "NULL";
    };
  }
}
