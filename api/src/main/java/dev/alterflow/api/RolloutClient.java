package dev.alterflow.api;

import static dev.alterflow.api.AlterflowClient.CALL_TIMEOUT;
import static dev.alterflow.api.AlterflowClient.SCRIPT_TIMEOUT;
import static java.util.stream.Collectors.joining;

import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rollout routes of one node. Get it from {@link AlterflowClient#rollouts}. */
public final class RolloutClient {
  private static final String PATH = "/v1/rollouts";

  private final Transport transport;

  RolloutClient(Transport transport) {
    this.transport = transport;
  }

  /** Groups the members by what the script would do to them, and changes nothing. */
  public List<RolloutGroup> plan(RolloutRequest request) {
    HttpRequest.Builder call = transport.request("POST", "/v1/rollout-plans", request);
    return transport.list(call, SCRIPT_TIMEOUT, "groups", RolloutGroup.class, "members");
  }

  /** Starts a rollout. A key that was used before returns the same rollout. */
  public Rollout start(RolloutRequest request, @Nullable String idempotencyKey) {
    HttpRequest.Builder call = transport.request("POST", PATH, request);
    if (idempotencyKey != null) {
      call.header("Idempotency-Key", AlterflowClient.checkKey(idempotencyKey));
    }
    return transport.object(call, SCRIPT_TIMEOUT, Rollout.class, "members");
  }

  /** Returns rollouts without their members, newest first. Null matches every state and id. */
  public List<Rollout> list(@Nullable RolloutState state, @Nullable Long before, int limit) {
    String path =
        PATH
            + "?members=none&limit="
            + limit
            + (state == null ? "" : "&state=" + state.wireName())
            + (before == null ? "" : "&before=" + before);
    return transport.list(
        transport.request("GET", path, null), CALL_TIMEOUT, "rollouts", Rollout.class, "members");
  }

  /** Returns the rollout with all its members. */
  public Rollout get(long id) {
    return await(id, Duration.ZERO, EnumSet.allOf(MemberState.class));
  }

  /**
   * Returns the rollout once it is not running, or else after at most {@link
   * AlterflowClient#MAX_WAIT}. It lists only the members in these states, which may be none.
   */
  public Rollout await(long id, Duration limit, Set<MemberState> members) {
    long seconds = AlterflowClient.waitSeconds(limit);
    String states =
        members.isEmpty()
            ? "none"
            : members.stream().map(MemberState::wireName).collect(joining(","));
    HttpRequest.Builder call =
        transport.request("GET", PATH + "/" + id + "?wait=" + seconds + "&members=" + states, null);
    return transport.object(call, CALL_TIMEOUT.plusSeconds(seconds), Rollout.class, "members");
  }

  public Rollout act(long id, RolloutAction action) {
    return post(id, action.path(), null);
  }

  /** Starts to undo the change in every member, by jobs with these options. */
  public Rollout revert(long id, JobOptions options) {
    return post(id, "revert", Map.of("options", options));
  }

  private Rollout post(long id, String action, @Nullable Object body) {
    HttpRequest.Builder call = transport.request("POST", PATH + "/" + id + "/" + action, body);
    return transport.object(call, SCRIPT_TIMEOUT, Rollout.class, "members");
  }
}
