package dev.alterflow.activities.mysql.binlog;

import com.google.common.base.Strings;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.key.KeyType;
import dev.alterflow.activities.mysql.key.Literals;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Turns the value of a key column, as a row event stores it, into its literal. */
final class KeyValues {
  private static final int[] MICROSECONDS_PER_UNIT = {0, 10_000, 100, 1};

  private KeyValues() {}

  static String read(Column column, KeyType type, long length, EventBody row) throws IOException {
    int size = Math.toIntExact(length);
    return switch (type) {
      case NUMBER ->
          column.dataType().equals("decimal")
              ? decimal(column, row.bytes(size))
              : integer(row.littleEndian(size), size, column.unsigned());
      case YEAR -> year(row.oneByte());
      case BIT -> Long.toUnsignedString(row.bigEndian(size));
      case ENUM, SET -> Long.toUnsignedString(row.littleEndian(size));
      case DATE ->
          Literals.date(
              column.dataType().equals("date")
                  ? date(row.littleEndian(size))
                  : dateTime(row.bigEndian(5)) + fraction(row.bigEndian(size - 5), size - 5));
      case TIMESTAMP ->
          Literals.date(timestamp(row.bigEndian(4)) + fraction(row.bigEndian(size - 4), size - 4));
      case TIME -> Literals.time(time(row.bigEndian(size), size - 3));
      case TEXT, BYTES -> Literals.string(column, row.bytes(size));
    };
  }

  private static String integer(long value, int size, boolean unsigned) {
    int unused = 64 - 8 * size;
    return unsigned ? Long.toUnsignedString(value) : Long.toString(value << unused >> unused);
  }

  private static String year(int value) {
    return Integer.toString(value == 0 ? 0 : 1900 + value);
  }

  /** The top bit is set unless the number is negative, and then all other bits are inverted. */
  private static String decimal(Column column, byte[] stored) {
    boolean negative = stored[0] >= 0;
    stored[0] ^= (byte) 0x80;
    ByteArrayInputStream groups = new ByteArrayInputStream(stored);
    int whole = column.precision() - column.scale();
    StringBuilder digits = new StringBuilder(negative ? "-0" : "0");
    digits.append(group(groups, whole % 9, negative));
    for (int i = 0; i < whole / 9 + column.scale() / 9; i++) {
      digits.append(group(groups, 9, negative));
    }
    digits.append(group(groups, column.scale() % 9, negative));
    return Literals.number(new BigDecimal(new BigInteger(digits.toString()), column.scale()));
  }

  private static String group(ByteArrayInputStream groups, int digits, boolean inverted) {
    long value = 0;
    for (int i = 0; i < LoggedColumn.bytesOfDigits(digits); i++) {
      value = value << 8 | (groups.read() ^ (inverted ? 0xFF : 0));
    }
    return digits == 0 ? "" : padded(value, digits);
  }

  private static String date(long bits) {
    return day(bits >> 9, bits >> 5 & 15, bits & 31);
  }

  private static String dateTime(long bits) {
    long months = bits >> 22 & 0x1FFFF;
    return day(months / 13, months % 13, bits >> 17 & 31) + " " + clock(bits & 0x1FFFF);
  }

  private static String timestamp(long seconds) {
    if (seconds == 0) {
      return "0000-00-00 00:00:00";
    }
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    return day(time.getYear(), time.getMonthValue(), time.getDayOfMonth())
        + " "
        + clock(time.getHour() << 12 | time.getMinute() << 6 | time.getSecond());
  }

  /** A time is one signed number with its fraction, counted from the middle of its range. */
  private static String time(long bits, int fractionBytes) {
    int fractionBits = 8 * fractionBytes;
    long signed = bits - (0x800000L << fractionBits);
    long amount = Math.abs(signed);
    return (signed < 0 ? "-" : "")
        + clock(amount >> fractionBits)
        + fraction(amount & ((1L << fractionBits) - 1), fractionBytes);
  }

  private static String day(long year, long month, long day) {
    return padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2);
  }

  private static String clock(long bits) {
    return padded(bits >> 12, 2) + ":" + padded(bits >> 6 & 63, 2) + ":" + padded(bits & 63, 2);
  }

  private static String fraction(long units, int bytes) {
    return "." + padded(units * MICROSECONDS_PER_UNIT[bytes], 6);
  }

  private static String padded(long value, int digits) {
    return Strings.padStart(Long.toString(value), digits, '0');
  }
}
