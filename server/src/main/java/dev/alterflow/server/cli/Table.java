package dev.alterflow.server.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rows of text in aligned columns. */
final class Table {
  private static final String GAP = "  ";

  /**
   * The last column is never cut to less than this. In a narrower terminal the line wraps instead.
   */
  private static final int MIN_LAST_COLUMN_WIDTH = 24;

  private final List<List<String>> rows = new ArrayList<>();

  Table row(String... cells) {
    rows.add(Arrays.stream(cells).map(Text::printable).toList());
    return this;
  }

  void print(Output out) {
    print(out, Integer.MAX_VALUE);
  }

  /** Prints the rows, shortening the last column to fit that many columns. */
  void print(Output out, int columns) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths.merge(i, Text.width(row.get(i)), Math::max);
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size() - 1; i++) {
        line.append(Text.pad(row.get(i), widths.getOrDefault(i, 0))).append(GAP);
      }
      int room = Math.max(MIN_LAST_COLUMN_WIDTH, columns - Text.width(line.toString()));
      out.line((line + Text.shorten(row.get(row.size() - 1), room)).stripTrailing());
    }
  }
}
