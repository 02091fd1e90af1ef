package dev.alterflow.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Requires;
import dev.alterflow.server.access.Role;
import dev.alterflow.server.metrics.NodeMetrics;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.function.Supplier;

/** What a node says about itself. */
@Path("/")
public final class NodeResource {
  private final NodeMetrics metrics;

  /** Generating it takes about a second, which start-up should not pay. */
  private final Supplier<String> openApi = Suppliers.memoize(() -> OpenApiDocument.generate());

  NodeResource(NodeMetrics metrics) {
    this.metrics = metrics;
  }

  @GET
  @Path("/metrics")
  @Produces(MediaType.TEXT_PLAIN)
  @Requires(Role.VIEWER)
  @Operation(summary = "Shows the node's metrics as Prometheus text")
  public Response showMetrics(@Context Caller caller) {
    return Response.ok(metrics.prometheusText(caller::sees), NodeMetrics.CONTENT_TYPE).build();
  }

  @GET
  @Path("/openapi.json")
  @Produces(MediaType.APPLICATION_JSON)
  @Requires(Role.VIEWER)
  @Operation(summary = "Describes this API")
  public Response describe() {
    return Response.ok(openApi.get().getBytes(UTF_8)).build();
  }
}
