package dev.alterflow.server.cli;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The difference between two definitions of an object, line by line. */
final class DefinitionDiff {
  /** Unchanged lines shown beside a change; a table may have a thousand columns. */
  private static final int CONTEXT = 3;

  private DefinitionDiff() {}

  static void print(Output out, String margin, List<String> diff, boolean colour) {
    for (String line : diff) {
      String text = margin + Text.printable(line.replace("\t", "    "));
      String code = line.startsWith("+") ? "\033[32m" : line.startsWith("-") ? "\033[31m" : "";
      out.writer().println(colour && !code.isEmpty() ? code + text + "\033[m" : text);
    }
  }

  /** Returns the lines, each behind "+ ", "- " or two spaces; none if nothing differs. */
  static List<String> lines(@Nullable String before, @Nullable String after) {
    List<String> old = before == null ? List.of() : before.lines().toList();
    List<String> fresh = after == null ? List.of() : after.lines().toList();
    List<String> diff = new ArrayList<>();
    int shown = 0;
    for (AbstractDelta<String> delta :
        DiffUtils.diff(old, fresh, DefinitionDiff::sameButForComma).getDeltas()) {
      int at = delta.getTarget().getPosition();
      addUnchanged(diff, fresh.subList(shown, at), diff.isEmpty() ? 1 : CONTEXT, CONTEXT);
      delta.getSource().getLines().forEach(line -> diff.add("- " + line));
      delta.getTarget().getLines().forEach(line -> diff.add("+ " + line));
      shown = at + delta.getTarget().size();
    }
    if (!diff.isEmpty()) {
      addUnchanged(diff, fresh.subList(shown, fresh.size()), CONTEXT, 0);
    }
    return diff;
  }

  private static void addUnchanged(List<String> diff, List<String> lines, int head, int tail) {
    for (int i = 0; i < lines.size(); i++) {
      if (i < head || i >= lines.size() - tail || lines.size() == head + tail + 1) {
        diff.add("  " + lines.get(i));
      } else if (i == head) {
        diff.add("    ...");
      }
    }
  }

  /** Adding a last index gives the line before it a comma, which is no change to that line. */
  private static boolean sameButForComma(String one, String other) {
    return one.equals(other) || one.equals(other + ",") || other.equals(one + ",");
  }
}
