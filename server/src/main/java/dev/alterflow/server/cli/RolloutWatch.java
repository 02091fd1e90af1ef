package dev.alterflow.server.cli;

import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutClient;
import dev.alterflow.api.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows a rollout until it ends, pauses or needs a cut-over, with one bar for all of its members.
 */
final class RolloutWatch {
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Without a terminal, a line of progress is printed at most this often. */
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  private static final Set<MemberState> NEED_ATTENTION =
      Set.of(MemberState.FAILED, MemberState.PAUSED);

  private final Invocation invocation;
  private final RolloutClient client;
  private final WatchFlags flags;
  private final ProgressView view;
  private final Poller poller;
  private final Set<String> reported = new HashSet<>();
  private Rollout rollout;
  private Instant nextLog = Instant.MIN;

  RolloutWatch(Invocation invocation, RolloutClient client, WatchFlags flags, Rollout first) {
    this.invocation = invocation;
    this.client = client;
    this.flags = flags;
    this.view = new ProgressView(invocation);
    this.poller = new Poller(view);
    this.rollout = first;
  }

  ExitStatus run(Interruption interruption) {
    if (flags.timeout != null) {
      interruption.after(flags.timeout);
    }
    try {
      follow();
    } finally {
      view.close();
    }
    summarize(invocation.words());
    if (invocation.json) {
      // Only the members that need attention were fetched so far.
      invocation.out().json(isOver() ? client.get(rollout.id()) : rollout);
    }
    return status();
  }

  private void show() {
    List<String> news =
        Stream.concat(troubled(), RolloutText.waits(rollout)).filter(reported::add).toList();
    String tally = "Rollout " + rollout.id() + ", " + RolloutText.tally(rollout);
    if (!view.showBar(news, RolloutText.percent(rollout), tally)
        && Instant.now().isAfter(nextLog)) {
      view.note(tally);
      nextLog = Instant.now().plus(LOG_INTERVAL);
    }
  }

  private void follow() {
    while (!isOver()) {
      show();
      // The node holds the request only while the rollout runs. Otherwise the pause must be ours.
      boolean nodeWaits = poller.outage().isEmpty() && rollout.state() == RolloutState.RUNNING;
      if (!poller.pause(nodeWaits ? Duration.ZERO : POLL)) {
        return;
      }
      poller.poll(() -> rollout = client.await(rollout.id(), POLL, NEED_ATTENTION));
    }
  }

  private boolean isOver() {
    // One that only waits for a window goes on by itself, and status 0 would pass for done.
    return rollout.state() == RolloutState.READY
        ? rollout.awaitsCutOver() && !flags.untilDone
        : rollout.state() != RolloutState.RUNNING;
  }

  private ExitStatus status() {
    if (!isOver()) {
      return poller.unfinishedStatus();
    }
    if (rollout.count(MemberState.FAILED) > 0 || rollout.state() == RolloutState.CANCELLED) {
      return ExitStatus.FAILED;
    }
    return rollout.state() == RolloutState.PAUSED ? ExitStatus.STILL_GOING : ExitStatus.DONE;
  }

  private void summarize(Output out) {
    out.line(RolloutText.summary(rollout));
    troubled().forEach(line -> out.line("  " + line));
    if (rollout.error() != null && !rollout.error().is(ErrorCode.TOO_MANY_FAILURES)) {
      out.line(JobText.problem(rollout.error()));
    }
    RolloutText.advice(rollout).ifPresent(out::line);
    if (!isOver()) {
      out.line(
          "Stopped watching; the rollout goes on. To watch again: alterflow rollout watch "
              + rollout.id());
    }
  }

  private Stream<String> troubled() {
    return rollout.members().stream()
        .filter(member -> member.error() != null && NEED_ATTENTION.contains(member.state()))
        .map(RolloutText::member);
  }
}
