package dev.alterflow.server.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.primitives.Ints;
import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Receipt;
import dev.alterflow.api.Submission;
import dev.alterflow.api.WireName;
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
import org.jspecify.annotations.Nullable;

/** Takes scripts, and lists the jobs made of them. */
@Path("/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class SubmissionsResource {

  /** Jobs, in the order that the route states. */
  public record JobList(List<Job> jobs) {}

  /** A plan for each statement, in script order. */
  public record PlanList(List<PlanWithDiff> plans) {}

  /** A plan, and the lines in which its two definitions differ. */
  public record PlanWithDiff(@JsonUnwrapped Plan plan, List<String> diff) {
    PlanWithDiff(Plan plan) {
      this(plan, DefinitionDiff.of(plan));
    }
  }

  private final Jobs jobs;
  private final RequestBodies bodies;

  SubmissionsResource(Jobs jobs, RequestBodies bodies) {
    this.jobs = jobs;
    this.bodies = bodies;
  }

  @POST
  @Path("/jobs")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Makes a job of each DDL statement of a script, all or none")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Submission.class)))
  @ApiResponse(
      responseCode = "202",
      description = "The jobs, in script order",
      content = @Content(schema = @Schema(implementation = Receipt.class)))
  public Response submit(
      @Context Caller caller,
      @Context ContainerRequestContext request,
      @Parameter(description = "A key that was seen before returns the same jobs")
          @HeaderParam("Idempotency-Key")
          @Nullable String key) {
    Parameters.checkIdempotencyKey(key);
    Receipt receipt =
        bodies.read(
            request,
            Submission.class,
            submission -> jobs.submit(checked(caller, submission), key, caller.name()));
    return Response.accepted(receipt).build();
  }

  @POST
  @Path("/plans")
  @Requires(Role.OPERATOR)
  @Operation(summary = "Says what each statement of a script would do, and changes nothing")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Submission.class)))
  public PlanList plan(@Context Caller caller, @Context ContainerRequestContext request) {
    List<Plan> plans =
        bodies.read(
            request, Submission.class, submission -> jobs.plan(checked(caller, submission)));
    return new PlanList(plans.stream().map(PlanWithDiff::new).toList());
  }

  @GET
  @Path("/jobs")
  @Requires(Role.VIEWER)
  @Operation(summary = "Lists jobs, newest first")
  public JobList listJobs(
      @Context Caller caller,
      @QueryParam("target") @Nullable String target,
      @QueryParam("database") @Nullable String database,
      @Parameter(description = "A name such as orders or shop.orders") @QueryParam("table")
          @Nullable String table,
      @Parameter(schema = @Schema(implementation = JobState.class)) @QueryParam("state")
          @Nullable String state,
      @QueryParam("submissionId") @Nullable String submissionId,
      @Parameter(description = "Only jobs submitted from this time on, or from this day in UTC")
          @QueryParam("since")
          @Nullable String since,
      @Parameter(
              description =
                  "Only jobs submitted before this time, or up to the end of this day in UTC")
          @QueryParam("until")
          @Nullable String until,
      @Parameter(description = "Only jobs with a lower id", schema = @Schema(type = "integer"))
          @QueryParam("before")
          @Nullable String before,
      @Parameter(description = "From 1 to 1000; 100 by default", schema = @Schema(type = "integer"))
          @QueryParam("limit")
          @Nullable String limit) {
    JobFilter filter =
        new JobFilter(
            Parameters.optional(target, caller::target),
            Parameters.text(database),
            Parameters.text(table),
            Parameters.optional(state, text -> WireName.parse(JobState.class, text)),
            Parameters.text(submissionId),
            Parameters.optional(before, text -> Parameters.wholeNumber("before", text)),
            Ints.saturatedCast(Parameters.number("limit", limit, JobFilter.DEFAULT_LIMIT)),
            Parameters.optional(since, JobFilter::parseSince),
            Parameters.optional(until, JobFilter::parseUntil));
    return new JobList(jobs.list(filter, caller.targets()));
  }

  private static Submission checked(Caller caller, Submission submission) {
    String target = caller.target(submission.target());
    RequestBodies.checkScript(submission.sql());
    return new Submission(target, submission.database(), submission.sql(), submission.options());
  }
}
