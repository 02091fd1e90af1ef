package dev.alterflow.server.cli;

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
    return invocation.done(Map.of("targets", targets), out -> TargetText.printList(out, targets));
  }

  @Command(
      description = {
        "Check a target's settings and grants.",
        "Shows the SQL that fixes each fault; the status is 1 if there is one."
      },
      footer = "  alterflow target check main")
  int check(@Parameters(paramLabel = "NAME", description = NAME) String name) {
    List<TargetCheck> checks = invocation.connect().checks(name);
    invocation.answer(Map.of("checks", checks), out -> TargetText.printChecks(out, checks));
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
    return invocation.done(
        Map.of("leftovers", shown), out -> TargetText.printLeftovers(out, shown, drop != null));
  }

  /** A database's name may hold a dot, so the text is looked up rather than split. */
  private static NamedObject named(List<Leftover> leftovers, String text) {
    return leftovers.stream()
        .map(Leftover::object)
        .filter(object -> object.toString().equals(text))
        .findFirst()
        .orElse(new NamedObject(text, null));
  }

  private int answer(TargetStatus target) {
    return invocation.done(
        target,
        out ->
            out.line(
                "Target %s is %s, in %s mode."
                    .formatted(target.name(), TargetText.state(target), target.mode().wireName())));
  }
}
