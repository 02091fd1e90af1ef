package dev.alterflow.server.http;

import dev.alterflow.activities.jobs.Targets;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Leftover;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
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
import jakarta.ws.rs.PUT;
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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows and controls targets. */
@Path("/v1/targets")
@Produces(MediaType.APPLICATION_JSON)
public final class TargetsResource {
  /** The targets that the caller may see. */
  public record TargetList(List<TargetStatus> targets) {}

  /** Each setting and grant that a target needs. */
  public record CheckList(List<TargetCheck> checks) {}

  /** Schema changes in version order. */
  public record ChangeList(List<SchemaChange> changes) {}

  /** Working tables and schemas that no job owns. */
  public record LeftoverList(List<Leftover> leftovers) {}

  /** The leftovers to drop, each as it was listed. */
  public record LeftoverChoice(List<NamedObject> objects) {
    public LeftoverChoice {
      if (objects == null || objects.stream().anyMatch(Objects::isNull)) {
        throw new AlterflowException(
            ErrorCode.INVALID_REQUEST,
            "Name the leftovers to drop in 'objects', as [{database, name}]");
      }
    }
  }

  /** The mode to switch a target to. */
  public record ModeChange(SchedulingMode mode) {
    public ModeChange {
      if (mode == null) {
        throw new AlterflowException(
            ErrorCode.INVALID_REQUEST, "The request has no 'mode'. Give concurrent or queue");
      }
    }
  }

  private final Targets targets;
  private final RequestBodies bodies;
  private final LongPolls longPolls;

  TargetsResource(Targets targets, RequestBodies bodies, LongPolls longPolls) {
    this.targets = targets;
    this.bodies = bodies;
    this.longPolls = longPolls;
  }

  @GET
  @Requires(Role.VIEWER)
  @Operation(summary = "Lists the targets")
  public TargetList listTargets(@Context Caller caller) {
    return new TargetList(
        targets.list().stream().filter(target -> caller.sees(target.name())).toList());
  }

  @GET
  @Path("/{name}")
  @Requires(Role.VIEWER)
  @Operation(summary = "Shows a target")
  public TargetStatus showTarget(@Context Caller caller, @PathParam("name") String name) {
    String wanted = caller.target(name);
    return targets.list().stream()
        .filter(target -> target.name().equals(wanted))
        .findFirst()
        .orElseThrow();
  }

  @GET
  @Path("/{name}/checks")
  @Requires(Role.VIEWER)
  @Operation(summary = "Checks each setting and grant that a target needs")
  public CheckList check(@Context Caller caller, @PathParam("name") String name) {
    return new CheckList(targets.checks(caller.target(name)));
  }

  @GET
  @Path("/{name}/changes")
  @Requires(Role.VIEWER)
  @Operation(summary = "Lists up to 1000 schema changes of a target, in version order")
  @ApiResponse(
      responseCode = "200",
      description = "The changes",
      content = @Content(schema = @Schema(implementation = ChangeList.class)))
  public void listChanges(
      @Context Caller caller,
      @PathParam("name") String name,
      @Parameter(description = "The last version seen", schema = @Schema(type = "integer"))
          @QueryParam("after")
          @Nullable String after,
      @Parameter(
              description = "Seconds, at most 60, to wait for a change",
              schema = @Schema(type = "integer"))
          @QueryParam("wait")
          @Nullable String wait,
      @Suspended AsyncResponse response) {
    String target = caller.target(name);
    long version = Parameters.number("after", after, 0);
    Duration limit = Parameters.waitLimit(wait);
    List<SchemaChange> known = targets.changes(target, version, Duration.ZERO);
    if (limit.isZero() || !known.isEmpty()) {
      response.resume(new ChangeList(known));
    } else {
      longPolls.answer(
          response,
          limit,
          time -> new ChangeList(targets.changes(target, version, time)),
          seen -> !seen.changes().isEmpty());
    }
  }

  @POST
  @Path("/{name}/pause")
  @Requires(Role.ADMIN)
  @Operation(summary = "Stops jobs from starting, copying or cutting over on a target")
  public TargetStatus pauseTarget(@Context Caller caller, @PathParam("name") String name) {
    return targets.setPaused(caller.target(name), true, caller.name());
  }

  @POST
  @Path("/{name}/resume")
  @Requires(Role.ADMIN)
  @Operation(summary = "Lets a paused target's jobs go on")
  public TargetStatus resumeTarget(@Context Caller caller, @PathParam("name") String name) {
    return targets.setPaused(caller.target(name), false, caller.name());
  }

  @POST
  @Path("/{name}/accept")
  @Requires(Role.ADMIN)
  @Operation(summary = "Takes the server at a target's address, as it is now, for the target's own")
  public TargetStatus acceptTarget(@Context Caller caller, @PathParam("name") String name) {
    return targets.accept(caller.target(name), caller.name());
  }

  @GET
  @Path("/{name}/leftovers")
  @Requires(Role.VIEWER)
  @Operation(summary = "Lists the working tables and schemas on a target that no job owns")
  public LeftoverList listLeftovers(@Context Caller caller, @PathParam("name") String name) {
    return new LeftoverList(targets.leftovers(caller.target(name)));
  }

  @POST
  @Path("/{name}/leftovers/drop")
  @Requires(Role.ADMIN)
  @Operation(summary = "Drops the named leftovers for good")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = LeftoverChoice.class)))
  public LeftoverList dropLeftovers(
      @Context Caller caller,
      @PathParam("name") String name,
      @Context ContainerRequestContext request) {
    String target = caller.target(name);
    return new LeftoverList(
        bodies.read(
            request,
            LeftoverChoice.class,
            choice -> targets.dropLeftovers(target, choice.objects(), caller.name())));
  }

  @PUT
  @Path("/{name}/mode")
  @Requires(Role.ADMIN)
  @Operation(summary = "Switches how a target orders its jobs")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = ModeChange.class)))
  public TargetStatus setMode(
      @Context Caller caller,
      @PathParam("name") String name,
      @Context ContainerRequestContext request) {
    String target = caller.target(name);
    return bodies.read(
        request, ModeChange.class, change -> targets.setMode(target, change.mode(), caller.name()));
  }
}
