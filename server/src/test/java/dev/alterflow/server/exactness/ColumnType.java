package dev.alterflow.server.exactness;

import com.google.common.base.Splitter;
import java.util.List;

/**
 * A type and a few awkward values of it, as SQL.
 *
 * @param family types of one family mostly convert to each other
 * @param wider a type that holds the same values and gives them back unchanged
 */
record ColumnType(Family family, String sql, String wider, List<String> values) {
  enum Family {
    NUMBER,
    TEXT,
    TIME,
    DOCUMENT
  }

  static final List<ColumnType> ALL =
      List.of(
          number("TINYINT", "SMALLINT", "-128 | 127 | 0 | 1"),
          number("TINYINT UNSIGNED", "INT", "0 | 1 | 2 | 99"),
          number("SMALLINT UNSIGNED", "INT UNSIGNED", "0 | 65535 | 32768 | 7"),
          number("MEDIUMINT", "BIGINT", "-8388608 | 8388607 | -1 | 0"),
          number("INT", "BIGINT", "-2147483648 | 2147483647 | 16777217 | 0"),
          number("BIGINT", "DECIMAL(20,0)", "-9223372036854775808 | 9007199254740993 | 3"),
          number("BIGINT UNSIGNED", "DECIMAL(30,2)", "18446744073709551615 | 0 | 1 << 63"),
          number("DECIMAL(6,3)", "DECIMAL(12,5)", "0.5 | 2.5 | 99.995 | 0.001 | 0"),
          number("DECIMAL(50,20)", "DECIMAL(65,30)", "-1e-20 | 12345678901234567890.5 | -1.5"),
          number("FLOAT", "DOUBLE", "0.1 | 1.0000001 | 2.5 | 99.5 | 1e-30"),
          number("DOUBLE", "DOUBLE", "0.1 | 0.30000000000000004 | 0.5 | 1.5 | 100"),
          number("DOUBLE PRECISION", "DOUBLE", "1.7976931348623157e308 | 5e-324 | -0e0 | 1e15"),
          number("BIT(5)", "BIT(17)", "0 | 1 | 31 | 16"),
          number("BIT(64)", "BIT(64)", "0 | ~0 | 1 << 63 | 65"),
          number("YEAR", "YEAR", "0 | 1901 | 2155 | 2024"),
          text("CHAR(8)", "CHAR(70)", "'' | 'a' | 'A' | ' a' | 'é𝄞'"),
          text("VARCHAR(12)", "VARCHAR(300)", "'' | 'a ' | 'a' | 'NULL' | 'a\\0b' | 'o''\\\\'"),
          text("VARCHAR(20)", "TEXT", "'1' | '42' | '007' | ' 5' | '2'"),
          text("VARCHAR(30)", "VARCHAR(64)", "'2024-02-29 23:59:59.5' | '1999-12-31'"),
          text("VARCHAR(10) CHARSET latin1", "VARCHAR(10)", "'ÿ' | '€' | 'Straße' | ''"),
          text("VARCHAR(10) CHARSET utf8mb3", "VARCHAR(10)", "'数量' | 'ß' | 'ss' | 'b'"),
          text("CHAR(6) CHARSET utf16", "CHAR(9) CHARSET utf32", "'𝄞' | 'a' | 'b' | ''"),
          text("TINYTEXT", "MEDIUMTEXT", "REPEAT('x', 255) | 'a' | '' | '[1, 2]'"),
          text("TEXT", "LONGTEXT", "REPEAT('é', 5000) | 'a' | 'a  ' | '\\n'"),
          text("BINARY(4)", "VARBINARY(9)", "x'00000000' | x'FF000000' | x'61000001' | 'a   '"),
          text("VARBINARY(16)", "BLOB", "'' | x'00' | x'0000' | x'C328' | x'5C27'"),
          text("BLOB", "LONGBLOB", "REPEAT(x'FF00', 5000) | '' | x'20' | 'a'"),
          text("ENUM('b','a','2')", "ENUM('z','2','a','b')", "'a' | 'b' | 3"),
          text("SET('a','b','c')", "SET('a','b','c','d','e','f','g','h','i')", "'' | 'a' | 7"),
          time("DATE", "DATETIME(3)", "'1000-01-01' | '9999-12-31' | '2024-02-29'"),
          time("DATETIME", "DATETIME(6)", "'2023-10-29 02:30:00' | '2024-03-31 02:30:00'"),
          time("DATETIME(6)", "DATETIME(6)", "'2024-12-31 23:59:59.999999' | '2001-1-1 0:0:0.5'"),
          time("TIMESTAMP", "TIMESTAMP(2)", "'2023-10-29 00:30:00' | '2023-10-29 01:30:00'"),
          time("TIMESTAMP(6)", "TIMESTAMP(6)", "'1970-1-1 0:0:1' | '2023-10-29 01:00:00.000001'"),
          time("TIME(1)", "TIME(6)", "'-838:59:59' | '838:59:59' | '-00:00:00.5' | '12:00:00'"),
          document(
              "JSON", "'null' | '{\"b\": 1, \"a\": [1.0]}' | '\"é\"' | JSON_ARRAY(x'00', 1.50)"),
          document("GEOMETRY", "POINT(0.1, -1) | LINESTRING(POINT(0, 0), POINT(1, 1e-9))"),
          document("POINT", "POINT(0, 0) | POINT(1e300, 2)"));

  private static ColumnType number(String sql, String wider, String values) {
    return of(Family.NUMBER, sql, wider, values);
  }

  private static ColumnType text(String sql, String wider, String values) {
    return of(Family.TEXT, sql, wider, values);
  }

  private static ColumnType time(String sql, String wider, String values) {
    return of(Family.TIME, sql, wider, values);
  }

  private static ColumnType document(String sql, String values) {
    return of(Family.DOCUMENT, sql, sql, values);
  }

  private static ColumnType of(Family family, String sql, String wider, String values) {
    return new ColumnType(family, sql, wider, Splitter.on(" | ").splitToList(values));
  }

  /** The wider type, to which only this type's values are written. */
  ColumnType widened() {
    return new ColumnType(family, wider, wider, values);
  }

  boolean isIndexable() {
    return family != Family.DOCUMENT && !sql.endsWith("TEXT") && !sql.endsWith("BLOB");
  }

  /** Whether a conversion to or from this type depends on the session's time zone. */
  boolean isInstant() {
    return sql.startsWith("TIMESTAMP");
  }
}
