package dev.alterflow.server.cli;

import static java.util.stream.Collectors.joining;

import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Makes users' text safe for a terminal, and fits it into columns. */
final class Text {
  private static final String ELLIPSIS = "...";
  private static final Pattern WHITE_SPACE = Pattern.compile("\\s+");

  private Text() {}

  /** Spells out each character that would control the terminal, hide, or reorder the line. */
  static String printable(String text) {
    return escape(
        text, c -> c == '\n' ? "\\n" : c < 0x100 ? "\\x%02x".formatted(c) : unicodeEscape(c));
  }

  /** Does the same for JSON, which allows some of those characters bare in a string. */
  static String printableJson(String json) {
    return escape(json, Text::unicodeEscape);
  }

  static String oneLine(String text) {
    return WHITE_SPACE.matcher(text).replaceAll(" ").strip();
  }

  /** Returns the text, printable and no wider than that. */
  static String shorten(String text, int columns) {
    String whole = printable(text);
    if (width(whole) <= columns) {
      return whole;
    }
    String mark = columns > ELLIPSIS.length() ? ELLIPSIS : "";
    int room = columns - mark.length();
    int end = 0;
    while (end < whole.length() && width(whole.codePointAt(end)) <= room) {
      room -= width(whole.codePointAt(end));
      end = whole.offsetByCodePoints(end, 1);
    }
    return whole.substring(0, end) + mark;
  }

  static String pad(String text, int columns) {
    return text + " ".repeat(Math.max(0, columns - width(text)));
  }

  static int width(String text) {
    return text.codePoints().map(Text::width).sum();
  }

  /** East Asian scripts and emoji take two cells, and combining marks none. */
  private static int width(int c) {
    if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean wide =
        (c >= 0x1100 && c <= 0x115F)
            || (c >= 0x2E80 && c <= 0xA4CF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xF900 && c <= 0xFAFF)
            || (c >= 0xFF00 && c <= 0xFF60)
            || (c >= 0x1F300 && c <= 0x3FFFD);
    return wide ? 2 : 1;
  }

  private static String escape(String text, IntFunction<String> spelling) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int c = text.codePointAt(at);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR,
            Character.SURROGATE ->
            safe.append(spelling.apply(c));
        default -> safe.appendCodePoint(c);
      }
    }
    return safe.toString();
  }

  private static String unicodeEscape(int codePoint) {
    return Character.toString(codePoint).chars().mapToObj("\\u%04x"::formatted).collect(joining());
  }
}
