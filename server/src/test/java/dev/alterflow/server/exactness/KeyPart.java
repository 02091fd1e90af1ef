package dev.alterflow.server.exactness;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of the clustered key.
 *
 * @param wider a type with the same order and equality
 * @param template SQL for the value in row number {@code #}
 */
record KeyPart(String name, String type, String wider, String template, String indexSuffix) {
  /** Each gives every row number up to 60,000 a value of its own. */
  private static final List<KeyPart> DISTINCT =
      List.of(
          last("INT", "BIGINT", "# * 7 - 700"),
          last("INT", "BIGINT", "# - 1"),
          last("SMALLINT UNSIGNED", "INT UNSIGNED", "65535 - #"),
          last("MEDIUMINT", "INT", "# * 100 - 8388608"),
          last("BIGINT UNSIGNED", "BIGINT UNSIGNED", "18446744073709551615 - # * 100000000000000"),
          last(
              "DECIMAL(30,10)",
              "DECIMAL(40,10)",
              "(# - 200) * 0.0000000001 + # % 2 * 10000000000000000000"),
          last("VARCHAR(20)", "VARCHAR(100)", "CONCAT(ELT(1 + # % 4, 'a', 'B', 'é', '𝄞'), #)"),
          last("VARCHAR(20) COLLATE utf8mb4_bin", null, "CONCAT(# DIV 2, IF(# % 2, 'a', 'A'))"),
          last("VARCHAR(20)", "VARCHAR(40)", "CONCAT(# DIV 3, REPEAT(' ', # % 3))"),
          last("CHAR(12) CHARSET latin1", null, "CONCAT(_latin1 x'E4FF80', #)"),
          last("CHAR(8) CHARSET utf16", null, "CONCAT('''', #, '\\\\')"),
          last("BINARY(8)", null, "UNHEX(RPAD(LPAD(HEX(#), 4, '0'), 16, '0'))"),
          last("VARBINARY(9)", "VARBINARY(300)", "CONCAT(# DIV 2, REPEAT(x'00', # % 2))"),
          last("DATE", null, "DATE'1960-01-01' + INTERVAL # DAY"),
          last("DATETIME(6)", null, "TIMESTAMP'2024-01-01 00:00:00' + INTERVAL # MICROSECOND"),
          last("TIMESTAMP", null, "TIMESTAMP'2023-10-29 00:00:00' + INTERVAL # * 9 SECOND"),
          last("TIME(3)", null, "SEC_TO_TIME((# - 300) * 0.125)"),
          last("BIT(24)", null, "# * 251"),
          last("SET('a','b','c','d','e','f','g','h','i','j','k','l','m','n','o','p')", null, "#"),
          new KeyPart(
              "id", "VARCHAR(40)", "VARCHAR(40)", "CONCAT(LPAD(#, 6, 'x'), 'tail')", "(6)"));

  /** Each has few values, and goes before a distinct part. */
  private static final List<KeyPart> SHARED =
      List.of(
          first("ENUM('z','a','m')", "ELT(1 + # % 3, 'z', 'a', 'm')"),
          first("TINYINT", "# % 5 - 2"),
          first("YEAR", "1999 + # % 3"),
          first("BIT(3)", "# % 8"),
          first("CHAR(2) CHARSET ascii", "ELT(1 + # % 3, '', 'b', 'C')"));

  private static KeyPart last(String type, @Nullable String wider, String template) {
    return new KeyPart("id", type, requireNonNullElse(wider, type), template, "");
  }

  private static KeyPart first(String type, String template) {
    return new KeyPart("shard", type, type, template, "");
  }

  /** Draws a key of one or two parts, each ascending or descending. */
  static List<KeyPart> draw(Dice dice) {
    List<KeyPart> parts = new ArrayList<>();
    if (dice.percent(35)) {
      parts.add(dice.pick(SHARED));
    }
    parts.add(dice.pick(DISTINCT));
    return parts.stream().map(part -> dice.percent(20) ? part.descending() : part).toList();
  }

  private KeyPart descending() {
    return new KeyPart(name, type, wider, template, indexSuffix + " DESC");
  }

  String value(int row) {
    return "(" + template.replace("#", Integer.toString(row)) + ")";
  }

  String inIndex() {
    return name + indexSuffix;
  }
}
