package dev.alterflow.server.http;

import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Requires;
import dev.alterflow.server.access.Role;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Set;

/** Tells a client what its token may do, so that it can offer just that. */
@Path("/v1/me")
@Produces(MediaType.APPLICATION_JSON)
public final class CallerResource {
  /** The holder of a token, and the targets that it may use. */
  public record Identity(String name, Role role, Set<String> targets) {}

  CallerResource() {}

  @GET
  @Requires(Role.VIEWER)
  @Operation(summary = "Shows who holds the token, and what it may do")
  public Identity showCaller(@Context Caller caller) {
    return new Identity(caller.name(), caller.role(), caller.targets());
  }
}
