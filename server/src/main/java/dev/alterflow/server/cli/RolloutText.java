package dev.alterflow.server.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.alterflow.api.Json;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.WaitingFor;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The phrases and tables in which the commands speak of a rollout. */
final class RolloutText {
  private static final int MEMBERS_NAMED = 5;

  private RolloutText() {}

  /** Such as "running" or "done (revert)". */
  static String status(Rollout rollout) {
    return rollout.state().wireName() + (rollout.reverting() ? " (revert)" : "");
  }

  static String summary(Rollout rollout) {
    return "Rollout " + rollout.id() + " is " + status(rollout) + ", " + tally(rollout) + ".";
  }

  /** Such as "40 members: 12 waiting, 3 running, 25 done". */
  static String tally(Rollout rollout) {
    return Stream.of(MemberState.values())
        .filter(state -> rollout.count(state) > 0)
        .map(state -> Quantities.count(rollout.count(state)) + " " + state.wireName())
        .collect(joining(", ", Quantities.count(rollout.size(), "member") + ": ", ""));
  }

  /** The share of members that have ended, or have come as far as they can by themselves. */
  static double percent(Rollout rollout) {
    int left =
        rollout.count(MemberState.WAITING)
            + rollout.count(MemberState.RUNNING)
            + rollout.count(MemberState.PAUSED);
    return 100.0 * (rollout.size() - left) / rollout.size();
  }

  /** Such as "main/tenant_27 failed in job 53: Duplicate entry [DUPLICATE_ROWS]". */
  static String member(Rollout.Member member) {
    return member.target()
        + "/"
        + member.database()
        + " "
        + member.state().wireName()
        + (member.jobId() == null ? "" : " in job " + member.jobId())
        + (member.error() == null ? "" : ": " + JobText.problem(member.error()));
  }

  /** Names the targets and the window that hold it up. */
  static Stream<String> waits(Rollout rollout) {
    return Stream.concat(
        rollout.heldTargets().entrySet().stream()
            .map(held -> "The members on " + held.getKey() + " wait: " + held.getValue().message()),
        Stream.ofNullable(rollout.waitingFor()).map(WaitingFor::message));
  }

  /** Says what an operator can do next, if the rollout waits for one. */
  static Optional<String> advice(Rollout rollout) {
    boolean failures = rollout.count(MemberState.FAILED) > 0;
    String text =
        switch (rollout.state()) {
          case READY ->
              rollout.awaitsCutOver()
                  ? "To let every member take effect: alterflow rollout cut-over %1$d"
                  : "It goes on when its window opens. To override the window: alterflow rollout cut-over %1$d";
          case PAUSED ->
              failures
                  ? "To run the failed members again: alterflow rollout retry %1$d. To go on without them: alterflow rollout resume %1$d"
                  : "To go on: alterflow rollout resume %1$d";
          case FAILED -> "To run the failed members again: alterflow rollout retry %1$d";
          case RUNNING, DONE, CANCELLED -> null;
        };
    return Optional.ofNullable(text).map(format -> format.formatted(rollout.id()));
  }

  static void printList(Output out, List<Rollout> rollouts) {
    if (rollouts.isEmpty()) {
      out.line("No rollout matches.");
      return;
    }
    Table table = new Table().row("ID", "STATE", "MEMBERS", "SUBMITTED", "SCRIPT");
    for (Rollout rollout : rollouts) {
      table.row(
          String.valueOf(rollout.id()),
          status(rollout),
          tally(rollout),
          Quantities.time(rollout.createdAt()),
          Text.shorten(JobText.statement(rollout.sql()), 60));
    }
    table.print(out);
  }

  static void print(Output out, Rollout rollout) {
    out.line(summary(rollout));
    Table facts = new Table();
    if (rollout.error() != null) {
      facts.row("  Error", JobText.problem(rollout.error()));
    }
    waits(rollout).forEach(wait -> facts.row("  Waiting", wait));
    advice(rollout).ifPresent(advice -> facts.row("  Next", advice));
    facts
        .row("  Targets", String.join(", ", rollout.targets()))
        .row("  Databases", Text.shorten(String.join(", ", rollout.databases()), 200))
        .row(
            "  Limits",
            "canaries %d, concurrency %d, maxFailures %d"
                .formatted(rollout.canaries(), rollout.concurrency(), rollout.maxFailures()))
        .row("  Options", Json.write(rollout.options()))
        .row("  Submitted", Quantities.time(rollout.createdAt()) + " by " + rollout.submittedBy())
        .row("  Workflow", requireNonNullElse(rollout.workflowUrl(), rollout.workflowId()))
        .print(out);
    out.line("");
    out.line("Script");
    out.block("  ", rollout.sql());
    out.line("");
    Table members = new Table().row("TARGET", "DATABASE", "STATE", "JOB", "ERROR");
    for (Rollout.Member member : rollout.members()) {
      members.row(
          member.target(),
          member.database(),
          member.state().wireName(),
          Objects.toString(member.jobId(), ""),
          member.error() == null ? "" : JobText.problem(member.error()));
    }
    members.print(out);
  }

  static void printGroup(Output out, int number, RolloutGroup group, boolean colour) {
    int size = group.members().size();
    out.line(
        "Group %d, %s: %s%s"
            .formatted(
                number,
                Quantities.count(size, "member"),
                group.members().stream()
                    .limit(MEMBERS_NAMED)
                    .map(Object::toString)
                    .collect(joining(", ")),
                size > MEMBERS_NAMED
                    ? " and " + Quantities.count(size - MEMBERS_NAMED) + " more"
                    : ""));
    if (group.error() != null) {
      out.line("Not planned: " + JobText.problem(group.error()));
    }
    if (!group.drift().isEmpty()) {
      out.line("How it differs from group 1:");
      out.diff("   ", group.drift(), colour);
    }
    out.line("");
    for (int i = 0; i < group.plans().size(); i++) {
      PlanCommand.print(out, i + 1, group.plans().get(i), colour);
    }
  }
}
