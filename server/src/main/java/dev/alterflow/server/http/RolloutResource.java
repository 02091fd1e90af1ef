package dev.alterflow.server.http;

import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutAction;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Requires;
import dev.alterflow.server.access.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows and controls one rollout. */
@Path("/v1/rollouts/{id}")
@Produces(MediaType.APPLICATION_JSON)
public final class RolloutResource {
  private final Rollouts rollouts;
  private final RequestBodies bodies;
  private final LongPolls longPolls;

  RolloutResource(Rollouts rollouts, RequestBodies bodies, LongPolls longPolls) {
    this.rollouts = rollouts;
    this.bodies = bodies;
    this.longPolls = longPolls;
  }

  @GET
  @Requires(Role.VIEWER)
  @Operation(summary = "Shows a rollout and its members")
  @ApiResponse(
      responseCode = "200",
      description = "The rollout",
      content = @Content(schema = @Schema(implementation = Rollout.class)))
  public void showRollout(
      @Context Caller caller,
      @PathParam("id") String id,
      @Parameter(description = RolloutsResource.MEMBERS) @QueryParam("members")
          @Nullable String members,
      @Parameter(
              description = "Seconds, at most 60, to wait for it to be final, ready or paused",
              schema = @Schema(type = "integer"))
          @QueryParam("wait")
          @Nullable String wait,
      @Suspended AsyncResponse response) {
    Duration limit = Parameters.waitLimit(wait);
    Set<MemberState> listed = RolloutsResource.memberStates(members);
    long rolloutId = find(caller, id);
    if (limit.isZero()) {
      response.resume(rollouts.get(rolloutId, listed));
    } else {
      longPolls.answer(
          response,
          limit,
          time -> rollouts.await(rolloutId, time),
          state -> state != RolloutState.RUNNING,
          state -> rollouts.get(rolloutId, listed));
    }
  }

  @POST
  @Path("/pause")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Starts no more members, and pauses the jobs of those that have started")
  public Rollout pauseRollout(@Context Caller caller, @PathParam("id") String id) {
    return rollouts.act(find(caller, id), RolloutAction.PAUSE, caller.name());
  }

  @POST
  @Path("/resume")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Lets a paused rollout go on, without its failed members")
  public Rollout resumeRollout(@Context Caller caller, @PathParam("id") String id) {
    return rollouts.act(find(caller, id), RolloutAction.RESUME, caller.name());
  }

  @POST
  @Path("/cancel")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Cancels the members that have not ended")
  public Rollout cancelRollout(@Context Caller caller, @PathParam("id") String id) {
    return rollouts.act(find(caller, id), RolloutAction.CANCEL, caller.name());
  }

  @POST
  @Path("/retry")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Runs the failed members again, and goes on")
  public Rollout retryRollout(@Context Caller caller, @PathParam("id") String id) {
    return rollouts.act(find(caller, id), RolloutAction.RETRY, caller.name());
  }

  @POST
  @Path("/cut-over")
  @Requires(Role.OPERATOR)
  @Operation(
      summary = "Lets every member of a ready rollout take effect, though not at one instant")
  public Rollout cutOverRollout(@Context Caller caller, @PathParam("id") String id) {
    return rollouts.act(find(caller, id), RolloutAction.CUT_OVER, caller.name());
  }

  @POST
  @Path("/revert")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Undoes the change, member by member")
  @RequestBody(content = @Content(schema = @Schema(implementation = JobResource.Revert.class)))
  public Rollout revertRollout(
      @Context Caller caller,
      @PathParam("id") String id,
      @Context ContainerRequestContext request) {
    return rollouts.revert(
        find(caller, id), JobResource.Revert.readOptions(bodies, request), caller.name());
  }

  private long find(Caller caller, String text) {
    long id = Parameters.wholeNumber("id", text);
    caller.requireRollout(id, rollouts.targetsOf(id));
    return id;
  }
}
