package dev.alterflow.server.node;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.uber.m3.tally.Scope;
import dev.alterflow.activities.jobs.JobSystem;
import dev.alterflow.activities.jobs.Jobs;
import dev.alterflow.activities.jobs.Targets;
import dev.alterflow.activities.jobs.rights.ClientRights;
import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.WaitingFor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node without its HTTP front: the jobs layer, the worker pools and the background tasks. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** A target that does not answer holds one of these for some seconds. */
  private static final int HOUSEKEEPING_THREADS = 4;

  private final List<String> targetNames;
  private final TemporalLink temporal;
  private final Dispatcher dispatcher;
  private final JobSystem system;
  private final WorkerPools workers;
  private final ScheduledExecutorService reconciling = threads(1, "reconciler");
  private final ScheduledExecutorService announcing = threads(1, "webhooks");
  private final ScheduledExecutorService housekeeping =
      threads(HOUSEKEEPING_THREADS, "housekeeping-%d");

  private Node(NodeSettings settings, TemporalLink temporal, Timings timings, FaultPoints faults) {
    this.temporal = temporal;
    targetNames = settings.targets().stream().map(target -> target.name()).sorted().toList();
    JobSearchAttributes attributes = new JobSearchAttributes(temporal.client());
    Notifier notifier = new Notifier();
    dispatcher = new Dispatcher(temporal, attributes, notifier, settings.generalWorkers() > 0);
    system =
        JobSystem.open(
            settings.metadata(),
            settings.targets(),
            settings.webhooks(),
            dispatcher,
            notifier,
            timings);
    WebhookDispatcher webhooks = new WebhookDispatcher(temporal, system.deliveries());
    workers = new WorkerPools(settings, system, faults, temporal, webhooks);
    if (!settings.webhooks().isEmpty()) {
      repeat(announcing, "Sending webhooks", WebhookDispatcher.INTERVAL, webhooks);
    }
    repeat(
        announcing,
        "Pruning webhook events",
        WebhookDispatcher.PRUNE_INTERVAL,
        system::pruneDeliveries);
    Reconciler reconciler = new Reconciler(system.reconciliation(), dispatcher);
    RolloutReconciler rolloutReconciler =
        new RolloutReconciler(system.rollouts(), temporal, dispatcher.rollouts());
    repeat(
        reconciling,
        "Reconciling",
        Reconciler.INTERVAL,
        () -> {
          // The workers can only start once Temporal answers, which may be long after the node.
          if (temporal.probe()) {
            attributes.check();
            workers.start();
            reconciler.run();
            rolloutReconciler.run();
          }
        });
    system
        .housekeeping()
        .forEach(
            (target, task) ->
                repeat(
                    housekeeping,
                    "Housekeeping on target " + target,
                    JobSystem.HOUSEKEEPING_INTERVAL,
                    task));
  }

  /** Migrates the metadata schema and starts work. Temporal and the targets may be away. */
  public static Node start(
      NodeSettings settings, Timings timings, FaultPoints faults, Scope temporalMetrics) {
    TemporalLink temporal = new TemporalLink(settings.temporal(), temporalMetrics);
    try {
      return new Node(settings, temporal, timings, faults);
    } catch (RuntimeException e) {
      temporal.close();
      throw e;
    }
  }

  public Jobs jobs() {
    return system.jobs();
  }

  public Rollouts rollouts() {
    return system.rollouts();
  }

  public ClientRights clientRights() {
    return system.clientRights();
  }

  public Targets targets() {
    return system.targets();
  }

  /** Each check returns what is wrong, or nothing. */
  public Map<String, Supplier<Optional<String>>> healthChecks() {
    Map<String, Supplier<Optional<String>>> checks = new LinkedHashMap<>();
    checks.put("metadata", () -> problemOf(system::pingMetadata));
    checks.put(
        "temporal",
        () -> temporal.probe() ? Optional.empty() : temporal.outage().map(WaitingFor::message));
    for (String target : targetNames) {
      checks.put("target-" + target, () -> problemOf(() -> targets().ping(target)));
    }
    return checks;
  }

  /** Hands running steps over to other nodes, or to this one's next start. */
  @Override
  public void close() {
    reconciling.shutdownNow();
    announcing.shutdownNow();
    housekeeping.shutdownNow();
    workers.close();
    dispatcher.close();
    temporal.close();
    system.close();
  }

  private static Optional<String> problemOf(Runnable check) {
    try {
      check.run();
      return Optional.empty();
    } catch (AlterflowException e) {
      return Optional.of(e.problem().message());
    }
  }

  /**
   * Runs a background task for as long as the node does. The executor would drop a task that
   * throws, and tell nobody. An outage is logged once a minute rather than at every run.
   */
  private static void repeat(
      ScheduledExecutorService executor, String name, Duration interval, Runnable task) {
    Cache<String, Boolean> logged =
        CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).maximumSize(10).build();
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            if (executor.isShutdown() || logged.asMap().putIfAbsent(e.toString(), true) != null) {
              return;
            }
            if (e instanceof AlterflowException) {
              LOG.warn("{} failed, and will be tried again: {}", name, e.getMessage());
            } else {
              LOG.error("{} failed, and will be tried again", name, e);
            }
          }
        };
    Future<?> unused =
        executor.scheduleWithFixedDelay(guarded, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static ScheduledExecutorService threads(int count, String names) {
    return Executors.newScheduledThreadPool(
        count, new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build());
  }
}
