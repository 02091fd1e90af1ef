package dev.alterflow.server.jobs;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobPatch;
import dev.alterflow.api.Strategy;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The options that these tests use most. */
final class Options {
  static final JobOptions COPY = JobOptions.builder().strategy(Strategy.COPY).build();
  static final JobOptions MANUAL = JobOptions.builder().cutOver(CutOverMode.MANUAL).build();
  static final JobOptions TOGETHER = JobOptions.builder().inOrder(false).build();
  static final JobPatch FULL_SPEED = new JobPatch(null, 5000, 0L, null);

  private Options() {}

  /** A copy that lasts until the test lets it go. */
  static JobOptions slowly(long rowsPerSecond) {
    return JobOptions.builder().maxRowsPerSecond(rowsPerSecond).build();
  }

  static UnaryOperator<TargetSettings> target(Map<String, Login> replicas, Duration retention) {
    return target ->
        new TargetSettings(
            target.name(),
            target.login(),
            replicas,
            target.maxReorgJobs(),
            target.throttle(),
            retention,
            target.hideKeptTables(),
            target.defaults());
  }
}
