package dev.alterflow.server.diff;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The difference between two definitions of an object, for the command line and the dashboard. */
public final class DefinitionDiff {
  /** Unchanged lines shown beside a change; a table may have a thousand columns. */
  private static final int CONTEXT = 3;

  private DefinitionDiff() {}

  /** A plan that fails has no result, which a diff would show as the table being dropped. */
  public static List<String> of(Plan plan) {
    return plan.error() == null ? lines(plan.before(), plan.after()) : List.of();
  }

  /** Until a job is done, a missing result is one that is not known yet, not a dropped table. */
  public static List<String> of(Job job, JobDetail detail) {
    boolean resultKnown = detail.after() != null || job.state() == JobState.DONE;
    return resultKnown ? lines(detail.before(), detail.after()) : List.of();
  }

  /** Returns the lines, each behind "+ ", "- " or two spaces; none if nothing differs. */
  public static List<String> lines(@Nullable String before, @Nullable String after) {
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
