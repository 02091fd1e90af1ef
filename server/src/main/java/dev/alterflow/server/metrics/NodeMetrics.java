package dev.alterflow.server.metrics;

import com.codahale.metrics.MetricRegistry;
import com.uber.m3.tally.RootScopeBuilder;
import com.uber.m3.tally.Scope;
import com.uber.m3.tally.ScopeCloseException;
import dev.alterflow.activities.jobs.Targets;
import dev.alterflow.activities.jobs.rollout.Rollouts;
import dev.alterflow.activities.jobs.store.Timings;
import dev.alterflow.api.MemberState;
import dev.alterflow.workflows.Step;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.dropwizard.DropwizardExports;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A node's metrics. Each series is registered at start-up, so that alerts find it before the first
 * job.
 */
public final class NodeMetrics implements Timings, Closeable {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private static final String RUNNING = "alterflow_running_jobs";
  private static final String QUEUED = "alterflow_queued_jobs";

  private static final String MEMBERS = "alterflow_rollout_members";

  private record Timing(String name, String label, String help) {}

  private final MetricRegistry registry;
  private final LabelledMetrics metrics;
  private final Scope temporalScope;
  private final List<String> targetNames;
  private final Map<String, String> help = new HashMap<>();
  private volatile @Nullable JobCounts counts;

  public NodeMetrics(MetricRegistry registry, List<String> targetNames) {
    this.registry = registry;
    this.metrics = new LabelledMetrics(registry);
    this.targetNames = List.copyOf(targetNames);
    this.temporalScope =
        new RootScopeBuilder()
            .reporter(new TemporalReporter(metrics))
            .reportEvery(com.uber.m3.util.Duration.ofSeconds(1));
    help.put(RUNNING, "Jobs that are running.");
    help.put(QUEUED, "Jobs that wait to start.");
    help.put(MEMBERS, "Members of unfinished rollouts.");
    for (Kind kind : Kind.values()) {
      help.put(timing(kind).name(), timing(kind).help());
      labelValues(kind).forEach(value -> metrics.timer(series(kind, value)));
    }
  }

  /** Where Temporal's SDK reports. */
  public Scope temporalScope() {
    return temporalScope;
  }

  /** Adds the gauges of running and queued jobs, and of the members of rollouts. */
  public void countJobs(Targets targets, Rollouts rollouts) {
    JobCounts jobs = new JobCounts(() -> read(targets, rollouts));
    List<Series> gauges = new ArrayList<>();
    for (String target : targetNames) {
      for (String queue : List.of("general", "reorg")) {
        gauges.add(jobSeries(RUNNING, target, queue));
        gauges.add(jobSeries(QUEUED, target, queue));
      }
      Arrays.stream(MemberState.values()).forEach(state -> gauges.add(memberSeries(target, state)));
    }
    gauges.forEach(series -> metrics.addGauge(series, () -> jobs.count(series)));
    counts = jobs;
  }

  @Override
  public void record(Kind kind, String label, Duration time) {
    metrics.timer(series(kind, label)).record(time);
  }

  /** Returns every metric, less those of the targets that are not wanted. */
  public byte[] prometheusText(Predicate<String> wantedTarget) {
    JobCounts jobs = counts;
    if (jobs != null) {
      jobs.refresh();
    }
    List<MetricSnapshot> all = new ArrayList<>(metrics.snapshots(wantedTarget, help));
    new DropwizardExports(registry, (name, metric) -> !metrics.holds(name))
        .collect()
        .forEach(all::add);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create()
          .write(text, new MetricSnapshots(all), EscapingScheme.UNDERSCORE_ESCAPING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  @Override
  public void close() throws IOException {
    try {
      temporalScope.close();
    } catch (ScopeCloseException e) {
      throw new IOException(e);
    }
  }

  private static Map<Series, Long> read(Targets targets, Rollouts rollouts) {
    Map<Series, Long> values = new HashMap<>();
    for (Targets.Load load : targets.load()) {
      values.put(jobSeries(RUNNING, load.target(), load.queue()), load.running());
      values.put(jobSeries(QUEUED, load.target(), load.queue()), load.queued());
    }
    rollouts
        .load()
        .forEach(
            (target, members) ->
                members.forEach(
                    (state, count) -> values.put(memberSeries(target, state), count.longValue())));
    return values;
  }

  private static Series jobSeries(String name, String target, String queue) {
    return new Series(name, Map.of(Series.TARGET, target, "queue", queue));
  }

  private static Series memberSeries(String target, MemberState state) {
    return new Series(MEMBERS, Map.of(Series.TARGET, target, "state", state.wireName()));
  }

  private List<String> labelValues(Kind kind) {
    return switch (kind) {
      case JOB_TABLE -> OPERATIONS;
      case STEP -> Arrays.stream(Step.values()).map(Step::label).toList();
      case QUEUED, THROTTLED, TABLE_LOCK -> targetNames;
    };
  }

  private static Series series(Kind kind, String value) {
    Timing timing = timing(kind);
    return new Series(timing.name(), Map.of(timing.label(), value));
  }

  private static Timing timing(Kind kind) {
    return switch (kind) {
      case JOB_TABLE ->
          new Timing(
              "alterflow_job_table_duration_seconds", "operation", "Operations on the job tables.");
      case QUEUED ->
          new Timing(
              "alterflow_queued_duration_seconds", Series.TARGET, "From submission to start.");
      case STEP -> new Timing("alterflow_step_duration_seconds", "step", "Runs of a step.");
      case THROTTLED ->
          new Timing(
              "alterflow_throttled_duration_seconds",
              Series.TARGET,
              "Waits of copies for a throttle.");
      case TABLE_LOCK ->
          new Timing(
              "alterflow_table_lock_duration_seconds", Series.TARGET, "Tables held for a swap.");
    };
  }
}
