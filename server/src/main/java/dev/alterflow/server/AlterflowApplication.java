package dev.alterflow.server;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Closer;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.Json;
import dev.alterflow.server.config.AlterflowConfiguration;
import dev.alterflow.server.config.ConfigurationFile;
import dev.alterflow.server.gateway.Gateway;
import dev.alterflow.server.http.HttpApi;
import dev.alterflow.server.metrics.HealthChecks;
import dev.alterflow.server.metrics.NodeMetrics;
import dev.alterflow.server.node.Node;
import dev.alterflow.server.node.NodeSettings;
import io.dropwizard.core.Application;
import io.dropwizard.core.cli.ServerCommand;
import io.dropwizard.core.server.AbstractServerFactory;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.sourceforge.argparse4j.inf.Namespace;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node: the worker pools, with Dropwizard around them for the API, metrics and health. */
public final class AlterflowApplication extends Application<AlterflowConfiguration> {
  private static final Logger LOG = LoggerFactory.getLogger(AlterflowApplication.class);

  private final FaultPoints faultPoints;

  /** What {@link #run} has started. It closes in reverse order. */
  private final Closer started = Closer.create();

  public AlterflowApplication(FaultPoints faultPoints) {
    this.faultPoints = faultPoints;
  }

  @Override
  public String getName() {
    return "alterflow";
  }

  @Override
  public void initialize(Bootstrap<AlterflowConfiguration> bootstrap) {
    bootstrap.setObjectMapper(Json.newMapper());
    bootstrap.setConfigurationFactoryFactory(
        (type, validator, mapper, prefix) -> new ConfigurationFile(validator, System.getenv()));
  }

  /** Runs Dropwizard's server command, and returns once the node listens. SIGTERM stops it. */
  void serve(String configurationFile) throws Exception {
    Bootstrap<AlterflowConfiguration> bootstrap = new Bootstrap<>(this);
    initialize(bootstrap);
    bootstrap.registerMetrics();
    new ServerCommand<>(this).run(bootstrap, new Namespace(Map.of("file", configurationFile)));
  }

  @Override
  public void run(AlterflowConfiguration configuration, Environment environment) {
    configuration.listeners().requireFree();
    ((AbstractServerFactory) configuration.getServerFactory())
        .setRegisterDefaultExceptionMappers(false);
    environment.lifecycle().addEventListener(new Stop());
    environment
        .lifecycle()
        .addServerLifecycleListener(server -> LOG.info("Listening on {}", addresses(server)));

    NodeSettings settings = configuration.nodeSettings();
    NodeMetrics metrics =
        new NodeMetrics(
            environment.metrics(), settings.targets().stream().map(TargetSettings::name).toList());
    started.register(metrics);
    // A port that is taken must be found before the workers take on jobs.
    List<Gateway> gateways = configuration.gateways().stream().map(Gateway::new).toList();
    Node node = Node.start(settings, metrics, faultPoints, metrics.temporalScope());
    started.register(node::close);
    gateways.forEach(gateway -> started.register(gateway).serve(node.jobs(), node.clientRights()));
    metrics.countJobs(node.targets(), node.rollouts());
    HealthChecks.register(environment, node.healthChecks());

    HttpApi api = started.register(new HttpApi(configuration.accessTokens(), environment));
    api.guardPorts(configuration.listeners().isAdminLoopbackOnly());
    api.addRoutes(node.jobs(), node.rollouts(), node.targets(), metrics);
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
    @Override
    public void lifeCycleStopping(LifeCycle server) {
      LOG.info("Stopping. Unfinished jobs go on when another node takes them, or this one is back");
      try {
        started.close();
      } catch (IOException | RuntimeException e) {
        LOG.warn("Could not stop cleanly", e);
      }
    }
  }
}
