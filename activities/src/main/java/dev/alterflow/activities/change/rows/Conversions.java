package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.catalog.Column;
import java.util.Objects;
import java.util.Optional;

/**
 * Makes INSERT ... SELECT convert a value as MySQL's copying ALTER does. The two take different
 * paths through the server: ALTER reads a value in the form that the new type prefers, and INSERT
 * in the form of the old type.
 */
final class Conversions {
  /** Raises error 1242 when it is evaluated, whatever the SQL mode. */
  private static final String FAILURE = "(SELECT 1 UNION ALL SELECT 2)";

  private Conversions() {}

  /** Returns why no expression gives ALTER's result, if none does. */
  static Optional<String> obstacle(ColumnPair pair, SqlMode mode) {
    TypeFamily from = TypeFamily.of(pair.from());
    TypeFamily to = TypeFamily.of(pair.to());
    if (from == TypeFamily.TIME && (to.hasDate() || to == TypeFamily.YEAR)) {
      return Optional.of("the result depends on the day on which a row is copied");
    }
    if (becomesAutoIncrement(pair) && !pair.is(TypeFamily.INTEGER, TypeFamily.INTEGER)) {
      return Optional.of("only an integer column can become AUTO_INCREMENT in a copy");
    }
    boolean alterOnly =
        switch (from) {
          case STRING, JSON, GEOMETRY -> to == TypeFamily.BIT;
          case BLOB -> to == TypeFamily.BIT || (to == TypeFamily.DECIMAL && mode.strict());
          case BIT -> replacesNullWithNow(pair);
          case OTHER -> !pair.sameType();
          default -> false;
        };
    return alterOnly || (to == TypeFamily.OTHER && !pair.sameType())
        ? Optional.of("only ALTER TABLE itself converts these types in that way")
        : Optional.empty();
  }

  /** Returns what to select so that the new column gets ALTER's value, or ALTER's error. */
  static String expression(ColumnPair pair, String value, SqlMode mode) {
    if (becomesAutoIncrement(pair)) {
      // ALTER numbers these rows in table order, which a copy under writes cannot repeat.
      String renumbered =
          mode.has(SqlMode.KEEPS_ZERO_ID) ? value + " IS NULL" : "COALESCE(" + value + ", 0) = 0";
      return "IF(%s, %s, %s)".formatted(renumbered, FAILURE, value);
    }
    TypeFamily from = TypeFamily.of(pair.from());
    TypeFamily to = TypeFamily.of(pair.to());
    String asText = "CONCAT(" + value + ")";
    String asInteger = "CAST(" + value + " AS SIGNED)";
    if (pair.sameType()) {
      boolean unchecked = from == TypeFamily.DATE && mode.strict() && !mode.checksCopiedDates();
      return unchecked ? asText : value;
    }
    return switch (from) {
      case INTEGER, YEAR -> to.isNumber() ? value : asText;
      case DECIMAL, FLOAT -> {
        if (to.isWhole()) {
          yield asInteger;
        }
        // Between FLOATs of one size INSERT would copy the bytes, and not round them.
        yield to == TypeFamily.FLOAT ? value + " * 1e0" : to.isNumber() ? value : asText;
      }
      case DATE -> to.isWhole() && pair.from().dataType().equals("date") ? asInteger : value;
      case STRING -> to == TypeFamily.BLOB ? asText : value;
      case JSON -> to == TypeFamily.DECIMAL ? value : asText;
      case BIT, TIMESTAMP, TIME, BLOB, LABELS, GEOMETRY, OTHER -> value;
    };
  }

  /**
   * Whether each value either arrives as it is or is refused, so the two can be compared as such.
   */
  static boolean keepsValues(ColumnPair pair, SqlMode mode) {
    Column from = pair.from();
    Column to = pair.to();
    if (replacesNullWithNow(pair)) {
      return false;
    }
    if (!mode.strict()) {
      boolean zeroesDates = TypeFamily.DATE.includes(to) && mode.checksCopiedDates();
      return pair.sameType() && (to.nullable() || !from.nullable()) && !zeroesDates;
    }
    if (pair.sameType()) {
      return true;
    }
    if (isUnpadded(from) && isUnpadded(to)) {
      // Even a strict mode cuts trailing spaces off a value that is too long.
      return Objects.equals(from.characterSet(), to.characterSet())
          && to.byteLength() >= from.byteLength()
          && to.characterLength() >= from.characterLength();
    }
    return switch (TypeFamily.of(from)) {
      case INTEGER -> TypeFamily.INTEGER.includes(to);
      case DECIMAL -> TypeFamily.DECIMAL.includes(to) && to.scale() >= from.scale();
      case DATE, TIMESTAMP, TIME ->
          from.dataType().equals(to.dataType()) && to.fractionalDigits() >= from.fractionalDigits();
      default -> false;
    };
  }

  /** Whether ALTER puts the current time in place of NULL, which it does in every SQL mode. */
  static boolean replacesNullWithNow(ColumnPair pair) {
    return pair.from().nullable()
        && !pair.to().nullable()
        && TypeFamily.TIMESTAMP.includes(pair.to());
  }

  /** Whether the new column may store less of a text than the old one has. */
  static boolean mayCut(ColumnPair pair) {
    return pair.to().characterLength() < pair.from().characterLength() || becomesChar(pair);
  }

  static String failingIfCut(ColumnPair pair, String value) {
    if (!mayCut(pair)) {
      return value;
    }
    String room = Long.toString(pair.to().characterLength());
    String kept =
        becomesChar(pair) ? "LEAST(%s, CHAR_LENGTH(RTRIM(%s)))".formatted(room, value) : room;
    // As a result beside text, the failure would be converted to its character set, and so be
    // raised at once.
    return "IF(IF(CHAR_LENGTH(%1$s) > %2$s, %3$s, FALSE), NULL, %1$s)"
        .formatted(value, kept, FAILURE);
  }

  private static boolean becomesChar(ColumnPair pair) {
    return pair.to().dataType().equals("char") && !pair.from().dataType().equals("char");
  }

  static boolean becomesAutoIncrement(ColumnPair pair) {
    return pair.to().autoIncrement() && !pair.from().autoIncrement();
  }

  private static boolean isUnpadded(Column column) {
    return column.dataType().startsWith("var") || TypeFamily.BLOB.includes(column);
  }
}
