package dev.alterflow.activities.mysql.key;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.catalog.Column;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an ALTER does to one column of the key. */
record KeyChange(KeyColumn from, KeyColumn to) {
  /** These order the characters that utf8mb3 has just as their namesakes in utf8mb4 do. */
  private static final Pattern SHARED_BY_UTF8 =
      Pattern.compile("^utf8(?:mb3)?_(bin|general_ci|unicode_ci|unicode_520_ci)$");

  /**
   * Text comes back unchanged from a conversion between these. Others, such as cp932, have several
   * codes for one character, so that a key in the new table would not lead back to its row.
   */
  private static final Pattern ROUND_TRIPS =
      Pattern.compile("ascii|latin[1257]|cp125[0167]|greek|hebrew|koi8[ru]|ucs2|utf.*");

  private static final Pattern QUOTED_NAME = Pattern.compile("`((?:[^`]++|``)*+)`");

  /** Whether every value that fits stays the same. Only text may then compare or sort otherwise. */
  boolean keepsValues(Map<String, String> columnNames) {
    Column before = from.column();
    Column after = to.column();
    if (from.type() != to.type()
        || (after.generated() && !after.expression().equals(renamed(before, columnNames)))) {
      return false;
    }
    return switch (from.type()) {
      case NUMBER -> after.scale() >= before.scale();
      case YEAR, BIT -> true;
      case ENUM, SET -> onlyAppendsLabels();
      case DATE, TIMESTAMP, TIME ->
          after.fractionalDigits() >= before.fractionalDigits()
              && (before.dataType().equals("date") || !after.dataType().equals("date"));
      case TEXT -> recollates() ? canRecollate() : keepsText();
      case BYTES ->
          !after.dataType().equals("binary") || after.columnType().equals(before.columnType());
    };
  }

  /** Whether it is text that the two columns compare or sort differently. */
  boolean recollates() {
    return from.type() == KeyType.TEXT && !widest(from.column()).equals(widest(to.column()));
  }

  /** Whether the new column has room for every value of the old. */
  boolean holdsAllValues() {
    Column before = from.column();
    Column after = to.column();
    return switch (from.type()) {
      case NUMBER ->
          limit(after).compareTo(limit(before)) >= 0 && (before.unsigned() || !after.unsigned());
      case BIT -> after.precision() >= before.precision();
      case TEXT, BYTES ->
          after.characterLength() >= before.characterLength()
              && after.byteLength() >= before.byteLength()
              && holdsAllCharacters();
      default -> true;
    };
  }

  private boolean holdsAllCharacters() {
    String before = characterSet(from);
    String after = characterSet(to);
    return before.equals(after) || (before.matches("latin1|utf8(mb3)?") && after.startsWith("utf"));
  }

  /** A prefix sorts otherwise than its whole value in many collations, so it is left out. */
  private boolean canRecollate() {
    String before = characterSet(from);
    String after = characterSet(to);
    return from.prefix() == 0
        && to.prefix() == 0
        && !to.column().generated()
        && (before.equals(after)
            || (ROUND_TRIPS.matcher(before).matches() && ROUND_TRIPS.matcher(after).matches()));
  }

  private static String characterSet(KeyColumn part) {
    return Objects.requireNonNullElse(part.column().characterSet(), "binary");
  }

  private boolean onlyAppendsLabels() {
    List<String> before = KeyColumn.labels(from.column());
    List<String> after = KeyColumn.labels(to.column());
    return after.size() >= before.size() && after.subList(0, before.size()).equals(before);
  }

  private boolean keepsText() {
    String collation = widest(from.column());
    boolean sameRanges = !from.rangesByPrefix() || from.prefix() == to.prefix();
    // CHAR drops trailing spaces, and so does a shorter column, without an error in any SQL mode.
    boolean dropsSpaces =
        !from.column().dataType().equals("char")
            && (to.column().dataType().equals("char")
                || (collation.contains("_0900_") && !holdsAllValues()));
    return sameRanges && !dropsSpaces;
  }

  private static String widest(Column column) {
    return SHARED_BY_UTF8.matcher(KeyColumn.collation(column)).replaceFirst("utf8mb4_$1");
  }

  /** Returns the smallest positive number that is too large for the column. */
  private static BigInteger limit(Column column) {
    int bytes = List.of("tinyint", "smallint", "mediumint", "int").indexOf(column.dataType()) + 1;
    return column.dataType().equals("decimal")
        ? BigInteger.TEN.pow(column.precision() - column.scale())
        : BigInteger.TWO.pow((bytes == 0 ? 8 : bytes) * 8 - (column.unsigned() ? 0 : 1));
  }

  private static String renamed(Column column, Map<String, String> columnNames) {
    return QUOTED_NAME
        .matcher(column.expression())
        .replaceAll(
            match -> {
              String name = match.group(1).replace("``", "`");
              return Matcher.quoteReplacement(
                  Quote.identifier(columnNames.getOrDefault(name, name)));
            });
  }
}
