package dev.alterflow.activities.jobs;

import static java.util.stream.Collectors.toMap;

import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.rights.ClientRights;
import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.schedule.Scheduler;
import dev.alterflow.activities.jobs.schedule.Workflows;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.activities.jobs.submit.Submissions;
import dev.alterflow.activities.jobs.webhook.Deliveries;
import dev.alterflow.activities.jobs.webhook.Webhook;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.TargetSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Builds the jobs layer for one node, and owns its connections to the metadata and the targets. */
public final class JobSystem implements AutoCloseable {
  /** How often each of the {@link #housekeeping} tasks should run. */
  public static final Duration HOUSEKEEPING_INTERVAL = Duration.ofSeconds(2);

  private final MetadataStore store;
  private final TargetSet targetSet;
  private final List<Deliveries> deliveries;
  private final Timings timings;
  private final Notifier notifier;
  private final Scheduler scheduler;
  private final TargetGuard guard;
  private final KeptTables kept;
  private final Jobs jobs;
  private final Targets targets;
  private final Rollouts rollouts;
  private final Reconciliation reconciliation;

  private JobSystem(
      MetadataStore store,
      TargetSet targetSet,
      List<Webhook> webhooks,
      Workflows workflows,
      Notifier notifier,
      Timings timings) {
    this.store = store;
    this.targetSet = targetSet;
    this.notifier = notifier;
    this.timings = timings;
    deliveries = webhooks.stream().map(webhook -> new Deliveries(store, webhook)).toList();
    scheduler = new Scheduler(targetSet, workflows, notifier);
    guard = new TargetGuard(store, targetSet, scheduler);
    kept = new KeptTables(store, targetSet, guard);
    Controls controls = new Controls(store, scheduler);
    Leftovers leftovers = new Leftovers(store, targetSet, guard);
    Submissions submissions = new Submissions(store, targetSet, guard, workflows);
    jobs = new Jobs(store, targetSet, notifier, submissions, controls, kept, leftovers, workflows);
    targets = new Targets(store, targetSet, notifier, controls, guard, leftovers);
    rollouts = new Rollouts(store, targetSet, guard, submissions, controls, notifier, workflows);
    reconciliation = new Reconciliation(store, targetSet, scheduler, controls, guard);
  }

  /** Connects to the metadata schema and migrates it. The targets may be away. */
  public static JobSystem open(
      Login metadata,
      List<TargetSettings> targets,
      List<Webhook> webhooks,
      Workflows workflows,
      Notifier notifier,
      Timings timings) {
    MetadataStore store =
        MetadataStore.open(
            metadata, timings, webhooks.stream().map(Webhook::subscription).toList());
    try {
      store.writeAtStartUp(
          "update",
          session -> targets.forEach(target -> TargetTable.register(session, target.name())));
      return new JobSystem(store, new TargetSet(targets), webhooks, workflows, notifier, timings);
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

  public ClientRights clientRights() {
    return new ClientRights(targetSet);
  }

  public Rollouts rollouts() {
    return rollouts;
  }

  public Reconciliation reconciliation() {
    return reconciliation;
  }

  /** Returns a new background task for each target, by the target's name. */
  public Map<String, Runnable> housekeeping() {
    return targetSet.all().stream()
        .collect(toMap(Target::name, target -> new Housekeeping(store, kept, guard, target)));
  }

  /** Returns the queue of each webhook. */
  public List<Deliveries> deliveries() {
    return deliveries;
  }

  public void pruneDeliveries() {
    Deliveries.prune(store);
  }

  /** Throws UNAVAILABLE unless the metadata server answers. */
  public void pingMetadata() {
    store.read("get", TargetTable::all);
  }

  // The rest is what the steps of a job are built from. The server has no use for it.

  public MetadataStore store() {
    return store;
  }

  public TargetSet targetSet() {
    return targetSet;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public TargetGuard guard() {
    return guard;
  }

  public Notifier notifier() {
    return notifier;
  }

  public Timings timings() {
    return timings;
  }

  @Override
  public void close() {
    rollouts.close();
    targetSet.close();
    store.close();
  }
}
