package dev.alterflow.activities.mysql.key;

import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.mysql.catalog.Column;
import java.util.List;

/**
 * A text key column whose character set or collation differs between the two tables of a copy. One
 * table may hold 'a' and 'A' equal and the other not, so neither collation can say which rows
 * belong together. Only the same characters can. Each look-up therefore has two terms: one in the
 * column's own collation, which uses the index, and one on the bytes, which is exact.
 *
 * @param live this column in the table that the application writes. The binary log gives keys in
 *     its character set, so the keys of both tables are spelled in that.
 */
record RecollatedText(String name, Column column, Column live) {

  /** Returns the bytes that an expression of this column's type has in the live table. */
  String bytes(String expression) {
    return "CAST(CONVERT(%s USING %s) AS BINARY)".formatted(expression, live.characterSet());
  }

  /**
   * Returns a key's literal as the index of this column needs it. It starts from plain bytes: MySQL
   * takes CONVERT('a' ...) and CONVERT('A' ...) for the same constant, and "k = one OR k = other"
   * would then find only one of the two rows.
   */
  String constant(String literal) {
    return collated("CONVERT(%s USING %s)".formatted(Literals.hex(literal), live.characterSet()));
  }

  private String collated(String value) {
    return "CONVERT(%s USING %s) COLLATE %s"
        .formatted(value, column.characterSet(), column.collation());
  }

  String isAnyOf(List<String> literals) {
    return "(%s IN (%s) AND %s IN (%s))"
        .formatted(
            name,
            literals.stream().map(this::constant).collect(joining(", ")),
            bytes(name),
            literals.stream().map(Literals::hex).collect(joining(", ")));
  }

  /** Returns a condition that looks up the value of this column in the other table. */
  String equalTo(String other) {
    return "(%s = %s AND %s = %s)".formatted(name, collated(other), bytes(name), bytes(other));
  }
}
