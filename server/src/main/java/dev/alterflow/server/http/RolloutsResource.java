package dev.alterflow.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.alterflow.activities.jobs.rollout.NamePatterns;
import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.MemberState;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Rollout;
import dev.alterflow.api.RolloutGroup;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.api.WireName;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Requires;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.diff.DefinitionDiff;
import dev.alterflow.server.http.SubmissionsResource.PlanWithDiff;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans, starts and lists rollouts. */
@Path("/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class RolloutsResource {
  static final String MEMBERS =
      "Which members to list: all (the default), none, or states such as failed,paused";

  private static final int DEFAULT_LIMIT = 20;
  private static final int MAX_LIMIT = 100;

  /** Rollouts, newest first. */
  public record RolloutList(List<Rollout> rollouts) {}

  /** The groups of a fleet, the largest first. */
  public record GroupList(List<GroupWithDiffs> groups) {}

  /** A {@link RolloutGroup} whose plans have their diffs. */
  public record GroupWithDiffs(
      List<RolloutGroup.Member> members,
      List<PlanWithDiff> plans,
      String definitions,
      List<String> drift,
      @Nullable Problem error) {}

  private final Rollouts rollouts;
  private final RequestBodies bodies;

  RolloutsResource(Rollouts rollouts, RequestBodies bodies) {
    this.rollouts = rollouts;
    this.bodies = bodies;
  }

  @POST
  @Path("/rollouts")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Starts to run one script in many databases")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = RolloutRequest.class)))
  @ApiResponse(
      responseCode = "202",
      description = "The rollout",
      content = @Content(schema = @Schema(implementation = Rollout.class)))
  public Response startRollout(
      @Context Caller caller,
      @Context ContainerRequestContext request,
      @Parameter(description = "A key that was seen before returns the same rollout")
          @HeaderParam("Idempotency-Key")
          @Nullable String key) {
    Parameters.checkIdempotencyKey(key);
    Rollout rollout =
        bodies.read(
            request,
            RolloutRequest.class,
            body -> rollouts.start(checked(body), targets(caller, body), key, caller.name()));
    caller.requireRollout(rollout.id(), rollout.targets());
    return Response.accepted(rollout).build();
  }

  @POST
  @Path("/rollout-plans")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Groups databases by what a script would do to them, and changes nothing")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = RolloutRequest.class)))
  public GroupList planRollout(@Context Caller caller, @Context ContainerRequestContext request) {
    List<RolloutGroup> groups =
        bodies.read(
            request,
            RolloutRequest.class,
            body -> rollouts.plan(checked(body), targets(caller, body)));
    RolloutGroup usual = groups.get(0);
    return new GroupList(
        groups.stream()
            .map(
                group ->
                    new GroupWithDiffs(
                        group.members(),
                        group.plans().stream().map(PlanWithDiff::new).toList(),
                        group.definitions(),
                        wasRead(usual) && wasRead(group)
                            ? DefinitionDiff.lines(usual.definitions(), group.definitions())
                            : List.of(),
                        group.error()))
            .toList());
  }

  @GET
  @Path("/rollouts")
  @Requires(Role.VIEWER)
  @Operation(summary = "Lists rollouts, newest first")
  public RolloutList listRollouts(
      @Context Caller caller,
      @Parameter(schema = @Schema(implementation = RolloutState.class)) @QueryParam("state")
          @Nullable String state,
      @Parameter(description = MEMBERS) @QueryParam("members") @Nullable String members,
      @Parameter(description = "Only rollouts with a lower id", schema = @Schema(type = "integer"))
          @QueryParam("before")
          @Nullable String before,
      @Parameter(description = "From 1 to 100; 20 by default", schema = @Schema(type = "integer"))
          @QueryParam("limit")
          @Nullable String limit) {
    long most = Parameters.number("limit", limit, DEFAULT_LIMIT);
    if (most < 1 || most > MAX_LIMIT) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "The limit must be from 1 to " + MAX_LIMIT + ", not " + most);
    }
    return new RolloutList(
        rollouts.list(
            caller.scope(),
            Parameters.optional(state, text -> WireName.parse(RolloutState.class, text)),
            Parameters.number("before", before, Long.MAX_VALUE),
            (int) most,
            memberStates(members)));
  }

  static Set<MemberState> memberStates(@Nullable String text) {
    return switch (requireNonNullElse(Parameters.text(text), "all")) {
      case "all" -> Rollouts.ALL_MEMBERS;
      case "none" -> Set.of();
      default ->
          Splitter.on(',')
              .splitToStream(requireNonNull(text))
              .map(name -> WireName.parse(MemberState.class, name))
              .collect(toSet());
    };
  }

  /** Definitions that could not be read would show as tables that are missing. */
  private static boolean wasRead(RolloutGroup group) {
    return group.error() == null || !group.definitions().isEmpty();
  }

  /** A wildcard matches only the targets that the caller may use. Naming another is refused. */
  private static Set<String> targets(Caller caller, RolloutRequest request) {
    if (request.targets() == null) {
      if (caller.configured().size() > 1) {
        throw new AlterflowException(
            ErrorCode.INVALID_REQUEST,
            "The request has no 'targets'. Give * for all, or some of: "
                + String.join(", ", caller.targets()));
      }
      return Set.of(caller.target(null));
    }
    NamePatterns patterns = new NamePatterns(request.targets());
    patterns.names().forEach(caller::target);
    Set<String> targets = caller.targets().stream().filter(patterns::matches).collect(toSet());
    if (targets.isEmpty()) {
      throw new AlterflowException(
          ErrorCode.UNKNOWN_TARGET,
          "No target matches 'targets'. Name some of: " + String.join(", ", caller.targets()));
    }
    return targets;
  }

  private static RolloutRequest checked(RolloutRequest request) {
    if (RequestBodies.scriptBytes(request.sql()) > RolloutRequest.MAX_SCRIPT_BYTES) {
      throw new AlterflowException(
          ErrorCode.TOO_LARGE, "A rollout's script may have 1 MiB. Roll it out in parts");
    }
    return request;
  }
}
