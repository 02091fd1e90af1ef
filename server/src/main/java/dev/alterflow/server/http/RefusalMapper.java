package dev.alterflow.server.http;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.io.EofException;
import org.glassfish.jersey.message.internal.HeaderValueException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever a route throws into a {@link Refusal}. */
final class RefusalMapper implements ExceptionMapper<Throwable> {
  private static final Logger LOG = LoggerFactory.getLogger(RefusalMapper.class);

  private final BooleanSupplier stopping;

  RefusalMapper(BooleanSupplier stopping) {
    this.stopping = stopping;
  }

  @Override
  public Response toResponse(Throwable failure) {
    if (failure instanceof AlterflowException refusal) {
      if (refusal.is(ErrorCode.INTERNAL)) {
        LOG.error("A request failed", failure);
      }
      return Refusal.of(refusal.problem()).response(Refusal.status(refusal)).build();
    }
    if (failure instanceof WebApplicationException routing) {
      return withStatus(routing.getResponse().getStatus())
          .header(HttpHeaders.ALLOW, routing.getResponse().getHeaderString(HttpHeaders.ALLOW))
          .build();
    }
    // An EofException means that the client closed the connection before its reply.
    if (failure instanceof HeaderValueException || failure instanceof EofException) {
      return withStatus(400).build();
    }
    // A request that outlasts the node finds its pools closed, which is no bug.
    if (stopping.getAsBoolean()) {
      return withStatus(503).build();
    }
    LOG.error("A request failed", failure);
    return withStatus(500).build();
  }

  private static Response.ResponseBuilder withStatus(int status) {
    return Refusal.ofStatus(status).response(status);
  }
}
