package dev.alterflow.server.node;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.uber.m3.tally.Scope;
import dev.alterflow.activities.jobs.Housekeeping;
import dev.alterflow.activities.jobs.KeptTables;
import dev.alterflow.activities.jobs.Leftovers;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.jobs.submit.Submissions;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.activities.steps.JobActivities;
import dev.alterflow.activities.steps.StepRunner;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.WaitingFor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node without its HTTP front: the stores, the worker pools and the background chores. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** A target that does not answer holds a janitor's thread for some seconds. */
  private static final int JANITOR_THREADS = 4;

  private final MetadataStore store;
  private final TargetSet targetSet;
  private final TemporalLink temporal;
  private final Dispatcher dispatcher;
  private final WorkerPools workers;
  private final Jobs jobs;
  private final Targets targets;
  private final ScheduledExecutorService reconciling = threads(1, "reconciler");
  private final ScheduledExecutorService cleaning = threads(JANITOR_THREADS, "janitor-%d");

  private Node(
      NodeSettings settings,
      MetadataStore store,
      TemporalLink temporal,
      Timings timings,
      FaultPoints faults) {
    this.temporal = temporal;
    this.store = store;
    targetSet = new TargetSet(settings.targets());
    JobSearchAttributes attributes = new JobSearchAttributes(temporal.client());
    Notifier bell = new Notifier();
    dispatcher = new Dispatcher(temporal, attributes, bell, settings.generalWorkers() > 0);
    Scheduler scheduler = new Scheduler(targetSet, dispatcher, bell);
    Controls controls = new Controls(store, scheduler);
    TargetGuard guard = new TargetGuard(store, targetSet, scheduler);
    KeptTables kept = new KeptTables(store, targetSet, guard);
    Leftovers leftovers = new Leftovers(store, targetSet, guard);
    jobs =
        new StoredJobs(
            store,
            targetSet,
            bell,
            new Submissions(store, targetSet, guard, dispatcher),
            controls,
            kept,
            leftovers,
            temporal);
    targets = new StoredTargets(store, targetSet, bell, controls, guard, leftovers);
    StepRunner runner =
        new StepRunner(
            store, targetSet, timings, faults, settings.generalWorkers(), settings.reorgWorkers());
    workers =
        new WorkerPools(
            settings,
            runner,
            new JobActivities(runner, store, scheduler, bell, timings, faults),
            temporal);

    Reconciler reconciler = new Reconciler(store, targetSet, scheduler, controls, dispatcher);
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
          }
        });
    for (Target target : targetSet.all()) {
      repeat(
          cleaning,
          "Cleaning target " + target.name(),
          Housekeeping.INTERVAL,
          new Housekeeping(store, kept, guard, target));
    }
  }

  /** Migrates the metadata schema and starts work. Temporal and the targets may be away. */
  public static Node start(
      NodeSettings settings, Timings timings, FaultPoints faults, Scope temporalMetrics) {

    MetadataStore store = MetadataStore.open(settings.metadata(), timings);
    try {
      store.writeAtStartUp(
          "update",
          session ->
              settings.targets().forEach(target -> TargetTable.register(session, target.name())));
      return new Node(
          settings, store, new TemporalLink(settings.temporal(), temporalMetrics), timings, faults);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  public Jobs jobs() {
    return jobs;
  }

  public Targets targets() {
    return targets;
  }

  /** Each check returns what is wrong, or nothing. */
  public Map<String, Supplier<Optional<String>>> healthChecks() {
    Map<String, Supplier<Optional<String>>> checks = new LinkedHashMap<>();
    checks.put("metadata", () -> problemOf(() -> store.read("get", TargetTable::all)));
    checks.put(
        "temporal",
        () -> temporal.probe() ? Optional.empty() : temporal.outage().map(WaitingFor::message));
    for (Target target : targetSet.all()) {
      checks.put(
          "target-" + target.name(),
          () -> problemOf(() -> targetSet.ask(target.name(), ServerFacts::read)));
    }
    return checks;
  }

  /** Hands running steps over to other nodes, or to this one's next start. */
  @Override
  public void close() {
    reconciling.shutdownNow();
    cleaning.shutdownNow();
    workers.close();
    dispatcher.close();
    temporal.close();
    targetSet.close();
    store.close();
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
            if (e instanceof AlterflowException || e instanceof MySqlException) {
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
