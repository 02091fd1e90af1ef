package dev.alterflow.activities.mysql.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.catalog.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Ranges over a text column of which the index holds only a prefix. Where a character may weigh as
 * two or as none, whole values sort otherwise than their prefixes: 'ssb' follows 'ßa', but its
 * prefix 'ss' precedes it. A plain comparison would then miss rows. So each condition has two
 * terms: an exact one that cannot use the index, and a looser one, true of all the wanted rows,
 * that gives MySQL an index range.
 */
record TextPrefix(String name, Column column, int length) {
  private static final Pattern UNICODE =
      Pattern.compile("(utf8|utf8mb3|utf8mb4|utf16|utf32|ucs2)_(?!.*(bin$|general_|tolower_)).*");
  private static final Pattern OTHER_EXPANDING =
      Pattern.compile("latin1_german2_ci|.*_czech_cs|tis620_thai_ci|gb18030_unicode_520_ci");

  /** In these, each printable ASCII character has one weight, whatever stands beside it. */
  private static final Pattern PLAIN_IN_ASCII =
      Pattern.compile("utf8(mb[34])?_(general|unicode|unicode_520|0900_ai)_ci");

  /** The SQL for an ASCII prefix grows with the square of its length. */
  private static final int MAX_ASCII_PREFIX = 200;

  /** Whether chunks of this column are best cut by {@link #comparePrefixes}. */
  boolean suitsPrefixOrder() {
    return isTextType() && collationMatches(UNICODE);
  }

  /** Compares in the order of the index. It finds a range only in an index on a TEXT column. */
  String comparePrefixes(String operator, String literal) {
    boolean basicPlane = KeyColumn.collation(column).matches("(utf8|utf8mb3|ucs2)_.*");
    String last = Character.toString(basicPlane ? 0xFFFF : Character.MAX_CODE_POINT);
    // This holds for every value, since NUL has no weight, so the OR below filters nothing. But the
    // optimizer cuts its bounds to the prefix, and then it adds almost nothing to the index range.
    String always =
        "%s <= %s OR %s >= %s"
            .formatted(name, Quote.text("\0".repeat(length) + last), name, Quote.text(last));
    String inclusive = operator.endsWith("=") ? operator : operator + "=";
    return "(%s %s %s AND (%s %s %s OR %s))"
        .formatted(left(name), operator, left(literal), name, inclusive, left(literal), always);
  }

  /** Compares whole values. MySQL finds no range for a VARCHAR bound that outgrows the prefix. */
  String compareValues(String operator, String literal) {
    if (!collationMatches(UNICODE)
        && !collationMatches(OTHER_EXPANDING)
        && (isTextType() || !collationMatches(PLAIN_IN_ASCII))) {
      return name + " " + operator + " " + literal;
    }
    List<String> terms =
        new ArrayList<>(List.of("CONCAT(" + name + ") " + operator + " " + literal));
    if (collationMatches(PLAIN_IN_ASCII)) {
      String asciiPrefix = asciiPrefix(literal);
      String bound = collated(literal);
      if (!operator.startsWith("<")) {
        terms.add(from(asciiPrefix, bound));
      }
      if (!operator.startsWith(">")) {
        String above =
            Quote.text(
                asciiPrefix.substring(0, Math.min(asciiPrefix.length(), length - 1)) + "\uFFFF");
        terms.add("(%s <= %s OR %s > %s)".formatted(name, above, bound, above));
      }
    }
    return "(" + String.join(" AND ", terms) + ")";
  }

  /**
   * Looks whole values up by their bytes. Two rows can be equal and yet indexed apart, as 'aß' and
   * 'ass' are; a DELETE that scans would then remove both, and a SELECT by the index copy only one.
   */
  String isAnyOf(List<String> literals) {
    boolean plain =
        isTextType()
            || !KeyColumn.collation(column).matches("(utf|ucs).*")
            || literals.stream().allMatch(this::surelyFits);
    String lookUp =
        plain
            ? name + " IN (" + String.join(", ", literals) + ")"
            : literals.stream()
                .map(literal -> surelyFits(literal) ? name + " = " + literal : around(literal))
                .collect(joining(" OR "));
    String bytes = literals.stream().map(Literals::hex).collect(joining(", "));
    return "(CAST(%s AS BINARY) IN (%s) AND (%s))".formatted(name, bytes, lookUp);
  }

  String left(String expression) {
    return "LEFT(" + expression + ", " + length + ")";
  }

  /** Spans a long value and its prefix with short bounds, or if they cannot, is simply true. */
  private String around(String literal) {
    String value = collated(literal);
    String span =
        " BETWEEN %s AND CONCAT(LEFT(%s, %d), %s)"
            .formatted(left(value), value, length - 1, Quote.text("\uFFFF"));
    return name + span + " OR " + value + " NOT" + span;
  }

  private boolean surelyFits(String literal) {
    return Literals.bytes(literal).length <= length;
  }

  private String collated(String literal) {
    return "CONVERT(%s USING %s) COLLATE %s"
        .formatted(literal, column.characterSet(), column.collation());
  }

  /** A value above an ASCII prefix is indexed above it too, or else under a part of it. */
  private String from(String asciiPrefix, String bound) {
    String parts =
        IntStream.rangeClosed(0, asciiPrefix.length())
            .mapToObj(end -> Quote.text(asciiPrefix.substring(0, end)))
            .collect(joining(", "));
    return "(%s >= %s OR %s IN (%s) OR %s < %s)"
        .formatted(name, Quote.text(asciiPrefix), name, parts, bound, Quote.text(asciiPrefix));
  }

  /** Returns the printable ASCII that a value starts with, as far as the index holds it. */
  private String asciiPrefix(String literal) {
    byte[] value = Literals.bytes(literal);
    int limit = Math.min(value.length, Math.min(length, MAX_ASCII_PREFIX));
    int end = 0;
    while (end < limit && value[end] >= ' ' && value[end] <= '~') {
      end++;
    }
    return new String(value, 0, end, UTF_8);
  }

  private boolean isTextType() {
    return column.dataType().endsWith("text");
  }

  private boolean collationMatches(Pattern collations) {
    return collations.matcher(KeyColumn.collation(column)).matches();
  }
}
