package dev.alterflow.server.metrics;

import com.uber.m3.tally.Capabilities;
import com.uber.m3.tally.CapableOf;
import com.uber.m3.tally.StatsReporter;
import com.uber.m3.util.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Passes the metrics of Temporal's SDK on to Dropwizard Metrics. */
final class TemporalReporter implements StatsReporter {
  private final LabelledMetrics metrics;
  private final Map<Series, Double> gaugeValues = new ConcurrentHashMap<>();

  TemporalReporter(LabelledMetrics metrics) {
    this.metrics = metrics;
  }

  @Override
  public void reportCounter(String name, Map<String, String> tags, long increase) {
    metrics.counter(series(name, tags)).inc(increase);
  }

  @Override
  public void reportGauge(String name, Map<String, String> tags, double value) {
    Series series = series(name, tags);
    gaugeValues.put(series, value);
    metrics.addGauge(series, () -> gaugeValues.getOrDefault(series, value));
  }

  @Override
  public void reportTimer(String name, Map<String, String> tags, Duration time) {
    metrics
        .timer(series(name + "_seconds", tags))
        .record(java.time.Duration.ofNanos(time.getNanos()));
  }

  @Override
  @SuppressWarnings("deprecation") // Tally requires this method, yet deprecates its parameter.
  public void reportHistogramValueSamples(
      String name,
      Map<String, String> tags,
      com.uber.m3.tally.Buckets buckets,
      double low,
      double high,
      long count) {
    reportCounter(name + "_samples", tags, count);
  }

  @Override
  @SuppressWarnings("deprecation") // Tally requires this method, yet deprecates its parameter.
  public void reportHistogramDurationSamples(
      String name,
      Map<String, String> tags,
      com.uber.m3.tally.Buckets buckets,
      Duration low,
      Duration high,
      long count) {
    reportCounter(name + "_samples", tags, count);
  }

  @Override
  public Capabilities capabilities() {
    return CapableOf.REPORTING_TAGGING;
  }

  /** Every value is passed on at once, so there is nothing to flush or to close. */
  @Override
  public void flush() {}

  @Override
  public void close() {}

  /** The SDK fills the tags that do not apply with "none". */
  private static Series series(String name, Map<String, String> tags) {
    Map<String, String> labels = new HashMap<>();
    tags.forEach(
        (tag, value) -> {
          if (value != null && !value.equals("none")) {
            labels.put(tag, value);
          }
        });
    return new Series(name, labels);
  }
}
