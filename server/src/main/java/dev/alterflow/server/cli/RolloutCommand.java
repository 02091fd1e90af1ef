package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.NodeUnreachableException;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutClient;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Run one script in many databases, such as all tenants or shards.",
    footer = {
      "  alterflow rollout plan -t '*' -d 'tenant_*' -f migration.sql",
      "  alterflow rollout start -t '*' -d 'tenant_*' -f migration.sql --key v42"
    })
final class RolloutCommand implements Callable<Integer> {
  private static final String ID = "The rollout.";

  private final Invocation invocation;

  RolloutCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    throw new AlterflowException(
        ErrorCode.INVALID_REQUEST,
        "Say what to do: plan, start, list, show, watch, pause, resume, cancel, retry, cut-over or revert");
  }

  @Command(
      description = {
        "Group the databases by what the script would do, and show how they differ.",
        "The status is 1 if it would fail in one of them."
      },
      footer = "  alterflow rollout plan -d 'tenant_*' 'ALTER TABLE login ADD INDEX (seen)'")
  int plan(@Mixin FleetFlags fleet) {
    RolloutRequest request = fleet.request(invocation.shell());
    List<RolloutGroup> groups = client().plan(request);
    int members = groups.stream().mapToInt(group -> group.members().size()).sum();
    int failing =
        groups.stream()
            .filter(
                group ->
                    group.error() != null
                        || group.plans().stream().anyMatch(plan -> plan.error() != null))
            .mapToInt(group -> group.members().size())
            .sum();
    invocation.answer(
        Map.of("groups", groups),
        out -> {
          boolean colour = invocation.shell().showsColour();
          for (int i = 0; i < groups.size(); i++) {
            RolloutText.printGroup(out, i + 1, groups.get(i), colour);
          }
          out.line(
              Quantities.count(members, "member")
                  + " in "
                  + Quantities.count(groups.size(), "group")
                  + (failing == 0
                      ? ""
                      : ", " + Quantities.count(failing) + " would fail or could not be planned")
                  + ". Nothing was changed.");
        });
    return (failing == 0 ? ExitStatus.DONE : ExitStatus.FAILED).code();
  }

  @Command(
      description = {
        "Start a rollout, and watch it until it ends, pauses or needs a cut-over.",
        "Ctrl-C stops the watching, not the rollout."
      },
      footer = "  alterflow rollout start -d 'tenant_*' -f migration.sql --concurrency 8")
  int start(
      @Mixin FleetFlags fleet,
      @Option(
              names = "--key",
              paramLabel = "KEY",
              order = 10,
              description = "Run again with the same key, the command picks up the same rollout.")
          @Nullable String key,
      @Mixin WatchFlags.Detachable watch) {
    RolloutRequest request = fleet.request(invocation.shell());
    RolloutClient client = client();
    Rollout rollout;
    try {
      rollout = client.start(request, key);
    } catch (NodeUnreachableException e) {
      String advice =
          "The rollout may have started all the same. Look at 'alterflow rollout list'.";
      return invocation.reportUnknownOutcome(e, advice).code();
    }
    invocation
        .words()
        .line(
            "Rollout %d has %s, and was submitted at %s."
                .formatted(
                    rollout.id(),
                    Quantities.count(rollout.size(), "member"),
                    Quantities.time(rollout.createdAt())));
    return follow(rollout, watch.detach, watch);
  }

  @Command(
      description = "List rollouts, newest first.",
      footer = "  alterflow rollout list --state paused")
  int list(
      @Option(
              names = "--state",
              paramLabel = "STATE",
              completionCandidates = Choices.RolloutStates.class,
              description = "Only rollouts in this state.")
          @Nullable RolloutState state,
      @Option(names = "--before", paramLabel = "ID", description = "Only rollouts with a lower id.")
          @Nullable Long before,
      @Option(
              names = "--limit",
              paramLabel = "N",
              defaultValue = "20",
              description = "From 1 to 100; 20 by default.")
          int limit) {
    List<Rollout> rollouts = client().list(state, before, limit);
    return invocation.done(
        Map.of("rollouts", rollouts), out -> RolloutText.printList(out, rollouts));
  }

  @Command(
      description = "Show a rollout and each of its members.",
      footer = "  alterflow rollout show 7")
  int show(@Parameters(paramLabel = "ID", description = ID) long id) {
    Rollout rollout = client().get(id);
    return invocation.done(rollout, out -> RolloutText.print(out, rollout));
  }

  @Command(
      description = "Watch a rollout until it ends, pauses or needs a cut-over.",
      footer = "  alterflow rollout watch 7 --timeout 30m")
  int watch(@Parameters(paramLabel = "ID", description = ID) long id, @Mixin WatchFlags watch) {
    return follow(client().get(id), false, watch);
  }

  @Command(
      description = "Start no more members, and pause those that have started.",
      footer = "  alterflow rollout pause 7")
  int pause(@Parameters(paramLabel = "ID", description = ID) long id) {
    return ask(id, RolloutAction.PAUSE);
  }

  @Command(
      description = "Let a paused rollout go on, without its failed members.",
      footer = "  alterflow rollout resume 7")
  int resume(@Parameters(paramLabel = "ID", description = ID) long id) {
    return ask(id, RolloutAction.RESUME);
  }

  @Command(
      description = "Cancel the members that have not ended.",
      footer = "  alterflow rollout cancel 7")
  int cancel(@Parameters(paramLabel = "ID", description = ID) long id) {
    return ask(id, RolloutAction.CANCEL);
  }

  @Command(
      name = "cut-over",
      description = "Let every member of a ready rollout take effect, though not at one instant.",
      footer = "  alterflow rollout cut-over 7 && alterflow rollout watch 7")
  int cutOver(@Parameters(paramLabel = "ID", description = ID) long id) {
    return ask(id, RolloutAction.CUT_OVER);
  }

  @Command(
      description = "Run the failed members again, go on, and watch.",
      footer = "  alterflow rollout retry 7")
  int retry(
      @Parameters(paramLabel = "ID", description = ID) long id,
      @Mixin WatchFlags.Detachable watch) {
    return follow(client().act(id, RolloutAction.RETRY), watch.detach, watch);
  }

  @Command(
      description = "Undo the change member by member, and watch.",
      footer = "  alterflow rollout revert 7")
  int revert(
      @Parameters(paramLabel = "ID", description = ID) long id,
      @Mixin WatchFlags.Detachable watch,
      @Mixin RunFlags run) {
    return follow(client().revert(id, run.options().build()), watch.detach, watch);
  }

  private int ask(long id, RolloutAction action) {
    return summarize(client().act(id, action));
  }

  private int follow(Rollout rollout, boolean detach, WatchFlags flags) {
    if (detach) {
      return summarize(rollout);
    }
    try (Interruption interruption = new Interruption()) {
      return new RolloutWatch(invocation, client(), flags, rollout).run(interruption).code();
    }
  }

  private int summarize(Rollout rollout) {
    return invocation.done(rollout, out -> out.line(RolloutText.summary(rollout)));
  }

  private RolloutClient client() {
    return invocation.connect().rollouts();
  }
}
