package dev.alterflow.server.access;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;

/** Guards Dropwizard's admin pages, which run tasks and show every target's metrics. */
public final class AdminRequests {
  /** Load balancers and container runtimes probe these without a token. */
  private static final Set<String> PROBES = Set.of("/ping", "/healthcheck");

  private final Tokens tokens;
  private final boolean loopbackOnly;

  public AdminRequests(Tokens tokens, boolean loopbackOnly) {
    this.tokens = tokens;
    this.loopbackOnly = loopbackOnly;
  }

  public void require(HttpServletRequest request) {
    if (loopbackOnly) {
      LocalRequests.require(request);
    } else if (!PROBES.contains(
        request.getRequestURI().substring(request.getContextPath().length()))) {
      Caller caller = tokens.authenticate(request.getHeader("Authorization"));
      caller.require(Role.ADMIN);
      if (caller.scope() != null) {
        throw new AlterflowException(
            ErrorCode.FORBIDDEN,
            "The admin port needs a token for all targets, which '" + caller.name() + "' is not");
      }
    }
  }
}
