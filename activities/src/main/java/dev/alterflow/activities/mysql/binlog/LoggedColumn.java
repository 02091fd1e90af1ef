package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.catalog.Column;
import java.io.IOException;

/**
 * How the log stores the values of one column.
 *
 * @param size the bytes of a value, or of its length if that varies
 * @param type the column's type with all that a table map tells of it, such as "varchar 40"
 */
record LoggedColumn(String type, int size, boolean varies) {
  private static final int[] BYTES_OF_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

  /** Reads a column's part of a table map's metadata. The numbers are MySQL's field types. */
  static LoggedColumn read(int code, EventBody metadata) throws IOException {
    return switch (code) {
      case 1 -> fixed("tinyint", 1);
      case 2 -> fixed("smallint", 2);
      case 3 -> fixed("int", 4);
      case 4 -> fixed("float", metadata.oneByte());
      case 5 -> fixed("double", metadata.oneByte());
      case 8 -> fixed("bigint", 8);
      case 9 -> fixed("mediumint", 3);
      case 10, 14 -> fixed("date", 3);
      case 13 -> fixed("year", 1);
      case 15 -> string("varchar", (int) metadata.littleEndian(2));
      case 16 -> bit(metadata.oneByte() + 8 * metadata.oneByte());
      case 17 -> temporal("timestamp", 4, metadata.oneByte());
      case 18 -> temporal("datetime", 5, metadata.oneByte());
      case 19 -> temporal("time", 3, metadata.oneByte());
      case 20 -> array(metadata);
      case 242 -> new LoggedColumn("vector", metadata.oneByte(), true);
      case 245 -> new LoggedColumn("json", metadata.oneByte(), true);
      case 246 -> decimal(metadata.oneByte(), metadata.oneByte());
      case 252 -> blob(metadata.oneByte());
      case 254 -> charOrLabels(metadata.oneByte(), metadata.oneByte());
      case 255 -> new LoggedColumn("geometry", metadata.oneByte(), true);
      default -> throw new UndecodableEvent("a column has the unknown type " + code);
    };
  }

  /** Returns the {@link #type} that the log must show for a column. */
  static String typeOf(Column column) {
    String type = column.dataType();
    return switch (type) {
      case "char", "binary" -> "char " + column.byteLength();
      case "varchar", "varbinary" -> "varchar " + column.byteLength();
      case "bit" -> "bit " + column.precision();
      case "decimal" -> "decimal " + column.precision() + "," + column.scale();
      case "timestamp", "datetime", "time" -> type + " " + column.fractionalDigits();
      case "tinytext", "tinyblob" -> "blob 1";
      case "text", "blob" -> "blob 2";
      case "mediumtext", "mediumblob" -> "blob 3";
      case "longtext", "longblob" -> "blob 4";
      default -> type.matches("geom.*|(multi)?(point|linestring|polygon)") ? "geometry" : type;
    };
  }

  /** Decimal digits are stored nine to four bytes. */
  static int bytesOfDigits(int digits) {
    return digits / 9 * 4 + BYTES_OF_DIGITS[digits % 9];
  }

  /** Returns the length of the next value, and reads it if it is stored. */
  long length(EventBody row) throws IOException {
    return varies ? row.littleEndian(size) : size;
  }

  private static LoggedColumn fixed(String type, int size) {
    return new LoggedColumn(type, size, false);
  }

  private static LoggedColumn string(String type, int maxBytes) {
    return new LoggedColumn(type + " " + maxBytes, maxBytes > 255 ? 2 : 1, true);
  }

  private static LoggedColumn blob(int lengthBytes) {
    return new LoggedColumn("blob " + lengthBytes, lengthBytes, true);
  }

  private static LoggedColumn bit(int bits) {
    return fixed("bit " + bits, (bits + 7) / 8);
  }

  private static LoggedColumn temporal(String type, int size, int digits) {
    return fixed(type + " " + digits, size + (digits + 1) / 2);
  }

  private static LoggedColumn decimal(int precision, int scale) {
    return fixed(
        "decimal " + precision + "," + scale,
        bytesOfDigits(precision - scale) + bytesOfDigits(scale));
  }

  /** A CHAR of over 255 bytes keeps the top of its length, inverted, in two bits of its type. */
  private static LoggedColumn charOrLabels(int realType, int length) {
    return switch (realType) {
      case 247 -> fixed("enum", length);
      case 248 -> fixed("set", length);
      default -> string("char", (~realType & 0x30) << 4 | length);
    };
  }

  /** The hidden column of a multi-valued index, which is stored as JSON is. */
  private static LoggedColumn array(EventBody metadata) throws IOException {
    metadata.skipExactly(
        switch (metadata.oneByte()) {
          case 15 -> 3;
          case 246 -> 2;
          case 17, 18, 19 -> 1;
          default -> 0;
        });
    return new LoggedColumn("array", 4, true);
  }
}
