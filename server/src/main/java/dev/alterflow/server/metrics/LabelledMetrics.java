package dev.alterflow.server.metrics;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.LockFreeExponentiallyDecayingReservoir;
import com.codahale.metrics.Metric;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Snapshot;
import com.codahale.metrics.Timer;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.PrometheusNaming;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Dropwizard metrics that keep their labels for Prometheus. The stock exporter can neither group
 * series under one name nor give a timer's sum, which is what says how long jobs were throttled.
 */
final class LabelledMetrics {
  private static final double NANOS_PER_SECOND = 1e9;
  private static final List<Double> QUANTILES = List.of(0.5, 0.95, 0.99);

  private final MetricRegistry registry;
  private final Map<Series, SummedTimer> timers = new ConcurrentHashMap<>();
  private final Map<Series, Counter> counters = new ConcurrentHashMap<>();
  private final Map<Series, Gauge<Double>> gauges = new ConcurrentHashMap<>();
  private final Set<String> flatNames = ConcurrentHashMap.newKeySet();

  /** A timer that also knows its total. */
  record SummedTimer(Timer timer, DoubleAdder seconds) {
    void record(Duration time) {
      // The clocks of two nodes may differ.
      Duration spent = time.isNegative() ? Duration.ZERO : time;
      timer.update(spent);
      seconds.add((double) spent.toNanos() / NANOS_PER_SECOND);
    }
  }

  LabelledMetrics(MetricRegistry registry) {
    this.registry = registry;
  }

  /** Returns the timer of this series, which is shown from now on. */
  SummedTimer timer(Series series) {
    return timers.computeIfAbsent(
        series,
        added -> {
          Timer timer = new Timer(LockFreeExponentiallyDecayingReservoir.builder().build());
          return new SummedTimer(register(added, timer), new DoubleAdder());
        });
  }

  Counter counter(Series series) {
    return counters.computeIfAbsent(series, added -> register(added, new Counter()));
  }

  void addGauge(Series series, Gauge<Double> gauge) {
    gauges.computeIfAbsent(series, added -> register(added, gauge));
  }

  boolean holds(String flatName) {
    return flatNames.contains(flatName);
  }

  /** Returns the present values, less those of the targets that are not wanted. */
  List<MetricSnapshot> snapshots(Predicate<String> wantedTarget, Map<String, String> help) {
    List<MetricSnapshot> families = new ArrayList<>();
    Function<String, MetricMetadata> about =
        name -> new MetricMetadata(PrometheusNaming.sanitizeMetricName(name), help.get(name));
    points(timers, wantedTarget, LabelledMetrics::summary)
        .forEach((name, points) -> families.add(new SummarySnapshot(about.apply(name), points)));
    points(counters, wantedTarget, LabelledMetrics::count)
        .forEach((name, points) -> families.add(new CounterSnapshot(about.apply(name), points)));
    points(gauges, wantedTarget, LabelledMetrics::reading)
        .forEach((name, points) -> families.add(new GaugeSnapshot(about.apply(name), points)));
    return families;
  }

  private <M extends Metric> M register(Series series, M metric) {
    return flatNames.add(series.flatName()) ? registry.register(series.flatName(), metric) : metric;
  }

  private static <M, P> Map<String, List<P>> points(
      Map<Series, M> metrics, Predicate<String> wantedTarget, BiFunction<M, Labels, P> point) {
    Map<String, List<P>> byName = new HashMap<>();
    metrics.forEach(
        (series, metric) -> {
          String target = series.labels().get(Series.TARGET);
          if (target == null || wantedTarget.test(target)) {
            Labels.Builder labels = Labels.builder();
            series.labels().forEach(labels::label);
            byName
                .computeIfAbsent(series.name(), name -> new ArrayList<>())
                .add(point.apply(metric, labels.build()));
          }
        });
    return byName;
  }

  private static SummaryDataPointSnapshot summary(SummedTimer summed, Labels labels) {
    Snapshot recent = summed.timer().getSnapshot();
    Quantiles.Builder quantiles = Quantiles.builder();
    QUANTILES.forEach(rank -> quantiles.quantile(rank, recent.getValue(rank) / NANOS_PER_SECOND));
    return SummaryDataPointSnapshot.builder()
        .labels(labels)
        .count(summed.timer().getCount())
        .sum(summed.seconds().sum())
        .quantiles(quantiles.build())
        .build();
  }

  private static CounterDataPointSnapshot count(Counter counter, Labels labels) {
    return CounterDataPointSnapshot.builder()
        .labels(labels)
        .value((double) counter.getCount())
        .build();
  }

  private static GaugeDataPointSnapshot reading(Gauge<Double> gauge, Labels labels) {
    return GaugeDataPointSnapshot.builder().labels(labels).value(gauge.getValue()).build();
  }
}
