package dev.alterflow.server.cli;

import static java.util.stream.Collectors.joining;

import dev.alterflow.api.Leftover;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
import java.util.List;
import java.util.Objects;

/** The phrases and tables in which the commands speak of a target. */
final class TargetText {
  private TargetText() {}

  static void printList(Output out, List<TargetStatus> targets) {
    Table rows = new Table().row("TARGET", "STATE", "MODE", "SCHEMA VERSION", "KEPT");
    Table kept = new Table().row("JOB", "TARGET", "TABLE", "SIZE", "UNTIL", "KEPT AS");
    for (TargetStatus target : targets) {
      rows.row(
          target.name(),
          state(target),
          target.mode().wireName(),
          Long.toString(target.schemaVersion()),
          Quantities.bytes(target.keptBytes()));
      for (TargetStatus.KeptTable table : target.kept()) {
        kept.row(
            Long.toString(table.jobId()),
            target.name(),
            table.table().toString(),
            Quantities.bytes(table.bytes()),
            Quantities.time(table.until()),
            table.keptAs().toString());
      }
    }
    rows.print(out);
    for (TargetStatus target : targets) {
      if (target.problem() != null) {
        out.line("");
        out.line(target.problem().message() + ".");
      }
      if (!target.lostJobs().isEmpty()) {
        out.line("");
        out.line(
            "Target %s has lost the changes of jobs %s in a failover or a restore. See 'alterflow show JOB'."
                .formatted(
                    target.name(),
                    target.lostJobs().stream().map(String::valueOf).collect(joining(", "))));
      }
    }
    if (targets.stream().anyMatch(target -> !target.kept().isEmpty())) {
      out.line("");
      out.line("Old tables that jobs keep; 'alterflow purge JOB' drops them early:");
      kept.print(out);
    }
  }

  static void printChecks(Output out, List<TargetCheck> checks) {
    Table rows = new Table();
    checks.forEach(check -> rows.row(check.ok() ? "ok" : "FAILS", check.name(), check.message()));
    rows.print(out);
    printFixes(out, checks, false, "To fix this, run on the target as an administrator:");
    printFixes(out, checks, true, "Only if you need what is optional:");
  }

  private static void printFixes(Output out, List<TargetCheck> checks, boolean ok, String title) {
    List<String> fixes =
        checks.stream()
            .filter(check -> check.ok() == ok)
            .map(TargetCheck::fix)
            .filter(Objects::nonNull)
            .map(String::strip)
            .distinct()
            .toList();
    if (!fixes.isEmpty()) {
      out.line("");
      out.line(title);
      fixes.forEach(fix -> out.block("  ", fix.endsWith(";") ? fix : fix + ";"));
    }
  }

  static String state(TargetStatus target) {
    if (target.problem() != null) {
      return "held";
    }
    return target.paused() ? "paused" : "active";
  }

  static void printLeftovers(Output out, List<Leftover> leftovers, boolean dropped) {
    if (leftovers.isEmpty()) {
      out.line("Every working table belongs to a job.");
      return;
    }
    Table rows = new Table().row(dropped ? "DROPPED" : "LEFTOVER", "JOB", "SIZE", "CONTENTS");
    for (Leftover leftover : leftovers) {
      rows.row(
          leftover.object().toString(),
          Long.toString(leftover.jobId()),
          Quantities.bytes(leftover.bytes()),
          leftover.holdsOldRows() ? "a table as it was before the job" : "unfinished work");
    }
    rows.print(out);
  }
}
