package dev.alterflow.server.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobDetail;
import dev.alterflow.api.JobEvent;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.Retry;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Requires;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.diff.DefinitionDiff;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows and controls one job. */
@Path("/v1/jobs/{id}")
@Produces(MediaType.APPLICATION_JSON)
public final class JobResource {
  /** A job's events, oldest first. */
  public record EventList(List<JobEvent> events) {}

  /** A job's detail, and the lines in which its two definitions differ. */
  public record DetailWithDiff(@JsonUnwrapped JobDetail detail, List<String> diff) {}

  /** The options of the job that undoes another. */
  public record Revert(@Nullable JobOptions options) {
    static JobOptions readOptions(RequestBodies bodies, ContainerRequestContext request) {
      return bodies.readOr(
          request,
          Revert.class,
          new Revert(null),
          body -> requireNonNullElse(body.options(), JobOptions.NONE));
    }
  }

  private final Jobs jobs;
  private final RequestBodies bodies;
  private final LongPolls longPolls;

  JobResource(Jobs jobs, RequestBodies bodies, LongPolls longPolls) {
    this.jobs = jobs;
    this.bodies = bodies;
    this.longPolls = longPolls;
  }

  @GET
  @Requires(Role.VIEWER)
  @Operation(summary = "Shows a job")
  @ApiResponse(
      responseCode = "200",
      description = "The job",
      content = @Content(schema = @Schema(implementation = Job.class)))
  public void showJob(
      @Context Caller caller,
      @PathParam("id") String id,
      @Parameter(
              description = "Seconds, at most 60, to wait for it to be final, ready or paused",
              schema = @Schema(type = "integer"))
          @QueryParam("wait")
          @Nullable String wait,
      @Suspended AsyncResponse response) {
    Duration limit = Parameters.waitLimit(wait);
    Job job = find(caller, id);
    if (limit.isZero() || job.state().isSettled()) {
      response.resume(job);
    } else {
      long jobId = job.id();
      longPolls.answer(
          response, limit, time -> jobs.await(jobId, time), seen -> seen.state().isSettled());
    }
  }

  @GET
  @Path("/events")
  @Requires(Role.VIEWER)
  @Operation(summary = "Lists a job's steps, and who did what to it")
  public EventList listEvents(@Context Caller caller, @PathParam("id") String id) {
    return new EventList(jobs.events(find(caller, id).id()));
  }

  @GET
  @Path("/detail")
  @Requires(Role.VIEWER)
  @Operation(summary = "Shows the reason for a job's method, its definitions and its copy rate")
  public DetailWithDiff showDetail(@Context Caller caller, @PathParam("id") String id) {
    Job job = find(caller, id);
    JobDetail detail = jobs.detail(job.id());
    return new DetailWithDiff(detail, DefinitionDiff.of(job, detail));
  }

  @PATCH
  @Requires(Role.OPERATOR)
  @Operation(summary = "Changes options of an unfinished job")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = JobPatch.class)))
  public Job tune(
      @Context Caller caller,
      @PathParam("id") String id,
      @Context ContainerRequestContext request) {
    long jobId = find(caller, id).id();
    return bodies.read(request, JobPatch.class, patch -> jobs.tune(jobId, patch, caller.name()));
  }

  @POST
  @Path("/pause")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Pauses a job")
  public Job pauseJob(@Context Caller caller, @PathParam("id") String id) {
    return act(caller, id, JobAction.PAUSE);
  }

  @POST
  @Path("/resume")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Resumes a paused job")
  public Job resumeJob(@Context Caller caller, @PathParam("id") String id) {
    return act(caller, id, JobAction.RESUME);
  }

  @POST
  @Path("/cancel")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Cancels a job and removes what it made")
  public Job cancel(@Context Caller caller, @PathParam("id") String id) {
    return act(caller, id, JobAction.CANCEL);
  }

  @POST
  @Path("/cut-over")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Lets a job that is ready take effect")
  public Job cutOver(@Context Caller caller, @PathParam("id") String id) {
    return act(caller, id, JobAction.CUT_OVER);
  }

  @POST
  @Path("/revert")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Makes a job that undoes this one")
  @RequestBody(content = @Content(schema = @Schema(implementation = Revert.class)))
  public Job revert(
      @Context Caller caller,
      @PathParam("id") String id,
      @Context ContainerRequestContext request) {
    return jobs.revert(find(caller, id).id(), Revert.readOptions(bodies, request), caller.name());
  }

  @POST
  @Path("/retry")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Makes new jobs for a failed or cancelled one and the rest of its script")
  @RequestBody(content = @Content(schema = @Schema(implementation = Retry.class)))
  public SubmissionsResource.JobList retry(
      @Context Caller caller,
      @PathParam("id") String id,
      @Context ContainerRequestContext request) {
    long jobId = find(caller, id).id();
    return new SubmissionsResource.JobList(
        bodies.readOr(
            request,
            Retry.class,
            Retry.UNCHANGED,
            changes -> {
              RequestBodies.checkScript(changes.sql());
              return jobs.retry(jobId, changes, caller.name());
            }));
  }

  @POST
  @Path("/purge")
  @Requires(Role.ADMIN)
  @Operation(summary = "Drops all the tables that a job keeps for a revert")
  public Job purge(@Context Caller caller, @PathParam("id") String id) {
    return jobs.purge(find(caller, id).id(), caller.name());
  }

  private Job act(Caller caller, String id, JobAction action) {
    return jobs.act(find(caller, id).id(), action, caller.name());
  }

  private Job find(Caller caller, String id) {
    return caller.visible(jobs.get(Parameters.wholeNumber("id", id)));
  }
}
