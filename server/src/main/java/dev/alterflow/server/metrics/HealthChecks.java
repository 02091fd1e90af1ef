package dev.alterflow.server.metrics;

import com.codahale.metrics.health.HealthCheck;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.metrics.servlets.HealthCheckServlet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** Shows a node's health checks on the admin port. */
public final class HealthChecks {
  /** A check of a server that is away takes seconds, so several run at once. */
  private static final int THREADS = 16;

  private HealthChecks() {}

  /** Takes the checks by name; a check returns its problem, if it has one. */
  public static void register(
      Environment environment, Map<String, Supplier<Optional<String>>> checks) {
    checks.forEach(
        (name, problem) -> environment.healthChecks().register(name, new Check(problem)));
    ExecutorService threads =
        environment
            .lifecycle()
            .executorService("health-check-%d")
            .minThreads(THREADS)
            .maxThreads(THREADS)
            .allowCoreThreadTimeOut(true)
            .build();
    environment.getAdminContext().setAttribute(HealthCheckServlet.HEALTH_CHECK_EXECUTOR, threads);
  }

  private static final class Check extends HealthCheck {
    private final Supplier<Optional<String>> problem;

    Check(Supplier<Optional<String>> problem) {
      this.problem = problem;
    }

    @Override
    protected Result check() {
      return problem.get().map(Result::unhealthy).orElseGet(Result::healthy);
    }
  }
}
