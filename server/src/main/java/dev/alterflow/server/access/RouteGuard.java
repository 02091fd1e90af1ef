package dev.alterflow.server.access;

import jakarta.annotation.security.PermitAll;
import jakarta.inject.Inject;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.glassfish.jersey.internal.inject.AbstractBinder;
import org.glassfish.jersey.process.internal.RequestScoped;

/** Checks the token and its role on every route that is not marked {@link PermitAll}. */
public final class RouteGuard implements DynamicFeature {
  private static final String CALLER = Caller.class.getName();

  private final Tokens tokens;

  public RouteGuard(Tokens tokens) {
    this.tokens = tokens;
  }

  @Override
  public void configure(ResourceInfo route, FeatureContext context) {
    Method method = route.getResourceMethod();
    if (method.isAnnotationPresent(PermitAll.class)) {
      return;
    }
    Requires requires = method.getAnnotation(Requires.class);
    context.register(new RoleCheck(tokens, requires == null ? Role.ADMIN : requires.value()));
  }

  private record RoleCheck(Tokens tokens, Role needed) implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      Caller caller = tokens.authenticate(request.getHeaderString(HttpHeaders.AUTHORIZATION));
      caller.require(needed);
      request.setProperty(CALLER, caller);
    }
  }

  /** Lets a route take a {@code @Context Caller}. */
  public static final class CallerBinder extends AbstractBinder {
    @Override
    protected void configure() {
      bindFactory(CurrentCaller.class).to(Caller.class).proxy(false).in(RequestScoped.class);
    }
  }

  static final class CurrentCaller implements Supplier<Caller> {
    private final ContainerRequestContext request;

    @Inject
    CurrentCaller(ContainerRequestContext request) {
      this.request = request;
    }

    @Override
    public Caller get() {
      return (Caller) request.getProperty(CALLER);
    }
  }
}
