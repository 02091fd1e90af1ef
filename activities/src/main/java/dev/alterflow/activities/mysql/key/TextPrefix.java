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
 * prefix 'ss' precedes it. A plain comparison would then miss rows. So a term that cannot use the
 * index decides, and another, true of all the wanted rows, leads MySQL into the index.
 */
record TextPrefix(String name, Column column, int length) {
  private static final Pattern UNICODE =
      Pattern.compile("(utf8|utf8mb3|utf8mb4|utf16|utf32|ucs2)_(?!.*(bin$|general_|tolower_)).*");
  private static final Pattern OTHER_EXPANDING =
      Pattern.compile("latin1_german2_ci|.*_czech_cs|tis620_thai_ci|gb18030_unicode_520_ci");

  /** In these, each printable ASCII character has one weight, whatever stands beside it. */
  private static final Pattern PLAIN_IN_ASCII =
      Pattern.compile("utf8(mb[34])?_(general|unicode|unicode_520|0900_ai)_ci");

  /** The SQL for a head grows with the square of its length. */
  private static final int LONGEST_HEAD = 200;

  /** Whether chunks of this column are best cut by {@link #comparePrefixes}. */
  boolean suitsPrefixOrder() {
    return isLong() && collates(UNICODE);
  }

  /** Compares in the order of the index. It finds a range only in an index on a TEXT column. */
  String comparePrefixes(String operator, String literal) {
    boolean basicPlane = KeyColumn.collation(column).matches("(utf8|utf8mb3|ucs2)_.*");
    String last = Character.toString(basicPlane ? 0xFFFF : Character.MAX_CODE_POINT);
    // True of every value, as NUL weighs nothing; but cut to the prefix it spans next to none.
    String always =
        "%s <= %s OR %s >= %s"
            .formatted(name, Quote.text("\0".repeat(length) + last), name, Quote.text(last));
    String inclusive = operator.endsWith("=") ? operator : operator + "=";
    return "(%s %s %s AND (%s %s %s OR %s))"
        .formatted(left(name), operator, left(literal), name, inclusive, left(literal), always);
  }

  /** Compares whole values. MySQL finds no range for a VARCHAR bound that outgrows the prefix. */
  String compareValues(String operator, String literal) {
    if (!collates(UNICODE)
        && !collates(OTHER_EXPANDING)
        && (isLong() || !collates(PLAIN_IN_ASCII))) {
      return name + " " + operator + " " + literal;
    }
    List<String> terms =
        new ArrayList<>(List.of("CONCAT(" + name + ") " + operator + " " + literal));
    if (collates(PLAIN_IN_ASCII)) {
      String head = head(literal);
      String bound = collated(literal);
      if (!operator.startsWith("<")) {
        terms.add(from(head, bound));
      }
      if (!operator.startsWith(">")) {
        String above =
            Quote.text(head.substring(0, Math.min(head.length(), length - 1)) + "\uFFFF");
        terms.add("(%s <= %s OR %s > %s)".formatted(name, above, bound, above));
      }
    }
    return "(" + String.join(" AND ", terms) + ")";
  }

  /**
   * Looks whole values up by their bytes. Two rows can be equal and yet filed apart, as 'aß' and
   * 'ass' are; a DELETE that scans would then remove both, and a SELECT by the index copy only one.
   */
  String isAnyOf(List<String> literals) {
    boolean plain =
        isLong()
            || !KeyColumn.collation(column).matches("(utf|ucs).*")
            || literals.stream().allMatch(this::surelyFits);
    String lookUp =
        plain
            ? name + " IN (" + String.join(", ", literals) + ")"
            : literals.stream()
                .map(literal -> surelyFits(literal) ? name + " = " + literal : around(literal))
                .collect(joining(" OR "));
    String bytes =
        literals.stream()
            .map(literal -> literal.substring(literal.indexOf(' ') + 1))
            .collect(joining(", "));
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

  /** A value above the head is filed above it too, or else under a part of the head. */
  private String from(String head, String bound) {
    String parts =
        IntStream.rangeClosed(0, head.length())
            .mapToObj(end -> Quote.text(head.substring(0, end)))
            .collect(joining(", "));
    return "(%s >= %s OR %s IN (%s) OR %s < %s)"
        .formatted(name, Quote.text(head), name, parts, bound, Quote.text(head));
  }

  /** Returns the printable ASCII that a value starts with, as far as the index holds it. */
  private String head(String literal) {
    byte[] value = Literals.bytes(literal);
    int most = Math.min(value.length, Math.min(length, LONGEST_HEAD));
    int end = 0;
    while (end < most && value[end] >= ' ' && value[end] <= '~') {
      end++;
    }
    return new String(value, 0, end, UTF_8);
  }

  private boolean isLong() {
    return column.dataType().endsWith("text");
  }

  private boolean collates(Pattern collations) {
    return collations.matcher(KeyColumn.collation(column)).matches();
  }
}
