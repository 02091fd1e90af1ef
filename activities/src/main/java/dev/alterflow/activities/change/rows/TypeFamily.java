package dev.alterflow.activities.change.rows;

import dev.alterflow.activities.mysql.catalog.Column;

/** Column types that MySQL converts by the same rules. */
enum TypeFamily {
  INTEGER,
  DECIMAL,
  FLOAT,
  BIT,
  YEAR,
  /** DATE and DATETIME. */
  DATE,
  TIMESTAMP,
  TIME,
  /** CHAR, VARCHAR, BINARY and VARBINARY. */
  STRING,
  /** TEXT and BLOB of every size. */
  BLOB,
  /** ENUM and SET. */
  LABELS,
  JSON,
  GEOMETRY,
  /** VECTOR, and whatever later versions add. */
  OTHER;

  static TypeFamily of(Column column) {
    return switch (column.dataType()) {
      case "tinyint", "smallint", "mediumint", "int", "bigint" -> INTEGER;
      case "decimal" -> DECIMAL;
      case "float", "double" -> FLOAT;
      case "bit" -> BIT;
      case "year" -> YEAR;
      case "date", "datetime" -> DATE;
      case "timestamp" -> TIMESTAMP;
      case "time" -> TIME;
      case "char", "varchar", "binary", "varbinary" -> STRING;
      case "tinytext", "text", "mediumtext", "longtext" -> BLOB;
      case "tinyblob", "blob", "mediumblob", "longblob" -> BLOB;
      case "enum", "set" -> LABELS;
      case "json" -> JSON;
      case "geometry", "point", "linestring", "polygon" -> GEOMETRY;
      case "multipoint", "multilinestring", "multipolygon", "geomcollection" -> GEOMETRY;
      default -> OTHER;
    };
  }

  boolean includes(Column column) {
    return of(column) == this;
  }

  boolean hasDate() {
    return this == DATE || this == TIMESTAMP;
  }

  boolean isWhole() {
    return this == INTEGER || this == BIT || this == YEAR;
  }

  boolean isNumber() {
    return isWhole() || this == DECIMAL || this == FLOAT;
  }
}
