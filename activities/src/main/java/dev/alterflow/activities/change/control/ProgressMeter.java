package dev.alterflow.activities.change.control;

import dev.alterflow.api.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Turns the row count of a copy or a batched statement into its progress. */
public final class ProgressMeter {
  /** Spans several rounds, so that the rate does not jump with each. */
  private static final Duration WINDOW = Duration.ofSeconds(5);

  private record Reading(Instant at, long rows) {}

  private final long estimate;
  private final Deque<Reading> readings = new ArrayDeque<>();

  public ProgressMeter(long estimate) {
    this.estimate = estimate;
  }

  public synchronized Progress read(Instant now, long rows, boolean complete) {
    if (complete) {
      return new Progress(rows, rows, 100, 0, null);
    }
    readings.addLast(new Reading(now, rows));
    while (readings.size() > 2 && readings.getFirst().at().plus(WINDOW).isBefore(now)) {
      readings.removeFirst();
    }
    Reading first = readings.getFirst();
    long millis = Duration.between(first.at(), now).toMillis();
    double rate = millis <= 0 ? 0 : Math.rint((rows - first.rows()) * 10_000.0 / millis) / 10;
    // The estimate comes from statistics, and the table may grow.
    long total = Math.max(estimate, rows);
    double percent = total == 0 ? 0 : Math.min(99.9, Math.rint(rows * 1000.0 / total) / 10);
    return new Progress(
        rows, total, percent, rate, rate <= 0 ? null : Math.round((total - rows) / rate));
  }
}
