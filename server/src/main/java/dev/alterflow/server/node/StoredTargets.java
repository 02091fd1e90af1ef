package dev.alterflow.server.node;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.jobs.Leftovers;
import dev.alterflow.activities.jobs.ledger.TargetGuard;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.schedule.Notifier;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobViews;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.LostTable;
import dev.alterflow.activities.jobs.store.MetadataStore;
import dev.alterflow.activities.jobs.store.ServerTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.JobState;
import dev.alterflow.api.Leftover;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Problem;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The configured targets, with their state in the metadata schema. */
final class StoredTargets implements Targets {
  private final MetadataStore store;
  private final TargetSet targets;
  private final Notifier bell;
  private final Controls controls;

  private final TargetGuard guard;
  private final Leftovers leftovers;

  StoredTargets(
      MetadataStore store,
      TargetSet targets,
      Notifier bell,
      Controls controls,
      TargetGuard guard,
      Leftovers leftovers) {
    this.guard = guard;
    this.leftovers = leftovers;
    this.store = store;
    this.targets = targets;
    this.bell = bell;
    this.controls = controls;
  }

  @Override
  public List<TargetStatus> list() {
    return store.read(
        "list",
        session -> {
          Map<String, Switches> switches = TargetTable.all(session);
          Map<String, Long> versions = TargetTable.versions(session);
          Map<String, Problem> problems = ServerTable.problems(session);
          Map<String, List<Long>> lost = LostTable.unacknowledged(session);
          Set<Long> allLost = LostTable.all(session);
          Map<String, List<KeptTable.Entry>> kept =
              KeptTable.all(session).stream()
                  .filter(entry -> !allLost.contains(entry.jobId()))
                  .collect(Collectors.groupingBy(KeptTable.Entry::target));
          return targets.all().stream()
              .map(
                  target ->
                      status(
                          target,
                          requireNonNull(switches.get(target.name())),
                          versions.getOrDefault(target.name(), 0L),
                          kept.getOrDefault(target.name(), List.of()),
                          problems.get(target.name()),
                          lost.getOrDefault(target.name(), List.of())))
              .toList();
        });
  }

  @Override
  public List<TargetCheck> checks(String name) {
    List<TargetCheck> checks = new ArrayList<>(ServerChecks.all(targets.get(name)));
    // The first check is that of the connection, without which there is no server to recognise.
    if (checks.get(0).ok()) {
      checks.add(identityCheck(name));
    }
    return checks;
  }

  private TargetCheck identityCheck(String name) {
    try {
      guard.check(name);
      return new TargetCheck(
          "identity",
          true,
          "The address leads to no other server than that of the target's earlier jobs",
          null);
    } catch (AlterflowException e) {
      return new TargetCheck("identity", false, e.problem().message(), null);
    }
  }

  @Override
  public TargetStatus setPaused(String name, boolean paused, String actor) {
    controls.setPaused(targets.get(name).name(), paused, actor);
    return status(name);
  }

  @Override
  public TargetStatus setMode(String name, SchedulingMode mode, String actor) {
    controls.setMode(targets.get(name).name(), mode, actor);
    return status(name);
  }

  @Override
  public TargetStatus accept(String name, String actor) {
    guard.accept(name, actor);
    return status(name);
  }

  @Override
  public List<Leftover> leftovers(String name) {
    return leftovers.list(name);
  }

  @Override
  public List<Leftover> dropLeftovers(String name, List<NamedObject> objects, String actor) {
    return leftovers.drop(name, objects, actor);
  }

  @Override
  public List<SchemaChange> changes(String name, long after, Duration limit) {
    String target = targets.get(name).name();
    return bell.await(
        target,
        limit,
        () -> store.read("list", session -> TargetTable.changes(session, target, after)),
        changes -> !changes.isEmpty());
  }

  @Override
  public List<Load> load() {
    List<JobViews.Count> counts = store.read("list", JobViews::counts);
    List<Load> loads = new ArrayList<>();
    for (Target target : targets.all()) {
      for (JobQueue lane : JobQueue.values()) {
        List<JobViews.Count> own =
            counts.stream()
                .filter(
                    count ->
                        count.target().equals(target.name())
                            && count.queue().equals(lane.wireName()))
                .toList();
        loads.add(
            new Load(
                target.name(),
                lane.wireName(),
                sum(own, JobState.RUNNING),
                sum(own, JobState.QUEUED)));
      }
    }
    return loads;
  }

  private TargetStatus status(String name) {
    return list().stream().filter(target -> target.name().equals(name)).findFirst().orElseThrow();
  }

  private static TargetStatus status(
      Target target,
      Switches switches,
      long version,
      List<KeptTable.Entry> entries,
      @Nullable Problem problem,
      List<Long> lostJobs) {
    List<TargetStatus.KeptTable> kept = new ArrayList<>();
    for (KeptTable.Entry entry : entries) {
      for (Kept.Table table : entry.kept().tables()) {
        kept.add(
            new TargetStatus.KeptTable(
                entry.jobId(),
                named(table.original()),
                named(table.keptAs()),
                table.bytes(),
                entry.expiresAt()));
      }
    }
    long bytes = kept.stream().mapToLong(TargetStatus.KeptTable::bytes).sum();
    return new TargetStatus(
        target.name(),
        switches.mode(),
        switches.paused(),
        version,
        target.settings().maxReorgJobs(),
        bytes,
        kept,
        problem,
        lostJobs);
  }

  private static NamedObject named(TableName table) {
    return new NamedObject(table.schema(), table.name());
  }

  private static long sum(List<JobViews.Count> counts, JobState state) {
    return counts.stream()
        .filter(count -> count.state() == state)
        .mapToLong(JobViews.Count::jobs)
        .sum();
  }
}
