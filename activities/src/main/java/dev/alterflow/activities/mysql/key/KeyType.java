package dev.alterflow.activities.mysql.key;

import dev.alterflow.activities.mysql.catalog.Column;
import java.util.Optional;

/** The families of column types that can be part of a key. */
public enum KeyType {
  NUMBER,
  YEAR,
  BIT,
  ENUM,
  SET,
  /** DATE and DATETIME. */
  DATE,
  TIMESTAMP,
  TIME,
  TEXT,
  BYTES;

  /** Is empty for FLOAT and DOUBLE, whose values do not survive being printed, and for the like. */
  public static Optional<KeyType> of(Column column) {
    return Optional.ofNullable(
        switch (column.dataType()) {
          case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" -> NUMBER;
          case "year" -> YEAR;
          case "bit" -> BIT;
          case "enum" -> ENUM;
          case "set" -> SET;
          case "date", "datetime" -> DATE;
          case "timestamp" -> TIMESTAMP;
          case "time" -> TIME;
          case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> TEXT;
          case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> BYTES;
          default -> null;
        });
  }
}
