package dev.alterflow.server;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Closer;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.Json;
import dev.alterflow.server.config.AlterflowConfiguration;
import dev.alterflow.server.config.ConfigurationFile;
import dev.alterflow.server.http.HttpApi;
import dev.alterflow.server.metrics.HealthChecks;
import dev.alterflow.server.metrics.NodeMetrics;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.node.NodeSettings;
import io.dropwizard.core.Application;
import io.dropwizard.core.server.AbstractServerFactory;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node: the worker pools, with Dropwizard around them for the API, metrics and health. */
public final class AlterflowApplication extends Application<AlterflowConfiguration> {
  private static final Logger LOG = LoggerFactory.getLogger(AlterflowApplication.class);

  private final FaultPoints faultPoints;
  private final Bootstrap<AlterflowConfiguration> bootstrap = new Bootstrap<>(this);

  /** What {@link #run} has started. It closes in reverse order. */
  private final Closer started = Closer.create();

  public AlterflowApplication(FaultPoints faultPoints) {
    this.faultPoints = faultPoints;
  }

  @Override
  public String getName() {
    return "alterflow";
  }

  public AlterflowConfiguration read(Path file, Map<String, String> variables) {
    return new ConfigurationFile(bootstrap.getValidatorFactory().getValidator(), variables)
        .read(file);
  }

  /**
   * Starts the node; stopping the server, as SIGTERM does, stops it. These are the steps of
   * Dropwizard's own server command, which would answer any failure with two stack traces.
   */
  public Server start(AlterflowConfiguration configuration) throws Exception {
    configuration.listeners().requireFree();
    configuration.getLoggingFactory().configure(bootstrap.getMetricRegistry(), getName());
    Environment environment = newEnvironment(configuration);
    try {
      run(configuration, environment);
      Server server = configuration.getServerFactory().build(environment);
      HttpApi.refuseInJson(server);
      server.addEventListener(new Stop(configuration));
      server.start();
      LOG.info("Listening on {}", addresses(server));
      return server;
    } catch (Exception e) {
      started.close();
      throw e;
    }
  }

  @Override
  public void run(AlterflowConfiguration configuration, Environment environment) {
    NodeSettings settings = configuration.nodeSettings();
    NodeMetrics metrics =
        new NodeMetrics(
            environment.metrics(), settings.targets().stream().map(TargetSettings::name).toList());
    started.register(metrics);
    Node node = Node.start(settings, metrics, faultPoints, metrics.temporalScope());
    started.register(node::close);
    metrics.countJobs(node.targets());
    HealthChecks.register(environment, node.healthChecks());

    HttpApi api = started.register(new HttpApi(configuration.accessTokens(), environment));
    api.guardPorts(configuration.listeners().isAdminLoopbackOnly());
    api.addRoutes(node.jobs(), node.targets(), metrics);
  }

  private Environment newEnvironment(AlterflowConfiguration configuration) {
    bootstrap.registerMetrics();
    Environment environment =
        new Environment(
            getName(),
            Json.newMapper(),
            bootstrap.getValidatorFactory(),
            bootstrap.getMetricRegistry(),
            bootstrap.getClassLoader(),
            bootstrap.getHealthCheckRegistry(),
            configuration);
    configuration.getMetricsFactory().configure(environment.lifecycle(), environment.metrics());
    ((AbstractServerFactory) configuration.getServerFactory())
        .setRegisterDefaultExceptionMappers(false);
    configuration.getServerFactory().configure(environment);
    configuration
        .getHealthFactory()
        .ifPresent(
            health ->
                health.configure(
                    environment.lifecycle(),
                    environment.servlets(),
                    environment.jersey(),
                    environment.health(),
                    environment.getObjectMapper(),
                    getName()));
    return environment;
  }

  private static String addresses(Server server) {
    return Arrays.stream(server.getConnectors())
        .map(NetworkConnector.class::cast)
        .map(
            connector ->
                "%s:%d (%s)"
                    .formatted(
                        requireNonNullElse(connector.getHost(), "0.0.0.0"),
                        connector.getLocalPort(),
                        connector.getName()))
        .collect(joining(" and "));
  }

  /** Hands the jobs over when the stop begins. A managed object would wait for Jetty's drain. */
  private final class Stop implements LifeCycle.Listener {
    private final AlterflowConfiguration configuration;

    Stop(AlterflowConfiguration configuration) {
      this.configuration = configuration;
    }

    @Override
    public void lifeCycleStopping(LifeCycle server) {
      LOG.info("Stopping. Unfinished jobs go on when another node takes them, or this one is back");
      try {
        started.close();
      } catch (IOException | RuntimeException e) {
        LOG.warn("Could not stop cleanly", e);
      }
    }

    @Override
    public void lifeCycleStopped(LifeCycle server) {
      configuration.getLoggingFactory().stop();
    }
  }
}
