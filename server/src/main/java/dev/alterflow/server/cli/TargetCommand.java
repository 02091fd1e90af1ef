package dev.alterflow.server.cli;

import static java.util.stream.Collectors.joining;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Leftover;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List, check and control the MySQL servers.",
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
        ErrorCode.INVALID_REQUEST,
        "Say what to do: list, check, mode, pause, resume, accept or leftovers");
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
        "Shows the SQL that fixes each fault; the status is 1 if there is one."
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

  @Command(
      description = {
        "Take the server at a target's address, as it is now, for the target's own.",
        "Jobs that were held because it is another server then run on it."
      },
      footer = "  alterflow target accept main")
  int accept(@Parameters(paramLabel = "NAME", description = NAME) String name) {
    return answer(invocation.connect().acceptTarget(name));
  }

  @Command(
      description = "List the working tables that no job owns, or drop some of them.",
      footer = {
        "  alterflow target leftovers main",
        "  alterflow target leftovers main --drop shop._af_42_1f3a9c0d_new"
      })
  int leftovers(
      @Parameters(paramLabel = "NAME", description = NAME) String name,
      @Option(
              names = "--drop",
              paramLabel = "LEFTOVER",
              description = "Drop this one for good, named as in the list. May be repeated.")
          @Nullable List<String> drop) {
    AlterflowClient client = invocation.connect();
    List<Leftover> found = client.leftovers(name);
    List<Leftover> shown =
        drop == null
            ? found
            : client.dropLeftovers(name, drop.stream().map(text -> named(found, text)).toList());
    invocation.answer(Map.of("leftovers", shown), out -> printLeftovers(out, shown, drop != null));
    return ExitStatus.DONE.code();
  }

  /** A database's name may hold a dot, so the text is looked up rather than split. */
  private static NamedObject named(List<Leftover> leftovers, String text) {
    return leftovers.stream()
        .map(Leftover::object)
        .filter(object -> object.toString().equals(text))
        .findFirst()
        .orElse(new NamedObject(text, null));
  }

  private static void printLeftovers(Output out, List<Leftover> leftovers, boolean dropped) {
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

  private static String state(TargetStatus target) {
    if (target.problem() != null) {
      return "held";
    }
    return target.paused() ? "paused" : "active";
  }
}
