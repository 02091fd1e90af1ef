package dev.alterflow.activities.jobs.store;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlRolloutRecord;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.Json;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.api.WaitingFor;
import dev.alterflow.api.WireName;
import dev.alterflow.workflows.RolloutRef;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rollout's row, without its script. Changes are stored by {@link RolloutTable#save}. */
public final class OpenRollout {
  /** The stored form of the counts. */
  record Counts(Map<MemberState, Integer> byState) {}

  /** The stored form of the held targets. */
  record Held(Map<String, WaitingFor> byTarget) {}

  private final DdlRolloutRecord row;
  private final Map<MemberState, Integer> counts = new EnumMap<>(MemberState.class);

  OpenRollout(DdlRolloutRecord row) {
    this.row = row;
    Stream.of(MemberState.values()).forEach(state -> counts.put(state, 0));
    counts.putAll(Json.read(row.getCountsJson(), Counts.class).byState());
  }

  public long id() {
    return row.getRolloutId();
  }

  public RolloutRef ref() {
    return new RolloutRef(id(), row.getToken());
  }

  public String bodyDigest() {
    return row.getBodyDigest();
  }

  public String seed() {
    return row.getSeed();
  }

  public List<String> targets() {
    return Json.readList(row.getTargetsJson(), String.class);
  }

  public int canaries() {
    return row.getCanaries();
  }

  public int concurrency() {
    return row.getConcurrency();
  }

  public String submittedBy() {
    return row.getSubmittedBy();
  }

  public RolloutState state() {
    return WireName.parse(RolloutState.class, row.getState());
  }

  public void moveTo(RolloutState state) {
    if (state != state()) {
      row.setState(state.wireName());
      row.setFinishedAt(state.isFinal() ? Columns.now() : null);
    }
  }

  /** Returns how many members are in any of these states. */
  public int count(MemberState... states) {
    return Stream.of(states).mapToInt(state -> counts.getOrDefault(state, 0)).sum();
  }

  void moved(MemberState from, MemberState to, int members) {
    counts.merge(from, -members, Integer::sum);
    counts.merge(to, members, Integer::sum);
    row.setCountsJson(Json.write(new Counts(counts)));
  }

  Map<MemberState, Integer> counts() {
    return counts;
  }

  public boolean manualCutOver() {
    return row.getManualCutOver();
  }

  public boolean pauseRequested() {
    return row.getPauseRequested();
  }

  /** Lets no more members start. The error says why, unless an operator asked for it. */
  public void pause(@Nullable Problem error) {
    row.setPauseRequested(true);
    if (error != null) {
      row.setErrorJson(Json.write(error));
    }
  }

  /** Ends a pause, and counts failures from zero again. */
  public void resume() {
    row.setPauseRequested(false);
    row.setErrorJson(null);
    row.setFailures(0);
  }

  /** Counts a failed member, and returns whether that was one too many. */
  public boolean countFailure() {
    row.setFailures(row.getFailures() + 1);
    return row.getFailures() > row.getMaxFailures();
  }

  public boolean cancelRequested() {
    return row.getCancelRequested();
  }

  public void cancel() {
    resume();
    row.setCancelRequested(true);
  }

  public boolean isStopped() {
    return pauseRequested() || cancelRequested();
  }

  public boolean reverting() {
    return row.getRevertOptionsJson() != null;
  }

  /** Returns null unless a revert was asked for. */
  public @Nullable JobOptions revertOptions() {
    return Columns.parse(row.getRevertOptionsJson(), JobOptions.class);
  }

  public void revert(JobOptions options, boolean manualCutOver) {
    resume();
    row.setCancelRequested(false);
    row.setRevertOptionsJson(Json.write(options));
    row.setManualCutOver(manualCutOver);
  }

  /** Returns the name under which its retries, cut-overs and reverts run. */
  public String actedBy() {
    return row.getActedBy();
  }

  public void setActedBy(String actor) {
    row.setActedBy(actor);
  }

  public Map<String, WaitingFor> heldTargets() {
    return Json.read(row.getHeldTargetsJson(), Held.class).byTarget();
  }

  public void setHeldTargets(Map<String, WaitingFor> held) {
    row.setHeldTargetsJson(Json.write(new Held(new TreeMap<>(held))));
  }

  public Rollout show(
      RolloutRequest request,
      boolean awaitsCutOver,
      @Nullable WaitingFor window,
      List<Rollout.Member> members,
      @Nullable String workflowUrl) {
    return new Rollout(
        id(),
        state(),
        targets(),
        request.databases(),
        request.sql(),
        requireNonNullElse(request.options(), JobOptions.NONE),
        canaries(),
        concurrency(),
        row.getMaxFailures(),
        new EnumMap<>(counts),
        members,
        reverting(),
        awaitsCutOver,
        window,
        heldTargets(),
        Columns.parse(row.getErrorJson(), Problem.class),
        submittedBy(),
        ref().workflowId(),
        workflowUrl,
        Columns.instant(row.getCreatedAt()),
        Columns.instantOrNull(row.getFinishedAt()));
  }

  DdlRolloutRecord row() {
    return row;
  }
}
