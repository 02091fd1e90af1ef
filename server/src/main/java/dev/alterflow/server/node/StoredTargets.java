package dev.alterflow.server.node;

import static java.util.Objects.requireNonNull;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.jobs.schedule.Controls;
import dev.alterflow.activities.jobs.store.JobQueue;
import dev.alterflow.activities.jobs.store.JobViews;
import dev.alterflow.activities.jobs.store.KeptTable;
import dev.alterflow.activities.jobs.store.TargetTable;
import dev.alterflow.activities.jobs.store.TargetTable.Switches;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.steps.Services;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The configured targets, with their state in the metadata schema. */
final class StoredTargets implements Targets {
  private final Services services;
  private final Controls controls;

  StoredTargets(Services services, Controls controls) {
    this.services = services;
    this.controls = controls;
  }

  @Override
  public List<TargetStatus> list() {
    return services
        .store()
        .read(
            "list",
            session -> {
              Map<String, Switches> switches = TargetTable.all(session);
              Map<String, Long> versions = TargetTable.versions(session);
              Map<String, List<KeptTable.Entry>> kept =
                  KeptTable.all(session).stream()
                      .collect(Collectors.groupingBy(KeptTable.Entry::target));
              return services.targets().all().stream()
                  .map(
                      target ->
                          status(
                              target,
                              requireNonNull(switches.get(target.name())),
                              versions.getOrDefault(target.name(), 0L),
                              kept.getOrDefault(target.name(), List.of())))
                  .toList();
            });
  }

  @Override
  public List<TargetCheck> checks(String name) {
    return ServerChecks.all(services.targets().get(name));
  }

  @Override
  public TargetStatus setPaused(String name, boolean paused, String actor) {
    controls.setPaused(services.targets().get(name).name(), paused, actor);
    return status(name);
  }

  @Override
  public TargetStatus setMode(String name, SchedulingMode mode, String actor) {
    controls.setMode(services.targets().get(name).name(), mode, actor);
    return status(name);
  }

  @Override
  public List<SchemaChange> changes(String name, long after, Duration limit) {
    String target = services.targets().get(name).name();
    return services
        .bell()
        .await(
            target,
            limit,
            () ->
                services
                    .store()
                    .read("list", session -> TargetTable.changes(session, target, after)),
            changes -> !changes.isEmpty());
  }

  @Override
  public List<Load> load() {
    List<JobViews.Count> counts = services.store().read("list", JobViews::counts);
    List<Load> loads = new ArrayList<>();
    for (Target target : services.targets().all()) {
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
      Target target, Switches switches, long version, List<KeptTable.Entry> entries) {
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
        kept);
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
