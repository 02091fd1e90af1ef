package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "List, check and steer the MySQL servers.",
    footer = {"  alterflow target list", "  alterflow target check main"})
final class TargetCommand implements Callable<Integer> {
  private static final String NAME = "The target.";

  private final Invocation invocation;

  TargetCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    throw new AlterflowException(
        ErrorCode.INVALID_REQUEST, "Say what to do: list, check, mode, pause or resume");
  }

  @Command(
      description = "List the targets, and the old tables that they keep.",
      footer = "  alterflow target list")
  int list() {
    List<TargetStatus> targets = invocation.connect().targets();
    invocation.answer(Map.of("targets", targets), out -> print(out, targets));
    return ExitStatus.DONE.code();
  }

  @Command(
      description = {
        "Check a target's settings and grants.",
        "Shows the SQL that mends each fault; the status is 1 if there is one."
      },
      footer = "  alterflow target check main")
  int check(@Parameters(paramLabel = "NAME", description = NAME) String name) {
    List<TargetCheck> checks = invocation.connect().checks(name);
    invocation.answer(Map.of("checks", checks), out -> printChecks(out, checks));
    return (checks.stream().allMatch(TargetCheck::ok) ? ExitStatus.DONE : ExitStatus.FAILED).code();
  }

  @Command(
      description = "Switch how a target orders its jobs.",
      footer = "  alterflow target mode main queue")
  int mode(
      @Parameters(paramLabel = "NAME", description = NAME) String name,
      @Parameters(
              paramLabel = "MODE",
              completionCandidates = Choices.SchedulingModes.class,
              description = "concurrent or queue.")
          SchedulingMode mode) {
    return answer(invocation.connect().setMode(name, mode));
  }

  @Command(
      description = "Let no job start, copy or cut over on a target.",
      footer = "  alterflow target pause main")
  int pause(@Parameters(paramLabel = "NAME", description = NAME) String name) {
    return answer(invocation.connect().pauseTarget(name));
  }

  @Command(description = "Let a paused target go on.", footer = "  alterflow target resume main")
  int resume(@Parameters(paramLabel = "NAME", description = NAME) String name) {
    return answer(invocation.connect().resumeTarget(name));
  }

  private int answer(TargetStatus target) {
    invocation.answer(
        target,
        out ->
            out.line(
                "Target %s is %s, in %s mode."
                    .formatted(target.name(), state(target), target.mode().wireName())));
    return ExitStatus.DONE.code();
  }

  static void print(Output out, List<TargetStatus> targets) {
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
    printFixes(out, checks, false, "To mend this, run on the target as an administrator:");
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

  private static String state(TargetStatus target) {
    return target.paused() ? "paused" : "active";
  }
}
