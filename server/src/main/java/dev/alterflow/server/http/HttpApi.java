package dev.alterflow.server.http;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.activities.jobs.Targets;
import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.server.access.AdminRequests;
import dev.alterflow.server.access.LocalRequests;
import dev.alterflow.server.access.RouteGuard;
import dev.alterflow.server.access.Tokens;
import dev.alterflow.server.metrics.NodeMetrics;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.setup.JerseyEnvironment;
import jakarta.servlet.DispatcherType;
import java.io.Closeable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.glassfish.jersey.server.ServerProperties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the routes, the dashboard and their guards on a Dropwizard environment. */
public final class HttpApi implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpApi.class);

  /** Most requests end well within this, and the handover of jobs must not wait for the rest. */
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(1);

  private final LongPolls longPolls = new LongPolls();
  private final Tokens tokens;
  private final Environment environment;

  public HttpApi(Tokens tokens, Environment environment) {
    this.environment = environment;
    this.tokens = tokens;
  }

  public void addRoutes(Jobs jobs, Rollouts rollouts, Targets targets, NodeMetrics metrics) {
    JerseyEnvironment jersey = environment.jersey();
    RequestBodies bodies = new RequestBodies(!tokens.isEmpty());
    environment.metrics().registerGauge("alterflow_waiting_requests", longPolls::count);
    jersey.property(ServerProperties.BV_FEATURE_DISABLE, true);
    jersey.register(new RouteGuard(tokens));
    jersey.register(new RouteGuard.CallerBinder());
    jersey.register(new RefusalMapper(longPolls::isClosed));
    jersey.register(new UnreadBodies());
    jersey.register(new SubmissionsResource(jobs, bodies));
    jersey.register(new JobResource(jobs, bodies, longPolls));
    jersey.register(new RolloutsResource(rollouts, bodies));
    jersey.register(new RolloutResource(rollouts, bodies, longPolls));
    jersey.register(new TargetsResource(targets, bodies, longPolls));
    jersey.register(new CallerResource());
    jersey.register(new NodeResource(metrics));
    jersey.register(new DashboardResource());
  }

  public void guardPorts(boolean adminLoopbackOnly) {
    environment
        .servlets()
        .addFilter("gate", new Gate(tokens.isEmpty() ? LocalRequests::require : request -> {}))
        .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    environment
        .admin()
        .addFilter("gate", new Gate(new AdminRequests(tokens, adminLoopbackOnly)::require))
        .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    environment.getApplicationContext().setErrorHandler(new JettyRefusals());
    environment
        .lifecycle()
        .addEventListener(
            new LifeCycle.Listener() {
              // The server's own handler answers the requests that are too broken to reach a
              // context.
              @Override
              public void lifeCycleStarting(LifeCycle server) {
                ((Server) server).setErrorHandler(new JettyRefusals());
              }
            });
  }

  /** Refuses new requests, ends those that wait, and gives the others a moment to finish. */
  @Override
  public void close() {
    Server server = environment.getApplicationContext().getServer();
    Future<?> drained =
        server != null && server.isStopping()
            ? server.getDescendant(GracefulHandler.class).shutdown()
            : CompletableFuture.completedFuture(null);
    longPolls.close();
    try {
      Uninterruptibles.getUninterruptibly(drained, DRAIN_TIMEOUT);
    } catch (ExecutionException | TimeoutException e) {
      LOG.info("Stopping with requests still under way");
    }
  }
}
