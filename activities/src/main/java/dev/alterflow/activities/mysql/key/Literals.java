package dev.alterflow.activities.mysql.key;

import dev.alterflow.activities.mysql.catalog.Column;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;

/** The one spelling of each key value, shared by the reader of the log and by SELECT. */
public final class Literals {
  public static final String NULL = "NULL";

  private static final HexFormat HEX = HexFormat.of();
  private static final int MAX_SHOWN = 200;

  private Literals() {}

  public static String number(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  /** Takes a date, with or without a time of day, as MySQL prints it. */
  public static String date(String printed) {
    String text = withoutTrailingZeros(printed);
    text = text.endsWith(" 00:00:00") ? text.substring(0, 10) : text;
    if (!InvalidDate.isInvalid(text)) {
      return (text.length() == 10 ? "DATE'" : "TIMESTAMP'") + text + "'";
    }
    // Some SQL modes reject a typed literal that is not in the calendar.
    return "'" + text + "'";
  }

  /** Takes a time as MySQL prints it. */
  public static String time(String printed) {
    return "TIME'" + withoutTrailingZeros(printed) + "'";
  }

  /** Takes a string's bytes in the column's own character set, with or without its padding. */
  public static String string(Column column, byte[] value) {
    String characterSet = column.characterSet();
    if (characterSet == null) {
      boolean padded = column.dataType().equals("binary");
      byte[] whole = padded ? Arrays.copyOf(value, (int) column.byteLength()) : value;
      return "_binary x'" + HEX.formatHex(whole) + "'";
    }
    int length = column.dataType().equals("char") ? unpadded(characterSet, value) : value.length;
    // One spelling for both kinds of UTF-8 lets a key be widened from the one to the other.
    String introducer = characterSet.startsWith("utf8") ? "utf8mb4" : characterSet;
    return "_" + introducer + " x'" + HEX.formatHex(value, 0, length) + "'";
  }

  /** Returns a literal for people to read: text as text where it can be shown, and cut short. */
  static String readable(String literal) {
    String shown =
        literal.startsWith("_")
            ? readableString(literal)
            : literal.replaceFirst("^(DATE|TIMESTAMP|TIME)'", "'");
    return shown.codePointCount(0, shown.length()) <= MAX_SHOWN
        ? shown
        : shown.substring(0, shown.offsetByCodePoints(0, MAX_SHOWN)) + "...";
  }

  /** Returns a string's literal without its character set. */
  static String hex(String literal) {
    return literal.substring(literal.indexOf(' ') + 1);
  }

  /** Returns the bytes of a string's literal. */
  static byte[] bytes(String literal) {
    return HEX.parseHex(literal, literal.indexOf('\'') + 1, literal.length() - 1);
  }

  private static String readableString(String literal) {
    int space = literal.indexOf(' ');
    return CharacterSets.find(literal.substring(1, space))
        .map(charset -> new String(bytes(literal), charset))
        .filter(text -> text.chars().noneMatch(c -> Character.isISOControl(c) || c == 0xFFFD))
        .map(text -> "'" + text.replace("'", "''") + "'")
        .orElse(literal.substring(space + 1));
  }

  private static int unpadded(String characterSet, byte[] value) {
    byte[] space =
        switch (characterSet) {
          case "ucs2", "utf16" -> new byte[] {0, ' '};
          case "utf16le" -> new byte[] {' ', 0};
          case "utf32" -> new byte[] {0, 0, 0, ' '};
          default -> new byte[] {' '};
        };
    int end = value.length;
    while (end >= space.length
        && Arrays.equals(value, end - space.length, end, space, 0, space.length)) {
      end -= space.length;
    }
    return end;
  }

  private static String withoutTrailingZeros(String printed) {
    if (printed.indexOf('.') < 0) {
      return printed;
    }
    int end = printed.length();
    while (printed.charAt(end - 1) == '0') {
      end--;
    }
    return printed.substring(0, printed.charAt(end - 1) == '.' ? end - 1 : end);
  }
}
