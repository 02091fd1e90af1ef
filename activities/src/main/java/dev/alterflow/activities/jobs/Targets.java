package dev.alterflow.activities.jobs;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Kept;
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
import dev.alterflow.activities.mysql.ServerFacts;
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

/** What a node can do with targets. Every refusal is an {@link AlterflowException}. */
public final class Targets {
  /** How many unfinished jobs a target has in the queue "general" or "reorg". */
  public record Load(String target, String queue, long running, long queued) {}

  private final MetadataStore store;
  private final TargetSet targets;
  private final Notifier notifier;
  private final Controls controls;

  private final TargetGuard guard;
  private final Leftovers leftovers;

  Targets(
      MetadataStore store,
      TargetSet targets,
      Notifier notifier,
      Controls controls,
      TargetGuard guard,
      Leftovers leftovers) {

    this.store = store;
    this.targets = targets;
    this.notifier = notifier;
    this.controls = controls;
    this.guard = guard;
    this.leftovers = leftovers;
  }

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

  public List<TargetCheck> checks(String name) {
    List<TargetCheck> checks = new ArrayList<>(ServerChecks.all(targets.get(name)));
    // The first check is that of the connection, without which there is no server to recognise.
    if (checks.get(0).ok()) {
      checks.add(identityCheck(name));
    }
    return checks;
  }

  /** Throws UNAVAILABLE unless the target answers. */
  public void ping(String name) {
    targets.ask(name, ServerFacts::read);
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

  public TargetStatus setPaused(String name, boolean paused, String actor) {
    controls.setPaused(targets.get(name).name(), paused, actor);
    return status(name);
  }

  public TargetStatus setMode(String name, SchedulingMode mode, String actor) {
    controls.setMode(targets.get(name).name(), mode, actor);
    return status(name);
  }

  /** Takes the server at the target's address, as it is now, for the target's own. */
  public TargetStatus accept(String name, String actor) {
    guard.accept(name, actor);
    return status(name);
  }

  /** Lists the working tables and schemas that no job owns. */
  public List<Leftover> leftovers(String name) {
    return leftovers.list(name);
  }

  /** Drops these leftovers, and returns them. */
  public List<Leftover> dropLeftovers(String name, List<NamedObject> objects, String actor) {
    return leftovers.drop(name, objects, actor);
  }

  /** Returns up to 1000 changes after that version; blocks up to the limit if there is none. */
  public List<SchemaChange> changes(String name, long after, Duration limit) {
    String target = targets.get(name).name();
    return notifier.await(
        target,
        limit,
        () -> store.read("list", session -> TargetTable.changes(session, target, after)),
        changes -> !changes.isEmpty());
  }

  /** Returns a row for every target and queue, zeros included. */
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
